import type { EventBody, Failure, SessionFacts } from '../../engine/events/events.ts'
import { MINUTE, SECOND } from '../../engine/time.ts'
import { type Decoder, type DecoderOptions, type Emit, type Row, UnknownFormatError } from '../agent.ts'
import { asNumber, asRow, asRows, asText, contentText } from '../shared/fields.ts'
import { OpenCalls } from '../shared/open-calls.ts'
import { describeCall, outcomeOf } from './calls.ts'
import { readFailure } from './failures.ts'

/** Format 1 has no `version`. */
const KNOWN_FORMATS: ReadonlySet<unknown> = new Set([undefined, 1, 2, 3])

const BOOKKEEPING: ReadonlySet<unknown> = new Set([
  'branch_summary',
  'custom',
  'custom_message',
  'label',
  'thinking_level_change',
  'usage',
])
/** `bashExecution` is the user's own `!command`, which opens no turn. */
const SILENT_ROLES: ReadonlySet<unknown> = new Set(['system', 'bashExecution', 'custom', 'hookMessage'])

/** The `context_edit` that announces another try follows a failed request within milliseconds. */
const RETRY_NOTICE_MS = 2 * SECOND
/** Releases before 0.87 announce nothing, so their next try has to show by its own reply. */
const UNANNOUNCED_RETRY_MS = 2 * MINUTE
const DEFAULT_ATTEMPTS = 4

/** Pi writes no turn markers: how the latest reply stopped tells where the turn stands. */
export class PiDecoder implements Decoder {
  readonly #options: DecoderOptions
  readonly #calls = new OpenCalls((event) => this.#send(event))
  #emit: Emit = () => {}
  #at?: number
  /** A fork starts with a copy of another session's lines, which keep their old times. */
  #forkedAt = 0
  #model?: string
  #isInTurn = false
  #timesCalls = false
  #announcesRetries = false
  #failuresInARow = 0
  /** The latest request failed, and nothing has shown yet whether Pi tries again. */
  #failed?: { id: unknown; at?: number; failure: Failure }
  /** Another try was announced. Esc can prevent it, and leaves no line. */
  #awaitsRetry = false

  constructor(options: DecoderOptions) {
    this.#options = options
  }

  decode(row: Row, emit: Emit): boolean {
    this.#emit = emit
    this.#at = Date.parse(asText(row.timestamp) ?? '') || undefined
    const isCopied = (this.#at ?? Infinity) < this.#forkedAt
    switch (row.type) {
      case 'session':
        this.#header(row)
        break
      case 'session_info':
        this.#facts({ title: asText(row.name) })
        break
      case 'model_change':
        this.#noteModel(row.modelId)
        break
      case 'message':
        return isCopied || this.#message(row.id, asRow(row.message))
      case 'context_edit':
        this.#announcesRetries = true
        if (this.#failed && this.#failed.id === row.targetId) this.#retry()
        break
      case 'compaction':
        if (!isCopied) this.#compaction(row)
        break
      default:
        return BOOKKEEPING.has(row.type)
    }
    return true
  }

  skipAhead(): void {
    this.#calls.clear()
    this.#failed = undefined
    this.#isInTurn = this.#awaitsRetry = false
  }

  #send(event: EventBody): void {
    this.#emit(this.#at, event)
  }

  #facts(facts: SessionFacts): void {
    this.#send({ kind: 'facts', facts })
  }

