import type { EventBody, Failure, TurnOutcome } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { DecoderOptions, Emit, Row } from '../agent.ts'
import { asRow, asRows, asText, contentText } from '../shared/fields.ts'
import { OpenCalls } from '../shared/open-calls.ts'
import { fatalFailure } from './api-errors.ts'
import { Background } from './background.ts'
import { toolCall } from './calls.ts'
import { SYNTHETIC_MODEL } from './facts.ts'
import { isConversationRequest, ModelRequests } from './model-requests.ts'
import { readResult, type ToolResult } from './results.ts'
import { holdsNoEvent, timeOf } from './row-types.ts'
import { ownWords, readUserText } from './user-text.ts'

/** `asked`: no reply yet. `maybe-over`: the last block was text, from a release that gives no stop reason. */
type Turn = 'none' | 'asked' | 'working' | 'maybe-over'

/** Blocks that are known, and hold nothing to report. */
const SILENT_BLOCK = /^(?:redacted_thinking|(?:server|mcp)_tool_use|\w+_tool_result|fallback|compaction)$/
const ABORTED = 'API Error: Request was aborted.'

/** Decodes the rows of one agent, the session's own or a sub-agent. */
export class Conversation {
  #turn: Turn = 'none'
  #row: Row = {}
  #at: number | undefined
  #emit: Emit = () => {}

