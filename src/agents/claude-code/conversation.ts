import type { EventBody, ToolCall } from '../../engine/events/events.ts'
import type { DecoderOptions, Emit, Row } from '../agent.ts'
import { asRow, asRows, asText, contentText } from '../shared/fields.ts'
import { fatalFailure } from './api-errors.ts'
import { Background, isLeftOverNotice } from './background.ts'
import { finishesTodos, toolCall } from './calls.ts'
import { SYNTHETIC_MODEL } from './facts.ts'
import { isConversationRequest, ModelRequests } from './model-requests.ts'
import { readResult, type ToolResult } from './results.ts'
import { holdsNoEvent, timeOf } from './row-types.ts'
import { SessionTimers } from './timers.ts'
import { type OpenCall, ToolRows } from './tool-rows.ts'
import { Turn } from './turn.ts'
import { ownWords, readUserText } from './user-text.ts'

/** Blocks that are known, and hold nothing to report. */
const SILENT_BLOCK = /^(?:redacted_thinking|(?:server|mcp)_tool_use|\w+_tool_result|fallback|compaction)$/
const RUNNING_PROGRESS: ReadonlySet<unknown> = new Set([
  'bash_progress',
  'mcp_progress',
  'powershell_progress',
])
const ABORTED = 'API Error: Request was aborted.'

/** Decodes the rows of one agent, the session's own or a sub-agent. */
export class Conversation {
  #cwd: string | undefined
  #row: Row = {}
  #at: number | undefined
  #emit: Emit = () => {}