  #header({ version, id, cwd, parentSession, branchedFrom, modelId }: Row): void {
    if (!KNOWN_FORMATS.has(version)) throw new UnknownFormatError(`v${JSON.stringify(version)}`)
    this.#forkedAt = (parentSession || branchedFrom ? this.#at : undefined) ?? 0
    // Only extensions ask, and a slow call never means that one is asking.
    this.#facts({ id: asText(id), cwd: asText(cwd), version: `v${version ?? 1}`, approvals: 'never' })
    this.#noteModel(modelId)
  }

  #noteModel(name: unknown): void {
    if (typeof name !== 'string' || name === this.#model) return
    this.#model = name
    this.#facts({ model: name })
  }

  #message(id: unknown, message: Row): boolean {
    if (message.role === 'user') this.#prompt(message)
    else if (message.role === 'assistant') this.#reply(id, message)
    else if (message.role === 'toolResult') this.#result(message)
    else return SILENT_ROLES.has(message.role)
    return true
  }

  /** A queued prompt is written only when it is delivered, so whatever is still open was cut off. */
  #prompt({ content }: Row): void {
    if (this.#failed)
      this.#emit(this.#failed.at, { kind: 'turn-end', outcome: 'failed', failure: this.#failed.failure })
    else if (this.#awaitsRetry || this.#calls.size > 0) this.#send({ kind: 'resumed' })
    this.skipAhead()
    this.#failuresInARow = 0
    this.#isInTurn = true
    this.#send({ kind: 'prompt', text: contentText(content) })
  }

  #reply(id: unknown, message: Row): void {
    const { stopReason, model, durationMs } = message
    if (this.#failed) this.#retry()
    // An extension can start a turn with no prompt.
    if (!this.#isInTurn) this.#send({ kind: 'turn-start' })
    this.#isInTurn = true
    this.#awaitsRetry = false
    this.#timesCalls = durationMs !== undefined
    this.#noteModel(model)
    this.#usage(message.usage)
    if (stopReason === 'error') {
      this.#fail(id, readFailure(asText(message.errorMessage) ?? '', this.#at))
      return
    }
    this.#failuresInARow = 0
    this.#calls.clear()
    for (const block of asRows(message.content)) this.#block(block, stopReason !== 'aborted')
    if (this.#calls.size > 0) return
    if (stopReason === 'length') this.#fail(id, { kind: 'output-limit', message: '' })
    else if (stopReason === 'aborted') this.#endTurn('interrupted')
    else if (stopReason === 'stop') this.#endTurn('completed')
    else this.#send({ kind: 'text', text: '', mayEndTurn: true })
  }

  #block(block: Row, runsCalls: boolean): void {
    if (block.type === 'text') this.#send({ kind: 'text', text: asText(block.text) ?? '' })
    else if (block.type === 'thinking') this.#send({ kind: 'reasoning', text: asText(block.thinking) ?? '' })
    else if (block.type === 'toolCall' && runsCalls) this.#calls.open(describeCall(block, this.#options), {})
  }

  #result(message: Row): void {
    const text = contentText(message.content)
    const callId = asText(message.toolCallId) ?? ''
    if (this.#calls.has(callId)) this.#calls.close(callId, outcomeOf(message, text, this.#timesCalls), text)
  }

  #usage(usage: unknown): void {
    const count = (name: string) => asNumber(asRow(usage)[name]) ?? 0
    const tokens = {
      input: count('input'),
      output: count('output'),
      cacheRead: count('cacheRead'),
      cacheWrite: count('cacheWrite'),
    }
    if (Object.values(tokens).some(Boolean)) this.#send({ kind: 'usage', tokens })
  }

  #compaction({ usage }: Row): void {
    // Older releases compact and try again after an overflow, unannounced.
    if (this.#failed?.failure.kind === 'context') this.#retry()
    // Any other event would pass for a sign that a failed turn goes on.
    if (this.#failed) return
    this.#usage(usage)
    this.#send({ kind: 'compaction', phase: 'end' })
  }

  #fail(id: unknown, failure: Failure): void {
    const isNeverRetried =
      failure.kind === 'access' || failure.kind === 'quota' || failure.kind === 'output-limit'
    const isKnownSoon =
      this.#announcesRetries ||
      this.#timesCalls ||
      isNeverRetried ||
      ++this.#failuresInARow >= DEFAULT_ATTEMPTS
    this.#failed = { id, at: this.#at, failure }
    this.#send({
      kind: 'request-failed',
      failure,
      endsTurnAfterMs: isKnownSoon ? RETRY_NOTICE_MS : UNANNOUNCED_RETRY_MS,
    })
  }

  #retry(): void {
    this.#send({ kind: 'retry', failure: this.#failed?.failure, mayEndTurn: true })
    this.#failed = undefined
    this.#awaitsRetry = true
  }

  #endTurn(outcome: 'completed' | 'interrupted'): void {
    this.#isInTurn = false
    this.#send({ kind: 'turn-end', outcome })
  }
}
