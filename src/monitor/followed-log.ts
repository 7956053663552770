import type { Agent, DecoderOptions } from '../agents/agent.ts'
import { type AgentEvent, isActivity } from '../engine/events/events.ts'
import { isMidTurn, lastAt } from '../engine/state/thread.ts'
import type { Sleep } from '../engine/time.ts'
import { LogReader, nearEnd } from '../sessions/log-reader.ts'
import { type Arrival, isJustBegun } from './log-clock.ts'
import { LogThreads } from './log-threads.ts'

const END_BYTES = 4 * 1024 * 1024
/** Enough for the longest run of calls that a rule looks at. */
const EVENTS_OF_CONTEXT = 50

export interface LogContext {
  agent: Agent
  shellTools: DecoderOptions['shellTools']
  sleeps: readonly Sleep[]
  /** Threads have appeared or gone, so sessions must be put together again. */
  onRegroup(): void
  /** An event that was appended while the log was watched. */
  onLiveEvent(log: FollowedLog, event: AgentEvent): void
}

/** One log, folded as far as it has been written. */
export class FollowedLog {
  threads = new LogThreads()
  reader: LogReader
  /** The latest activity that was written while the log was watched. */
  arrival?: Arrival
  readonly file: string
  readonly #context: LogContext
  #endBytes = END_BYTES
  #eventsSinceGap = 0
  #isCaughtUp = false
  #hasGrown = false

  constructor(file: string, context: LogContext) {
    this.file = file
    this.#context = context
    this.reader = this.#openReader()
  }

  get id(): string | undefined {
    return this.threads.own.facts.id
  }

  get parentId(): string | undefined {
    return this.threads.own.facts.parentId
  }

  get #lacksContext(): boolean {
    const { hasGap, turn } = this.threads.own
    return hasGap && (!turn || this.#eventsSinceGap < EVENTS_OF_CONTEXT)
  }

  /** `lookedAt` is when the root was last looked at, if ever. */
  async read(
    lookedAt: number | undefined,
    now: number,
    pace: () => Promise<void> | undefined,
  ): Promise<void> {
    // In a database, rows from a session's first millisecond leave the offset at 0.
    const isNew = this.reader.offset === 0 && !this.threads.own.last
    this.#hasGrown = false
    await this.reader.readToEnd(pace)
    // The end of a large log can be one enormous row, or bookkeeping alone.
    while (this.#lacksContext && !this.#isCaughtUp && !this.reader.isIllegible) {
      this.#endBytes *= 4
      this.#forget()
      this.reader = this.#openReader()
      await this.reader.readToEnd(pace)
    }
    this.#isCaughtUp = true
    if (lookedAt === undefined) return
    const { own, all } = this.threads
    const arrival = {
      after: lookedAt,
      by: now,
      dated: Math.max(...all.map(lastAt)),
      order: performance.now(),
    }
    if (isNew ? isMidTurn(own) && isJustBegun(own.startedAt ?? 0, arrival) : this.#hasGrown)
      this.arrival = arrival
  }

  #openReader(): LogReader {
    const { agent, shellTools, sleeps, onRegroup, onLiveEvent } = this.#context
    return new LogReader({
      agent,
      file: this.file,
      shellTools,
      from: nearEnd(this.#endBytes),
      onEvent: (event) => {
        this.#eventsSinceGap = event.kind === 'gap' ? 0 : this.#eventsSinceGap + 1
        if (this.threads.apply(event, sleeps)) onRegroup()
        if (!this.#isCaughtUp) return
        this.#hasGrown ||= isActivity(event)
        onLiveEvent(this, event)
      },
      onRestart: () => this.#forget(),
    })
  }

  #forget(): void {
    this.threads = new LogThreads()
    this.#isCaughtUp = false
    this.#context.onRegroup()
  }
}
