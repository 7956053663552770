import type { Decoder, DecoderOptions, Emit, Row } from '../../agent.ts'
import { asRow, asText } from '../../shared/fields.ts'
import { CopiedHistory } from './copied-history.ts'
import { decodeEvent } from './event-rows.ts'
import { asksForPermissions, factsOfHeader, factsOfSettings, isHiddenThread } from './facts.ts'
import { decodeResponseItem, readMail } from './response-rows.ts'
import { dialectOfFolder } from './shells.ts'
import { createThread, type Thread } from './thread.ts'

const SKIPPED: ReadonlySet<unknown> = new Set([
  'dynamic_tools_updated',
  'inter_agent_communication_metadata',
  'realtime_item',
  'retained_context',
  'security_risk_score',
  'world_state',
])

export const isHeader = (row: Row): boolean =>
  row.type === 'session_meta' && typeof asRow(row.payload).id === 'string'

export class RolloutDecoder implements Decoder {
  private readonly thread: Thread
  private emit: Emit | undefined
  private row: Row = {}
  private time: number | undefined
  private id: unknown
  private hidden = false
  private copy: CopiedHistory | undefined

  constructor(options: DecoderOptions) {
    this.thread = createThread(
      (event) => this.emit?.(this.at, event),
      () => this.at ?? 0,
      options,
    )
  }

  decode(row: Row, emit: Emit): boolean {
    if (this.hidden) return true
    this.emit = emit
    this.row = row
    this.time = undefined
    if (!this.copy) return this.decodeOwn(row)
    const ownRows = this.copy.sift(row, this.at ?? 0)
    if (!ownRows) return true
    this.copy = undefined
    return ownRows.map((own) => this.decodeOwn(own)).every(Boolean)
  }

  skipAhead(): void {
    this.copy?.skipAhead()
    this.thread.turns.reset()
    this.thread.calls.dropAll()
  }

  /** Parsed on first need, since half of all rows yield no event. */
  private get at(): number | undefined {
    this.time ??= Date.parse(asText(this.row.timestamp) ?? '') || undefined
    return this.time
  }

  private decodeOwn(row: Row): boolean {
    const { thread } = this
    const payload = asRow(row.payload)
    switch (row.type) {
      case 'event_msg':
        return decodeEvent(thread, payload)
      case 'response_item':
        return decodeResponseItem(thread, payload)
      case 'token_usage_record':
        thread.replies.record(payload)
        return true
      case 'turn_context':
        thread.context.asksUser = asksForPermissions(payload)
        thread.send({ kind: 'facts', facts: factsOfSettings(payload) })
        return true
      case 'compacted':
        thread.send({ kind: 'compaction', phase: 'end' })
        return true
      case 'inter_agent_communication':
        readMail(thread, payload)
        return true
      case 'session_meta':
        if (isHeader(row)) this.readHeader(payload)
        return isHeader(row)
      default:
        return SKIPPED.has(row.type)
    }
  }

  /** Only the first header names the thread. It recurs on a resume, and a parent's opens a copy. */
  private readHeader(header: Row): void {
    const { context, calls, send } = this.thread
    if (this.id !== undefined) {
      if (header.id === this.id) this.thread.turns.resume()
      else this.expectCopy({ id: this.id })
      return
    }
    const facts = factsOfHeader(header)
    this.id = header.id
    this.hidden = isHiddenThread(header)
    this.thread.turns.exitsAfterTurn = facts.headless === true
    context.dialect = dialectOfFolder(facts.cwd ?? '')
    calls.tracksJobs = header.history_mode === 'paginated'
    if (header.forked_from_id || header.subagent_history_start_ordinal) this.expectCopy(header)
    send({ kind: 'facts', facts: this.hidden ? { id: facts.id } : facts })
  }

  private expectCopy(header: Row): void {
    this.thread.replies.inheritsCounts = true
    // With a `history_base`, the history stays in the parent's file.
    if (!header.history_base) this.copy = new CopiedHistory(header, this.at ?? 0)
  }
}