  /** Parsing a time is costly enough to skip for the many rows that yield no event. */
  readonly #rowTime = (): number => {
    this.#at ??= timeOf(this.#row)
    return this.#at ?? 0
  }
  readonly #send = (event: EventBody): void =>
    this.#emit(this.#rowTime() || undefined, event, this.subagentId)
  readonly #timers = new SessionTimers(this.#send)
  readonly #requests = new ModelRequests(this.#send)
  readonly #background = new Background(this.#send, this.#rowTime)
  readonly #tools = new ToolRows(this.#send, (open, result) => this.#readOutcome(open, result))
  readonly #turn = new Turn(this.#send, {
    unpromptedStart: (isTick) => this.#timers.fireDue(this.#rowTime(), isTick),
    end: () => {
      this.#requests.forgetRequest()
      this.#tools.clear()
    },
  })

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
        if (!isConversationRequest(row)) return true
        this.#turn.request()
        this.#requests.readRequest(row)
        return true
      case 'call-started':
        if (this.#turn.isOpen) this.#tools.started(this.#callOf(row.toolUseId, row))
        return true
      default:
        return holdsNoEvent(row)
    }
  }

  /** Ties the first row of a sub-agent in this log to the call that started it. Returns the sub-agent's id. */
  adopt(row: Row, emit: Emit): string | undefined {
    this.#moveTo(row, emit)
    const callId = this.#tools.findDelegation(ownWords(asRow(row.message).content))
    return callId === undefined ? undefined : this.#link(callId, asText(row.agentId) ?? callId)
  }

  leaveTurn(): void {
    this.#turn.leave()
  }

  #moveTo(row: Row, emit: Emit): void {
    this.#row = row
    this.#cwd = asText(row.cwd) ?? this.#cwd
    this.#at = undefined
    this.#emit = emit
  }

  #readAssistant(row: Row, message: Row): boolean {
    if (row.isApiErrorMessage === true || message.model === SYNTHETIC_MODEL) {
      const text = contentText(message.content)
      if (row.isApiErrorMessage !== true || text === ABORTED) this.#turn.leave()
      else this.#turn.end('failed', fatalFailure(row, text))
      return true
    }
    const { content, stop_reason: stopReason } = message
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asRows(content)
    if (!Array.isArray(content) && blocks.length === 0) return false
    if (blocks.length > 0 && !blocks.some(isKnownBlock)) return false

    if (this.#requests.isNewReply(message) || !stopReason) this.#turn.open()
    this.#requests.readReply(message)
    // After these two, Claude Code may go on, log an error, or stop with no further row.
    const isUnclear = !stopReason || stopReason === 'max_tokens' || stopReason === 'refusal'
    const isFinal = stopReason === 'end_turn' || stopReason === 'stop_sequence'
    const mayEndTurn = isUnclear || (isFinal && this.#turn.awaitsCheck)
    for (const block of blocks) this.#readBlock(block, mayEndTurn && block === blocks.at(-1))
    // The stop reason is on every row of the reply, so also on reasoning that comes before the answer.
    if (isFinal && !mayEndTurn && (blocks.at(-1)?.type ?? 'text') === 'text') this.#turn.end('completed')
    return true
  }

  #readBlock(block: Row, mayEndTurn: boolean): void {
    if (block.type === 'tool_use') {
      this.#tools.called(this.#callOf(block.id, block))
      return
    }
    const isAnswer = block.type === 'text'
    if (this.#turn.isOpen) this.#turn.phase = isAnswer && mayEndTurn ? 'maybe-over' : 'working'
    if (isAnswer) this.#send({ kind: 'text', text: asText(block.text) ?? '', mayEndTurn })
    else if (block.type === 'thinking') this.#send({ kind: 'reasoning', text: asText(block.thinking) ?? '' })
  }

  #callOf(id: unknown, { name, input }: Row): ToolCall {
    this.#turn.phase = 'working'
    const call = toolCall(asText(id) ?? '', asText(name) ?? '', input, {
      shellTools: this.shellTools,
      cwd: this.#cwd,
    })
    call.replyId = this.#requests.replyId
    return call
  }

  #readUser(row: Row, content: unknown): boolean {
    const results = asRows(content).filter((block) => block.type === 'tool_result')
    for (const block of results) {
      const result = readResult(block, row)
      this.#tools.returned(asText(block.tool_use_id) ?? '', result)
      if (result.endsTurn) this.#turn.end('interrupted')
    }
    if (results.length > 0) return true

    const words = ownWords(content)
    if (words === undefined) return false
    const said = readUserText(row, words)
    if (said.kind === 'prompt') this.#readPrompt(said.text)
    else if (said.kind === 'wake') this.#readWake(said.text)
    else if (said.kind === 'tick') this.#turn.wake('tick')
    else if (said.kind === 'objection') this.#turn.sendBack()
    else if (said.kind === 'interrupt') this.#turn.end('interrupted')
    else if (said.kind === 'resume') this.#resume()
    // Local commands are logged this way only between turns.
    else if (said.kind === 'local') this.#turn.leave()
    return true
  }

  #readOutcome({ call, subagentId }: OpenCall, { outcome, details }: ToolResult): void {
    this.#background.readResult(call, details, asText(this.#row.version), subagentId)
    if (outcome === 'ok') this.#timers.readResult(call, details, this.#rowTime())
    // A model that has answered and ticked off its list often adds an empty reply, which older releases do not log.
    if (!this.#requests.areLogged && this.#tools.open.size === 0 && finishesTodos(call))
      this.#readBlock({ type: 'text', text: '' }, true)
  }

  #readPrompt(text: string): void {
    // Older releases log a timer's prompt like one of the user's.
    if (this.#turn.phase === 'tick' && this.#row.promptSource === undefined) return
    // Esc before a reply leaves no row. Releases that name a prompt's source put one that steers a turn elsewhere.
    if (this.#turn.phase === 'maybe-over' || this.#row.promptSource !== undefined) this.#turn.leave()
    this.#requests.forgetRequest()
    this.#turn.prompt(text)
  }

  #readWake(text: string): void {
    this.#background.readNotification(text)
    if (isLeftOverNotice(text)) return
    const wasOpen = this.#turn.isOpen
    this.#turn.wake()
    if (!wasOpen) this.#background.renewMonitor(text)
  }

  #readSystem(row: Row): void {
    switch (row.subtype) {
      case 'turn_duration':
      case 'stop_hook_summary':
        // A stop hook that objects sends the model back to work, and its feedback is written first.
        if (this.#turn.phase !== 'asked' || row.subtype === 'turn_duration') this.#turn.end('completed')
        break
      case 'scheduled_task_fire':
        this.#turn.wake('tick')
        break
      case 'local_command':
        if (this.#turn.phase === 'command') this.#turn.leave()
        break
      case 'away_summary':
        // Only an idle agent writes one, so the user withdrew any prompt that has no reply.
        if (this.#tools.open.size === 0) this.#turn.leave()
        break
      case 'api_error':
        if (this.#turn.isOpen) this.#requests.readError(row)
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
    const { type, met, failed, tasks } = attachment
    if (type === 'goal_status') this.#turn.hasGoal = met === false && failed !== true
    if (type === 'session_cron_carry') this.#timers.keepOnly(tasks)
    const words = type === 'queued_command' ? ownWords(attachment.prompt) : undefined
    if (words === undefined) return
    const said = readUserText(attachment, words)
    if (said.kind === 'wake') this.#background.readNotification(said.text)
    else if (said.kind === 'prompt' && this.#turn.isOpen) this.#send({ kind: 'prompt', text: said.text })
  }

  #readProgress(row: Row, data: Row): void {
    const callId = asText(row.parentToolUseID) ?? ''
    if (data.type === 'agent_progress' && typeof data.agentId === 'string') this.#link(callId, data.agentId)
    else if (RUNNING_PROGRESS.has(data.type)) this.#tools.running(callId)
  }

  #link(callId: string, subagentId: string): string | undefined {
    const open = this.#tools.open.get(callId)
    if (open?.call.role !== 'delegate') return undefined
    open.subagentId = subagentId
    this.#background.startSubagent(subagentId, open.call.subject, callId)
    return subagentId
  }

  #resume(): void {
    this.#turn.leave()
    this.#send({ kind: 'resumed' })
  }
}

const isKnownBlock = ({ type }: Row): boolean =>
  type === 'text' || type === 'tool_use' || type === 'thinking' || SILENT_BLOCK.test(asText(type) ?? '')
