import type { AgentRoot, DecoderOptions } from '../agents/agent.ts'
import type { AgentEvent } from '../engine/events/events.ts'
import type { Sleep } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { LogReader, nearEnd } from '../sessions/log-reader.ts'
import { LogThreads } from './log-threads.ts'

const END_BYTES = 4 * 1024 * 1024
/** Enough for the longest run of calls that a rule looks at. */
const EVENTS_OF_CONTEXT = 50

export interface LogContext {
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
  #reader: LogReader
  #endBytes = END_BYTES
  #eventsSinceGap = 0
  #isCaughtUp = false

  constructor(
    readonly root: AgentRoot,
    readonly file: string,
    private readonly context: LogContext,
  ) {
    this.#reader = this.#openReader()
  }

  get isMissing(): boolean {
    return this.#reader.isMissing
  }

  get isIllegible(): boolean {
    return this.#reader.isBlocked || this.#reader.hasDrifted
  }

  get #lacksContext(): boolean {
    const { hasGap, turn } = this.threads.own
    return hasGap && (!turn || this.#eventsSinceGap < EVENTS_OF_CONTEXT)
  }

  hasChanged(): boolean {
    return this.#reader.hasChanged()
  }

  async read(pace: () => Promise<void> | undefined): Promise<void> {
    await this.#reader.readToEnd(pace)
    // The end of a large log can be one enormous row, or bookkeeping alone.
    while (this.#lacksContext && !this.#isCaughtUp && !this.isIllegible) {
      this.#endBytes *= 4
      this.#forget()
      this.#reader = this.#openReader()
      await this.#reader.readToEnd(pace)
    }
    this.#isCaughtUp = true
  }

  problems(): Problem[] {
    const problems = this.#reader.problems()
    const { facts, last } = this.threads.own
    const about = { agent: this.root.agent.id, path: this.file }
    if (facts.id === undefined && last) return [{ code: 'headerless', ...about }]
    return this.#reader.hasDrifted
      ? [...problems, { code: 'not-understood', ...about, detail: facts.version }]
      : problems
  }

  #openReader(): LogReader {
    return new LogReader({
      agent: this.root.agent,
      file: this.file,
      shellTools: this.context.shellTools,
      skipTo: nearEnd(this.#endBytes),
      onEvent: (event) => {
        this.#eventsSinceGap = event.kind === 'gap' ? 0 : this.#eventsSinceGap + 1
        if (this.threads.apply(event, this.context.sleeps)) this.context.onRegroup()
        if (this.#isCaughtUp) this.context.onLiveEvent(this, event)
      },
      onRestart: () => this.#forget(),
    })
  }

  #forget(): void {
    this.threads = new LogThreads()
    this.#isCaughtUp = false
    this.context.onRegroup()
  }
}
