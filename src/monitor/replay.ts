import type { DecoderOptions } from '../agents/agent.ts'
import type { LogIdentity } from '../agents/identify.ts'
import { DestructiveCheck } from '../agents/parsers.ts'
import { Episodes } from '../engine/episodes.ts'
import { judge } from '../engine/judge.ts'
import { UNKNOWN_OWNER } from '../engine/owner.ts'
import type { Change, Problem } from '../engine/snapshot.ts'
import { hasBegun, type Session } from '../engine/thread.ts'
import type { Circumstances } from '../engine/verdict.ts'
import { viewSession } from '../engine/view.ts'
import { sessionKey } from './families.ts'
import { ReplaySource } from './replay-source.ts'

export interface ReplayOptions {
  shellTools: DecoderOptions['shellTools']
  /** By default a session stops at its own last event. */
  until?: number
  onChange(change: Change): void
  /** Told how many more bytes have been read. */
  onProgress?(bytes: number): void
}

/** One session on its logs' own clock, through the same fold, judge and episodes as when it is watched. */
class Replay {
  readonly sources: ReplaySource[]
  readonly #check = new DestructiveCheck()
  readonly #episodes: Episodes
  readonly #circumstances: Circumstances
  #session: Session
  #now = 0
  /** When the session must be judged again: at once after an event, else when a limit runs out. */
  #dueAt = Infinity

  constructor(
    private readonly main: LogIdentity,
    subagents: readonly LogIdentity[],
    private readonly options: ReplayOptions,
  ) {
    const own = new ReplaySource(main, options.shellTools)
    this.sources = [own, ...subagents.map((log) => new ReplaySource(log, options.shellTools))]
    this.#session = { main: own.threads.own, subagents: [] }
    this.#episodes = new Episodes(sessionKey(main.agent.id, main.id ?? ''))
    this.#circumstances = {
      now: 0,
      sleeps: [],
      record: UNKNOWN_OWNER,
      hasUnseenAlarm: false,
      activityOf: () => undefined,
      isIllegible: () => false,
      destructivePart: this.#check.partOf,
    }
  }

  async run(): Promise<void> {
    const { until } = this.options
    for (
      let source = this.#nextSource();
      source && source.nextAt <= (until ?? Infinity);
      source = this.#nextSource()
    ) {
      if (source.needsFilling) {
        await this.#fill(source)
        continue
      }
      const at = Math.max(source.nextAt, this.#now)
      // Events of one moment reach the disk together, so they are judged together.
      while (this.#dueAt < at) if (!this.#judge()) await this.#check.load()
      this.#apply(source, at)
    }
    while (this.#dueAt <= (until ?? this.#now)) if (!this.#judge()) await this.#check.load()
  }

  #nextSource(): ReplaySource | undefined {
    let next: ReplaySource | undefined
    let nextAt = Infinity
    for (const source of this.sources) {
      // A source that has begun may hold the next event in its next slice.
      const at = source.needsFilling && source.reader.offset > 0 ? 0 : source.nextAt
      if (at < nextAt) [next, nextAt] = [source, at]
    }
    return next
  }

  async #fill(source: ReplaySource): Promise<void> {
    const before = source.reader.offset
    await source.fill()
    this.options.onProgress?.(source.reader.offset - before)
  }

  #apply(source: ReplaySource, at: number): void {
    const event = source.take()
    if (event && source.threads.apply(event, this.#circumstances.sleeps)) {
      const subagents = this.sources.flatMap(({ threads }) => threads.all).slice(1)
      this.#session = { ...this.#session, subagents }
    }
    this.#now = this.#dueAt = at
  }

  /** False where a parser must be loaded first. */
  #judge(): boolean {
    const now = this.#dueAt
    if (!hasBegun(this.#session)) {
      this.#dueAt = Infinity
      return true
    }
    this.#circumstances.now = now
    const { verdict, validUntil } = judge(this.#session, this.#circumstances)
    if (this.#check.isMissingParser) return false
    const { changed, notify } = this.#episodes.update(verdict, now, false)
    this.#dueAt = Math.min(validUntil, this.#episodes.releaseAt)
    if (!changed) return true

    const { agent, id = '' } = this.main
    const files = this.sources.map(({ log }) => log.file)
    const identity = { key: sessionKey(agent.id, id), agent: agent.id, agentName: agent.name, id, files }
    const surroundings = { ...identity, seen: false, dismissed: false, owner: 'unknown' } as const
    const session = viewSession(this.#session, verdict, this.#episodes.episode, surroundings, now)
    this.options.onChange({ at: now, notify, session })
    return true
  }
}

/** `logs` are one session's, its own first. Returns what could not be read. */
export async function replaySession(
  logs: readonly LogIdentity[],
  options: ReplayOptions,
): Promise<Problem[]> {
  const [main, ...subagents] = logs
  if (!main) return []
  const replay = new Replay(main, subagents, options)
  await replay.run()
  return replay.sources.flatMap(({ reader }) => reader.problems())
}
