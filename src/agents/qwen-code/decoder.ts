import type { EventBody, SessionFacts } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import type { Decoder, DecoderOptions, Emit, Row } from '../agent.ts'
import { asNumber, asRow, asRows, asText, contentText, isRow, tagged } from '../shared/fields.ts'
import { OpenCalls, type Send } from '../shared/open-calls.ts'
import { backgroundEvents, callsOfReply, readResult, workEnded } from './calls.ts'
import { errorEvents } from './failures.ts'
import { SessionTimers } from './timers.ts'

/** From this release on, a session in a terminal has a runtime file, whose side facts undo `headless`. */
const HAS_RUNTIME_FILE_FROM = '0.24.4'
/** A sub-agent's calls are logged after the rest of their reply, within this time. */
const CALLS_FOLLOW_WITHIN = 1.5 * SECOND

function headerFacts({ sessionId, agentId, cwd, version }: Row): SessionFacts {
  const [id, subagentId] = [asText(sessionId), asText(agentId)]
  const place = { cwd: asText(cwd), version: asText(version), hidesInterrupts: true }
  if (subagentId) return { id: subagentId, parentId: id, ...place }
  const headless = (place.version ?? '').localeCompare(HAS_RUNTIME_FILE_FROM, 'en', { numeric: true }) >= 0
  return { id, ...place, headless }
}

/** The prompt's count includes the cached tokens. */
function usageOf({ promptTokenCount, cachedContentTokenCount, candidatesTokenCount }: Row): EventBody {
  const cacheRead = asNumber(cachedContentTokenCount) ?? 0
  const input = Math.max(0, (asNumber(promptTokenCount) ?? 0) - cacheRead)
  return {
    kind: 'usage',
    tokens: { input, output: asNumber(candidatesTokenCount) ?? 0, cacheRead, cacheWrite: 0 },
  }
}

/** A monitor sends a notice for each line that it prints, and goes on running. */
const noticeEvents = (text: string): EventBody[] =>
  text.split('</task-notification>').flatMap((notice) => {
    const id = tagged(notice, 'task-id')
    return id && tagged(notice, 'status') !== 'running' ? workEnded(id, tagged(notice, 'kind')) : []
  })

/** The log has no header and no turn markers. A turn ends with a reply that makes no call. */
export class ChatDecoder implements Decoder {
  /** Present after a sub-agent's reply that has made no call so far. */
  settlesAt: number | undefined
  readonly #options: DecoderOptions
  readonly #calls = new OpenCalls((event) => this.#send(event))
  readonly #timers = new SessionTimers((event) => this.#send(event))
  #send: Send = () => {}
  #isIdentified = false
  #isInTurn = false
  #wasCancelled = false

  constructor(options: DecoderOptions) {
    this.#options = options
  }

  decode(row: Row, emit: Emit): boolean {
    const at = Date.parse(asText(row.timestamp) ?? '') || undefined
    if (row.type === 'user') this.settle(emit)
    this.#send = (event) => emit(at, event)
    if (!this.#isIdentified && row.sessionId) this.#send({ kind: 'facts', facts: headerFacts(row) })
    this.#isIdentified ||= Boolean(row.sessionId)
    // A fork starts with a copy of its parent's rows, each marked so.
    if (row.forkedFrom) return true

    const parts = asRows(asRow(row.message).parts)
    if (row.type === 'user') this.#userRow(row, contentText(parts), at)
    else if (row.type === 'assistant') this.#reply(row, parts, at)
    else if (row.type === 'tool_result') this.#results(asRow(row.toolCallResult), parts, at)
    else if (row.type === 'system') this.#systemRow(row.subtype, asRow(row.systemPayload), at)
    else return false
    return true
  }

  settle(emit: Emit): void {
    if (this.settlesAt === undefined) return
    this.settlesAt = undefined
    this.#isInTurn = false
    emit(undefined, { kind: 'turn-end', outcome: 'completed' })
  }

  skipAhead(): void {
    this.#calls.clear()
    this.settlesAt = undefined
  }

  #userRow({ subtype, gitBranch, version, systemPayload }: Row, text: string, at = 0): void {
    if (subtype === undefined) {
      // A resume writes nothing, so a call that was open at a kill still is.
      if (this.#calls.size > 0) this.#send({ kind: 'resumed' })
      this.#calls.clear()
      this.#send({ kind: 'facts', facts: { branch: asText(gitBranch), version: asText(version) } })
      // A prompt that steers a turn has a subtype, so any turn that is still open was stopped.
      this.#isInTurn = false
    }
    if (subtype === 'notification') for (const event of noticeEvents(text)) this.#send(event)
    if (subtype === 'goal_runtime') this.#send({ kind: 'continuation' })
    else this.#openTurn()
    this.#isInTurn = true
    if (subtype === 'cron') this.#timers.readTick(asText(asRow(systemPayload).displayText) ?? '', at)
    if (subtype === undefined || subtype === 'mid_turn_user_message') this.#send({ kind: 'prompt', text })
  }

  #reply(row: Row, parts: Row[], at: number | undefined): void {
    this.#openTurn()
    this.settlesAt = undefined
    this.#wasCancelled = false
    const facts = { model: asText(row.model), contextWindow: asNumber(row.contextWindowSize) }
    this.#send({ kind: 'facts', facts })
    if (isRow(row.usageMetadata)) this.#send(usageOf(row.usageMetadata))
    for (const { text, thought } of parts)
      if (typeof text === 'string' && text) this.#send({ kind: thought ? 'reasoning' : 'text', text })
    const functionCalls = asRows(parts.map(({ functionCall }) => functionCall))
    for (const call of callsOfReply(functionCalls, this.#options)) this.#calls.open(call, {})
    if (this.#calls.size > 0) return
    if (row.agentId) this.settlesAt = (at ?? 0) + CALLS_FOLLOW_WITHIN
    else this.#endTurn('completed')
  }

  #results(record: Row, parts: Row[], at = 0): void {
    for (const { id, response } of asRows(parts.map(({ functionResponse }) => functionResponse))) {
      const callId = asText(id ?? record.callId) ?? ''
      const call = this.#calls.get(callId)?.call
      const { outcome, text, wasCancelled } = readResult(asRow(response), record, call)
      this.#calls.close(callId, outcome, text)
      for (const event of call && outcome === 'ok' ? backgroundEvents(call, text) : []) this.#send(event)
      if (call && outcome === 'ok') this.#timers.readResult(call, text, at)
      this.#wasCancelled ||= wasCancelled
    }
    // Nothing more is logged after a refusal or Esc. A sub-agent, which has no `status`, goes on.
    if (this.#wasCancelled && this.#calls.size === 0 && record.status) this.#endTurn('interrupted')
  }

  #systemRow(subtype: unknown, payload: Row, at: number | undefined): void {
    if (subtype === 'custom_title')
      this.#send({ kind: 'facts', facts: { title: asText(payload.customTitle) } })
    else if (subtype === 'chat_compression') this.#send({ kind: 'compaction', phase: 'end' })
    else if (subtype === 'ui_telemetry' && this.#isInTurn)
      for (const event of errorEvents(asRow(payload.uiEvent), at)) this.#send(event)
  }

  #openTurn(): void {
    if (!this.#isInTurn) this.#send({ kind: 'turn-start' })
    this.#isInTurn = true
  }

  #endTurn(outcome: 'completed' | 'interrupted'): void {
    this.#isInTurn = this.#wasCancelled = false
    // Esc cancels a wake-up, and leaves the cron jobs.
    if (outcome === 'interrupted') this.#timers.endWakeUp()
    this.#send({ kind: 'turn-end', outcome })
  }
}
