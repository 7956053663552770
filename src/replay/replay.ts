import type { DecoderOptions } from '../agents/agent.ts'
import { DestructiveCheck } from '../agents/shared/parsers.ts'
import { Episodes } from '../engine/notify/episodes.ts'
import { judge } from '../engine/rules/judge.ts'
import type { JudgeInput, Verdict } from '../engine/rules/verdict.ts'
import { MAX_DISORDER } from '../engine/state/fold.ts'
import { UNKNOWN_OWNER } from '../engine/state/owner.ts'
import { isRoutine, SHORTEST_LIMIT } from '../engine/state/routine.ts'
import { hasBegun, lastAt, type Session } from '../engine/state/thread.ts'
import { type Change, type Problem, type SessionView, sessionKey } from '../engine/view/snapshot.ts'
import { type Surroundings, viewSession } from '../engine/view/view.ts'
import type { LogIdentity } from '../sessions/identify.ts'
import { createPace } from '../util/pace.ts'
import { ReplaySource } from './source.ts'

/** A change of verdict. Masking a session's texts takes time, so only what is asked for is prepared. */
export interface ReplayChange extends Pick<Change, 'at' | 'notify'> {
  /** The session's own log. */
  log: LogIdentity
  verdict: Verdict
  /** Call it before `onChange` returns, since the session then moves on. */
  view(): SessionView
}

export interface ReplayOptions {
  shellTools: DecoderOptions['shellTools']
  /** By default a session stops at its own last event. */
  until?: number
  onChange(change: ReplayChange): void
  /** Told how many more bytes have been read. */
  onProgress?(bytes: number): void
}

/** Shared by all sessions, or a run of short ones would never let the event loop turn. */
const pace = createPace()

/** One session on its logs' own clock, through the same fold, judge and episodes as when it is watched. */
class Replay {
  readonly sources: ReplaySource[]
  readonly #check = new DestructiveCheck()
  readonly #episodes: Episodes
  readonly #input: JudgeInput
  readonly #surroundings: Surroundings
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
    const { agent, id = '' } = main
    this.#surroundings = {
      key: sessionKey(agent.id, id),
      agent: agent.id,
      agentName: agent.name,
      id,
      files: this.sources.map(({ log }) => log.file),
      seen: false,
      dismissed: false,
      owner: 'unknown',
      band: { from: 0, to: 0, buckets: [] },
    }
    this.#episodes = new Episodes(this.#surroundings.key)
    this.#input = {
      now: 0,
      sleeps: [],
      record: UNKNOWN_OWNER,
      hasUnseenAlarm: false,
      activityOf: () => undefined,
      isIllegible: () => false,
      checkCall: this.#check.resultFor,
    }
  }

  async run(): Promise<void> {
    const { until } = this.options
    for (;;) {
      const source = this.#nextSource()
      if (!source || source.nextAt > (until ?? Infinity)) break
      if (source.needsFilling) await this.#fill(source)
      else if (!this.#play(source, until ?? Infinity)) await this.#check.load()
    }
    while (this.#dueAt <= (until ?? this.#now)) if (!this.#judge()) await this.#check.load()
  }

  #nextSource(except?: ReplaySource): ReplaySource | undefined {
    let next: ReplaySource | undefined
    for (const source of this.sources) {
      if (source !== except && source.nextAt < (next?.nextAt ?? Infinity)) next = source
    }
    return next
  }

  /** Plays a source for as long as its events come first. False where a parser must be loaded. */
  #play(source: ReplaySource, until: number): boolean {
    const limit = Math.min(until, this.#nextSource(source)?.nextAt ?? Infinity)
    while (!source.needsFilling && source.nextAt <= limit && source.nextAt < Infinity) {
      const at = Math.max(source.nextAt, this.#now)
      // Events of one moment reach the disk together, so they are judged together.
      while (this.#dueAt < at) if (!this.#judge()) return false
      this.#apply(source, at)
    }
    return true
  }

  async #fill(source: ReplaySource): Promise<void> {
    const before = source.reader.offset
    await source.fill()
    this.options.onProgress?.(source.reader.offset - before)
    // What has been printed is let go only when the event loop turns.
    await pace()
  }

  #apply(source: ReplaySource, at: number): void {
    const event = source.take()
    if (event && source.threads.apply(event, this.#input.sleeps)) {
      const subagents = this.sources.flatMap(({ threads }) => threads.all).slice(1)
      this.#session = { ...this.#session, subagents }
    }
    const isHealthy =
      this.#episodes.verdict?.reason === 'working' || this.#episodes.verdict?.reason === 'tool'
    const canWait = isHealthy && event !== undefined && isRoutine(event, source.threads.own)
    const loggedAt = lastAt(source.threads.own)
    const wasClockSetBack = source.threads.own.wasBackdated && at - loggedAt >= MAX_DISORDER
    this.#now = wasClockSetBack ? loggedAt : at
    this.#dueAt = canWait ? Math.min(this.#dueAt, this.#now + SHORTEST_LIMIT) : this.#now
  }

  /** False where a parser must be loaded first. */
  #judge(): boolean {
    const now = this.#dueAt
    if (!hasBegun(this.#session)) {
      this.#dueAt = Infinity
      return true
    }
    this.#input.now = now
    const { verdict, validUntil } = judge(this.#session, this.#input)
    if (this.#check.isMissingParser) return false
    const { changed, notify } = this.#episodes.update(verdict, now, false)
    this.#dueAt = Math.min(validUntil, this.#episodes.releaseAt)
    if (!changed) return true

    const view = () => viewSession(this.#session, verdict, this.#episodes.episode, this.#surroundings)
    this.options.onChange({ at: now, notify, log: this.main, verdict, view })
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
