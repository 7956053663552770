import {
  type Agent,
  type Decoder,
  type DecoderOptions,
  type Row,
  UnknownFormatError,
} from '../agents/agent.ts'
import { asNumber, asText } from '../agents/shared/fields.ts'
import { unreadable } from '../agents/shared/unreadable.ts'
import { type AgentEvent, type EventBody, isActivity, type ToolCall } from '../engine/events/events.ts'
import { MINUTE, SECOND } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { isAbsence } from '../util/errors.ts'
import { withBoundedNesting } from '../util/nesting.ts'
import { createPace } from '../util/pace.ts'
import type { Fault, ReadFrom, RowCursor, SessionFormat, SideFacts } from './store.ts'

/** A time that `Date` cannot hold is as good as none. */
const LATEST_TIME = 8.64e15

/** Agents often add kinds of bookkeeping rows. This many unknown rows in a row means that the format has changed. */
const UNKNOWN_ROWS_OF_DRIFT = 10
/** So do two unknown rows, if they come this long after the last known one. */
const UNKNOWN_SPAN_OF_DRIFT = MINUTE

/** A log that is dated further ahead than this is on another clock, which cannot be waited for. */
const LONGEST_SETTLING = 2 * SECOND

const PACED_SLICE_BYTES = 128 * 1024

export interface LogReaderOptions extends DecoderOptions {
  agent: Agent
  from?: ReadFrom
  onEvent(event: AgentEvent): void
  /** The source was rewritten: forget its events, as they come again from the start. */
  onRestart?(): void
}

/** Reads only the header and the last `bytes` of a log that is several times longer than that. */
export const nearEnd = (bytes: number): ReadFrom => ({ lastBytes: bytes, minBytes: 4 * bytes })

const timeOfUnknownRow = (row: Row): number => asNumber(row.time) ?? Date.parse(asText(row.timestamp) ?? '')

function boundArguments(call: ToolCall): void {
  const bounded = withBoundedNesting(call.args)
  if (bounded !== call.args) Object.assign(call, { args: bounded, isPartlyRead: true })
}

/** Turns one source of any agent into events, as far as it has been written. It never throws: see `problems`. */
export class LogReader {
  /** Its latest rows are in a format that the decoder does not know. */
  hasDrifted = false
  /** The source is no longer there. */
  isMissing = false

  #cursor?: RowCursor
  #sideFacts?: SideFacts
  #decoder?: Decoder
  #faults = new Map<Fault, number>()
  #readFailure?: Problem
  #unknownFormat?: Problem
  /** Rows of unknown types since the last event that showed activity. */
  #unknownRows = 0
  #sessionId?: string
  #version?: string
  #hasActivity = false
  #isLastRowLost = false
  #at = 0
  #offset = 0
  #index = 0

  constructor(private readonly options: LogReaderOptions) {}

  get offset(): number {
    return this.#cursor?.offset ?? 0
  }

  get end(): number {
    return this.#cursor?.end ?? 0
  }

  get watchPaths(): readonly string[] {
    return this.#cursor?.watchPaths ?? []
  }

  /** What the log says next cannot be known. */
  get isIllegible(): boolean {
    return this.hasDrifted || this.#readFailure !== undefined || this.#unknownFormat !== undefined
  }

  hasChanged(): boolean {
    return !this.#cursor || this.#cursor.hasChanged() || this.#hasNewSideFacts() || this.#hasSettled()
  }

