import type { DecoderOptions } from '../agents/agent.ts'
import { type AgentEvent, isActivity } from '../engine/events/events.ts'
import { LogThreads } from '../monitor/log-threads.ts'
import type { LogIdentity } from '../sessions/identify.ts'
import { LogReader } from '../sessions/log-reader.ts'

/** One that is no activity is due at once, as its time may be missing. */
const dueTimeOf = (event: AgentEvent): number =>
  isActivity(event) || event.kind === 'resumed' ? event.at : 0

/** One log of a replay, read a slice ahead so that several can be merged by time. */
export class ReplaySource {
  readonly threads = new LogThreads()
  readonly reader: LogReader
  /** When the next event is due. */
  nextAt: number
  needsFilling = true
  #events: AgentEvent[] = []
  #position = 0
  #hasMore = true

  constructor(
    readonly log: LogIdentity,
    shellTools: DecoderOptions['shellTools'],
  ) {
    // No verdict depends on how many tokens were used.
    const onEvent = (event: AgentEvent) => event.kind !== 'usage' && this.#events.push(event)
    this.reader = new LogReader({ ...log, shellTools, onEvent })
    // Where the folder is named beside the log, the reader tells it only after the events.
    this.threads.own.facts.cwd = log.cwd
    // A log is not opened before its time, since a session can have hundreds of sub-agents.
    this.nextAt = log.startedAt ?? 0
  }

  async fill(): Promise<void> {
    this.#events = []
    this.#position = 0
    while (this.#hasMore && this.#events.length === 0) this.#hasMore = await this.reader.readSlice()
    this.#lookAhead()
  }

  take(): AgentEvent | undefined {
    const event = this.#events[this.#position++]
    this.#lookAhead()
    return event
  }

  #lookAhead(): void {
    const next = this.#events[this.#position]
    this.needsFilling = !next && this.#hasMore
    if (next) this.nextAt = dueTimeOf(next)
    else this.nextAt = this.#hasMore ? 0 : Infinity
  }
}
