import type { DecoderOptions } from '../agents/agent.ts'
import { type AgentEvent, isActivity } from '../engine/events/events.ts'
import { LogThreads } from '../monitor/log-threads.ts'
import type { LogIdentity } from '../sessions/identify.ts'
import { LogReader } from '../sessions/log-reader.ts'

/** One log of a replay, read a slice ahead so that several can be merged by time. */
export class ReplaySource {
  readonly threads = new LogThreads()
  readonly reader: LogReader
  #events: AgentEvent[] = []
  #position = 0
  #hasMore = true

  constructor(
    readonly log: LogIdentity,
    shellTools: DecoderOptions['shellTools'],
  ) {
    this.reader = new LogReader({ ...log, shellTools, onEvent: (event) => this.#events.push(event) })
    // Where the folder is named beside the log, the reader tells it only after the events.
    this.threads.own.facts.cwd = log.cwd
  }

  get needsFilling(): boolean {
    return this.#hasMore && this.#position === this.#events.length
  }

  /** When the next event is due. One that is no activity is due at once, as its time may be missing. */
  get nextAt(): number {
    const next = this.#events[this.#position]
    if (!next && !this.#hasMore) return Infinity
    // A log is not opened before its time, since a session can have hundreds of sub-agents.
    if (!next) return this.reader.offset === 0 ? (this.log.startedAt ?? 0) : 0
    return isActivity(next) || next.kind === 'resumed' ? next.at : 0
  }

  async fill(): Promise<void> {
    this.#events = []
    this.#position = 0
    while (this.needsFilling) this.#hasMore = await this.reader.readSlice()
  }

  take(): AgentEvent | undefined {
    return this.#events[this.#position++]
  }
}