  /** Hands over a few milliseconds' worth of events, and tells whether there may be more. */
  async readSlice(bytes?: number): Promise<boolean> {
    try {
      this.#cursor ??= this.#open(await this.options.agent.loadFormat())
      const more = await this.#cursor.readSlice(bytes)
      if (!more && this.#hasSettled()) this.#decoder?.settle?.(this.#emit)
      const facts = this.#hasNewSideFacts() && (await this.#sideFacts?.read(this.#sessionId ?? ''))
      if (facts) this.#emit(undefined, { kind: 'facts', facts: { ...facts } })
      this.#readFailure = undefined
      this.isMissing = false
      return more
    } catch (error) {
      this.#readFailure = this.#problemOf(error)
      this.isMissing = isAbsence(error)
      return false
    }
  }

  async readToEnd(pace = createPace()): Promise<void> {
    // The first slice is the larger, because a cursor may skip from there and it should hold the first prompt.
    for (let bytes: number | undefined; await this.readSlice(bytes); bytes = PACED_SLICE_BYTES) await pace()
  }

  problems(): Problem[] {
    const about = { agent: this.options.agent.id, path: this.options.file }
    if (this.#sessionId === undefined && this.#hasActivity) return [{ code: 'headerless', ...about }]
    const faults = [...this.#faults].map(([code, count]): Problem => ({ code, ...about, count }))
    const drift: Problem[] = this.hasDrifted
      ? [{ code: 'not-understood', ...about, detail: this.#version }]
      : []
    return [this.#readFailure ?? this.#unknownFormat ?? [], faults, drift].flat()
  }

  #open(format: SessionFormat): RowCursor {
    const { file, from } = this.options
    this.#begin(format)
    const sink = {
      row: (row: Row, offset: number) => this.#decode(row, offset),
      fault: (fault: Fault, offset: number) => this.#noteFault(fault, offset),
      restart: () => {
        this.#begin(format)
        this.options.onRestart?.()
      },
      gap: () => {
        this.#decoder?.skipAhead?.()
        this.#emit(undefined, { kind: 'gap' })
      },
    }
    return format.openCursor(file, sink, from)
  }

  #begin(format: SessionFormat): void {
    this.#decoder = format.createDecoder(this.options)
    this.#sideFacts = format.openSideFacts?.(this.options.file)
    this.#faults.clear()
    this.#unknownFormat = this.#sessionId = this.#version = undefined
    this.hasDrifted = this.#hasActivity = false
    this.#unknownRows = this.#at = this.#offset = this.#index = 0
  }

  #hasNewSideFacts(): boolean {
    return this.#sessionId !== undefined && (this.#sideFacts?.hasChanged() ?? false)
  }

  #hasSettled(): boolean {
    // A row that could not be read may be the very one that the decoder waits for.
    const settlesAt = this.#isLastRowLost ? undefined : this.#decoder?.settlesAt
    return settlesAt !== undefined && (Date.now() >= settlesAt || Date.now() < settlesAt - LONGEST_SETTLING)
  }

  #problemOf(error: unknown): Problem {
    const { agent, file } = this.options
    const problem = unreadable(agent, file, error)
    return error instanceof UnknownFormatError ? { ...problem, code: 'unknown-format' } : problem
  }

  #decode(row: Row, offset: number): void {
    if (this.#unknownFormat) return
    this.#moveTo(offset)
    this.#isLastRowLost = false
    try {
      if (!this.#decoder?.decode(row, this.#emit)) this.#noteUnknown(row)
    } catch (error) {
      if (error instanceof UnknownFormatError) this.#unknownFormat = this.#problemOf(error)
      else this.#noteFault('corrupt', offset)
    }
  }

  #moveTo(offset: number): void {
    if (offset !== this.#offset) this.#index = 0
    this.#offset = offset
  }

  readonly #emit = (at: number | undefined, body: EventBody, subagentId?: string): void => {
    if (at !== undefined && at > 0 && at < LATEST_TIME) this.#at = at
    if (isActivity(body)) {
      this.#hasActivity = true
      this.#unknownRows = 0
      this.hasDrifted = false
    } else if (body.kind === 'facts' && subagentId === undefined) {
      this.#sessionId = body.facts.id ?? this.#sessionId
      this.#version = body.facts.version ?? this.#version
    }
    if (body.kind === 'call') boundArguments(body.call)
    // Stamped in place: copying every event costs a good part of a replay's time.
    const event = body as AgentEvent
    event.at = this.#at
    event.file = this.options.file
    event.offset = this.#offset
    event.index = this.#index++
    if (subagentId !== undefined) event.subagentId = subagentId
    this.options.onEvent(event)
  }

  #noteUnknown(row: Row): void {
    const isLate = this.#at > 0 && timeOfUnknownRow(row) - this.#at >= UNKNOWN_SPAN_OF_DRIFT
    this.#unknownRows++
    if (this.hasDrifted || this.#unknownRows < (isLate ? 2 : UNKNOWN_ROWS_OF_DRIFT)) return
    this.hasDrifted = true
    this.#emit(undefined, { kind: 'lost' })
  }

  #noteFault(fault: Fault, offset: number): void {
    this.#faults.set(fault, (this.#faults.get(fault) ?? 0) + 1)
    this.#isLastRowLost = true
    this.#moveTo(offset)
    this.#emit(undefined, { kind: 'lost' })
  }
}
