import {
  type Agent,
  type Decoder,
  type DecoderOptions,
  type Row,
  UnknownFormatError,
} from '../agents/agent.ts'
import { asNumber, asText } from '../agents/shared/fields.ts'
import { unreadable } from '../agents/shared/unreadable.ts'
import { type AgentEvent, type EventBody, isActivity } from '../engine/events/events.ts'
import { MINUTE } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { withBoundedNesting } from '../util/nesting.ts'
import { createPace } from '../util/pace.ts'
import { isAbsence } from './discovery.ts'
import type { Fault } from './tail/framing.ts'
import { type SkipTo, Tail } from './tail/tail.ts'

/** A time that `Date` cannot hold is as good as none. */
const LATEST_TIME = 8.64e15

/** Agents add new kinds of bookkeeping rows all the time. This many with nothing known between them is more. */
const UNKNOWN_ROWS_OF_DRIFT = 10
/** So are a few that go on coming this long after the last known one. */
const UNKNOWN_SPAN_OF_DRIFT = MINUTE

export interface LogReaderOptions extends DecoderOptions {
  agent: Agent
  skipTo?: SkipTo
  onEvent(event: AgentEvent): void
  /** The file was rewritten: forget its events, as they come again from the start. */
  onRestart?(): void
}

/** Reads of a log larger than this many times `bytes` take only its header and its last `bytes`. */
const NEAR_END_FACTOR = 4

/** Compressed logs pack about this many times tighter. */
const PACKING = 4

export const nearEnd =
  (bytes: number): SkipTo =>
  (size, compressed) => {
    const kept = compressed ? Math.ceil(bytes / PACKING) : bytes
    return size > kept * NEAR_END_FACTOR ? size - kept : 0
  }

const timeOfUnknownRow = (row: Row): number => asNumber(row.time) ?? Date.parse(asText(row.timestamp) ?? '')

/** Turns one log into events, as far as it has been written. It never throws: see `problems`. */
export class LogReader {
  /** Its latest rows are in a format that the decoder does not know. */
  hasDrifted = false
  /** The file is no longer there. */
  isMissing = false

  readonly #tail: Tail
  #decoder: Decoder
  #faults = new Map<Fault, number>()
  #readFailure?: Problem
  #unknownFormat?: Problem
  /** Rows of unknown types since the last event that showed activity. */
  #unknownRows = 0
  #at = 0
  #offset = 0
  #index = 0

  constructor(private readonly options: LogReaderOptions) {
    this.#decoder = options.agent.createDecoder(options)
    const sink = {
      row: (row: Row, offset: number) => this.#decode(row, offset),
      fault: (fault: Fault, offset: number) => this.#noteFault(fault, offset),
      restart: () => this.#restart(),
      gap: () => {
        this.#decoder.skipAhead?.()
        this.#emit(undefined, { kind: 'gap' })
      },
    }
    this.#tail = new Tail(options.file, sink, options.skipTo)
  }

  /** Bytes read so far. */
  get offset(): number {
    return this.#tail.offset
  }

  /** What the log says next cannot be known. */
  get isBlocked(): boolean {
    return this.#readFailure !== undefined || this.#unknownFormat !== undefined
  }

  hasChanged(): boolean {
    return this.#tail.hasChanged()
  }

  /** Hands over a few milliseconds' worth of events, and tells whether there may be more. */
  async readSlice(bytes?: number): Promise<boolean> {
    try {
      const more = await this.#tail.readSlice(bytes)
      this.#readFailure = undefined
      this.isMissing = false
      return more
    } catch (error) {
      this.#readFailure = unreadable(this.options.agent, this.options.file, error)
      this.isMissing = isAbsence(error)
      return false
    }
  }

  async readToEnd(pace = createPace()): Promise<void> {
    while (await this.readSlice()) await pace()
  }

  problems(): Problem[] {
    const { agent, file } = this.options
    const faults = [...this.#faults].map(([code, count]) => ({ code, agent: agent.id, path: file, count }))
    return [this.#readFailure ?? this.#unknownFormat ?? [], faults].flat()
  }

  #decode(row: Row, offset: number): void {
    if (this.#unknownFormat) return
    this.#moveTo(offset)
    try {
      if (!this.#decoder.decode(row, this.#emit)) this.#noteUnknown(row)
    } catch (error) {
      const { agent, file } = this.options
      if (!(error instanceof UnknownFormatError)) this.#noteFault('corrupt', offset)
      else
        this.#unknownFormat = { code: 'unknown-format', agent: agent.id, path: file, detail: error.message }
    }
  }

  #moveTo(offset: number): void {
    if (offset !== this.#offset) this.#index = 0
    this.#offset = offset
  }

  readonly #emit = (at: number | undefined, body: EventBody, subagentId?: string): void => {
    if (at !== undefined && at > 0 && at < LATEST_TIME) this.#at = at
    if (isActivity(body)) this.#forgetUnknown()
    if (body.kind === 'call') body.call.args = withBoundedNesting(body.call.args)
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

  #forgetUnknown(): void {
    this.#unknownRows = 0
    this.hasDrifted = false
  }

  #noteFault(fault: Fault, offset: number): void {
    this.#faults.set(fault, (this.#faults.get(fault) ?? 0) + 1)
    this.#moveTo(offset)
    this.#emit(undefined, { kind: 'lost' })
  }

  #restart(): void {
    this.#decoder = this.options.agent.createDecoder(this.options)
    this.#faults.clear()
    this.#unknownFormat = undefined
    this.#forgetUnknown()
    this.#at = this.#offset = this.#index = 0
    this.options.onRestart?.()
  }
}