  readonly #send = (event: EventBody): void => {
    // Parsing a time is costly enough to skip for the many rows that yield no event.
    this.#at ??= timeOf(this.#row)
    this.#emit(this.#at, event, this.subagentId)
  }
  readonly #requests = new ModelRequests(this.#send)
  readonly #background = new Background(this.#send)
  /** `subagentId`: the sub-agent that a call waits on, once that is known. */
  readonly #calls = new OpenCalls<{ subagentId?: string }>(this.#send)
  /** Some releases write a result before its call. */
  readonly #earlyResults = new RecentMap<string, ToolResult>(16)

  constructor(
    private readonly shellTools: DecoderOptions['shellTools'],
    private readonly subagentId?: string,
  ) {}

  decode(row: Row, emit: Emit): boolean {
    this.#moveTo(row, emit)
    switch (row.type) {
      case 'assistant':
        return this.#readAssistant(row, asRow(row.message))
      case 'user':
        return this.#readUser(row, asRow(row.message).content)
      case 'system':
        this.#readSystem(row)
        return true
      case 'attachment':
        this.#readAttachment(asRow(row.attachment))
        return true
      case 'queue-operation':
        if (row.operation === 'enqueue') this.#background.readNotification(contentText(row.content))
        return true
      case 'progress':
        this.#readProgress(row, asRow(row.data))
        return true
      case 'api-request':
        this.#readRequest(row)
        return true
      default:
        return holdsNoEvent(row)
    }
  }

  /** Ties the first row of a sub-agent in this log to the call that started it. Returns the sub-agent's id. */
  adopt(row: Row, emit: Emit): string | undefined {
    this.#moveTo(row, emit)
    const task = ownWords(asRow(row.message).content)
    const unclaimed = [...this.#calls.values()].filter(
      (open) => open.call.role === 'delegate' && !open.subagentId,
    )
    const callId = (unclaimed.find(({ call }) => asRow(call.args).prompt === task) ?? unclaimed[0])?.call.id
    return callId === undefined ? undefined : this.#link(callId, asText(row.agentId) ?? callId)
  }

  /**
   * Ends a turn that turns out to be over, though no row said so at the time. One that had its answer
   * gets no event: dated now, it would call back a user who is already there.
   */
  leaveTurn(): void {
    if (this.#turn === 'maybe-over') this.#turn = 'none'
    this.#endTurn('interrupted')
  }

  #moveTo(row: Row, emit: Emit): void {
    this.#row = row
    this.#at = undefined
    this.#emit = emit
  }

  #readAssistant(row: Row, message: Row): boolean {
    if (row.isApiErrorMessage === true || message.model === SYNTHETIC_MODEL) {
      const text = contentText(message.content)
      if (row.isApiErrorMessage !== true || text === ABORTED) this.leaveTurn()
      else this.#endTurn('failed', fatalFailure(row, text))
      return true
    }
    const { content, stop_reason: stopReason } = message
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asRows(content)
    if (!Array.isArray(content) && blocks.length === 0) return false
    if (blocks.length > 0 && !blocks.some(isKnownBlock)) return false

    if (this.#requests.isNewReply(message) || !stopReason) this.#openTurn()
    this.#requests.readReply(message)
    // After these two, Claude Code may go on, log an error, or stop with no further row.
    const isUnclear = !stopReason || stopReason === 'max_tokens' || stopReason === 'refusal'
    for (const block of blocks) this.#readBlock(block, isUnclear && block === blocks.at(-1))
    // The stop reason is on every row of the reply, so also on reasoning that comes before the answer.
    const isFinal = stopReason === 'end_turn' || stopReason === 'stop_sequence'
    if (isFinal && (blocks.at(-1)?.type ?? 'text') === 'text') this.#endTurn('completed')
    return true
  }

  #readBlock(block: Row, mayEndTurn: boolean): void {
    if (block.type === 'tool_use') {
      const context = { shellTools: this.shellTools, cwd: asText(this.#row.cwd) }
      this.#turn = 'working'
      const id = asText(block.id) ?? ''
      this.#calls.open(toolCall(id, asText(block.name) ?? '', block.input, context), {})
      const early = this.#earlyResults.take(id)
      if (early) this.#closeCall(id, early)
      return
    }
    const isAnswer = block.type === 'text'
    if (this.#turn !== 'none') this.#turn = isAnswer && mayEndTurn ? 'maybe-over' : 'working'
    if (isAnswer) this.#send({ kind: 'text', text: asText(block.text) ?? '', mayEndTurn })
    else if (block.type === 'thinking') this.#send({ kind: 'reasoning', text: asText(block.thinking) ?? '' })
  }

  #readUser(row: Row, content: unknown): boolean {
    const results = asRows(content).filter((block) => block.type === 'tool_result')
    for (const block of results) this.#closeCall(asText(block.tool_use_id) ?? '', readResult(block, row))
    if (row.toolDenialKind === 'interrupted') this.#endTurn('interrupted')
    if (results.length > 0) return true

    const words = ownWords(content)
    if (words === undefined) return false
    const said = readUserText(row, words)
    if (said.kind === 'prompt') this.#readPrompt(said.text)
    else if (said.kind === 'wake') this.#readWake(said.text)
    else if (said.kind === 'interrupt') this.#endTurn('interrupted')
    else if (said.kind === 'resume') this.#resume()
    // Local commands are logged this way only between turns.
    else if (said.kind === 'local') this.leaveTurn()
    return true
  }

  #closeCall(id: string, result: ToolResult): void {
    const open = this.#calls.get(id)
    if (!open) return void this.#earlyResults.set(id, result)
    this.#calls.close(id, result.outcome, result.text)
    this.#background.readResult(open.call, result.details, asText(this.#row.version), open.subagentId)
  }

  #readPrompt(text: string): void {
    // Esc before a reply leaves no row. Releases that name a prompt's source put one that steers a turn elsewhere.
    if (this.#turn === 'maybe-over' || this.#row.promptSource !== undefined) this.leaveTurn()
    this.#requests.forgetRequest()
    if (this.#turn === 'none') this.#turn = 'asked'
    this.#send({ kind: 'prompt', text })
  }

  #readWake(text: string): void {
    this.#background.readNotification(text)
    if (this.#turn === 'maybe-over') this.leaveTurn()
    this.#openTurn()
  }

  #readRequest(row: Row): void {
    if (!isConversationRequest(row)) return
    this.#openTurn()
    this.#requests.readRequest(row)
  }

  #readSystem(row: Row): void {
    switch (row.subtype) {
      case 'turn_duration':
      case 'stop_hook_summary':
        // A stop hook that objects sends the model back to work, and its feedback is written first.
        if (this.#turn !== 'asked' || row.subtype === 'turn_duration') this.#endTurn('completed')
        break
      case 'api_error':
        if (this.#turn !== 'none') this.#requests.readError(row)
        break
      case 'compact_boundary':
        this.#send({ kind: 'compaction', phase: 'end' })
        break
      case 'agents_killed':
        this.#background.endSubagents()
        break
    }
  }

  /** What arrives during a turn is attached to it. */
  #readAttachment(attachment: Row): void {
    const words = attachment.type === 'queued_command' ? ownWords(attachment.prompt) : undefined
    if (words === undefined) return
    const said = readUserText(attachment, words)
    if (said.kind === 'wake') this.#background.readNotification(said.text)
    else if (said.kind === 'prompt' && this.#turn !== 'none') this.#send({ kind: 'prompt', text: said.text })
  }

  #readProgress(row: Row, data: Row): void {
    const agentId = data.type === 'agent_progress' ? asText(data.agentId) : undefined
    if (agentId) this.#link(asText(row.parentToolUseID) ?? '', agentId)
  }

  #link(callId: string, subagentId: string): string | undefined {
    const open = this.#calls.get(callId)
    if (open?.call.role !== 'delegate') return undefined
    open.subagentId = subagentId
    this.#background.startSubagent(subagentId, open.call.subject, callId)
    return subagentId
  }

  #openTurn(): void {
    if (this.#turn !== 'none') return
    this.#turn = 'asked'
    this.#send({ kind: 'turn-start' })
  }

  #endTurn(outcome: TurnOutcome, failure?: Failure): void {
    this.#requests.forgetRequest()
    if (this.#turn === 'none') return
    this.#turn = 'none'
    this.#calls.clear()
    this.#earlyResults.clear()
    this.#send({ kind: 'turn-end', outcome, failure })
  }

  #resume(): void {
    this.leaveTurn()
    this.#send({ kind: 'resumed' })
  }
}

const isKnownBlock = ({ type }: Row): boolean =>
  type === 'text' || type === 'tool_use' || type === 'thinking' || SILENT_BLOCK.test(asText(type) ?? '')
