import type { Agent } from '../agents/agent.ts'
import type { DestructiveCheck } from '../agents/shared/parsers.ts'
import type { Owner, Presence } from '../engine/events/presence.ts'
import { isSettledBySeeing } from '../engine/notify/dot.ts'
import { Episodes, type Step } from '../engine/notify/episodes.ts'
import { type Judgement, judge } from '../engine/rules/judge.ts'
import type { Verdict } from '../engine/rules/verdict.ts'
import { type OwnerHistory, observeOwner, UNKNOWN_OWNER } from '../engine/state/owner.ts'
import { lastEventAt, type Thread } from '../engine/state/thread.ts'
import { MINUTE } from '../engine/time.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { bandOf, viewSession } from '../engine/view/view.ts'
import type { Marks } from '../store/marks.ts'
import type { Remembered, SessionMemory } from '../store/session-memory.ts'
import { CheckoutTracker } from './checkout-tracker.ts'
import type { CommandWatch } from './command-watch.ts'
import type { Family } from './families.ts'
import { type Arrival, LogClock } from './log-clock.ts'
import type { SleepDetector } from './sleep-detector.ts'
import type { UnseenAlarms } from './unseen-alarms.ts'

/** A smaller lag is more often a row that was written late than a clock that is off. */
const LAG_WORTH_KEEPING = MINUTE

export interface JudgeDeps {
  agent: Agent
  /** The agent runs on this system, so the paths in its logs are this system's. */
  isLocal: boolean
  time: SleepDetector
  check: DestructiveCheck
  marks: Marks
  memory: SessionMemory
  unseenAlarms: UnseenAlarms
  /** Whether owners are asked after. If not, every one is unknown. */
  knowsOwners: boolean
  /** Since when the root has been watched. Undefined for a single pass, to which nothing is news. */
  watchedSince(): number | undefined
  /** When this or an earlier Beckon first watched the root. `Infinity` if none has. */
  firstWatchedAt(): number
  presenceOf(thread: Thread): Presence | undefined
  commands: CommandWatch
}

/**
 * One session over time. It outlives its logs, so that a log which comes back raises nothing twice.
 * Its methods take and give times on Beckon's clock. Inside, all is on the log's clock.
 */
export class WatchedSession {
  readonly episodes: Episodes
  /** When it last had a log. */
  judgedAt = 0
  /** When its verdict may change with no new event or presence. */
  dueAt = 0
  readonly #clock: LogClock
  readonly #checkout = new CheckoutTracker()
  #remembered: Remembered
  #owner?: OwnerHistory
  /** The last event at the time that the agent reported a request, for as long as nothing else is known. */
  #askingAfter?: number
  #main?: WeakRef<Thread>
  /** When an earlier owner was found gone. */
  #takenUpAfter = 0
  #crowdedOut?: string
  #lastEventAt = 0
  /** Its log was read anew after it had got this far, so anything earlier is a repeat. */
  #repeatsUpTo = 0

  constructor(
    readonly key: string,
    private readonly deps: JudgeDeps,
  ) {
    this.#remembered = deps.memory.recall(key, deps.time.now())
    this.episodes = new Episodes(key, this.#remembered.troubles)
    this.#clock = new LogClock(deps.time)
  }

  get owner(): Owner {
    return this.#owner?.owner ?? 'unknown'
  }

  /** The agent is at work or asking, so its owner's word can change the verdict at any moment. */
  get isUnderWay(): boolean {
    const { verdict } = this.episodes
    return verdict !== undefined && verdict.state !== 'idle' && !isSettledBySeeing(verdict.reason)
  }

  /** Such an alarm keeps its session from expiring. */
  get hasUnseenAlarm(): boolean {
    const { episode } = this.episodes
    const isUnseen = episode?.fresh === true && !this.#isMarked('seen') && !this.#isMarked('dismissed')
    return isUnseen && episode.id !== this.#crowdedOut
  }

  /** Lets its present alarm expire, seen or not. */
  crowdOut(): void {
    this.#crowdedOut = this.episodes.episode?.id
  }

  /** Call this only with presence that was read after the family's logs were first known. */
  observe(family: Family, realNow: number): void {
    if (!this.deps.knowsOwners) return
    const now = this.#logTime(family, realNow)
    const last = lastEventAt(family.session)
    const kinds = [...family.logOf.keys()].map((thread) => this.deps.presenceOf(thread)?.activity?.kind)
    if (kinds.some(Boolean)) {
      this.#askingAfter = kinds.includes('approval') || kinds.includes('question') ? last : undefined
    }
    const presence = this.deps.presenceOf(family.session.main)
    if (presence?.owner !== 'alive' && !this.#owner?.wasSeenAlive) this.#recallEnd(last)
    if (presence?.owner === 'alive' && this.#owner?.wasSeenAlive)
      this.#takenUpAfter = this.#owner.goneAt ?? this.#takenUpAfter
    const firstWatchedAt = this.deps.firstWatchedAt() - this.#clock.behindBy
    this.#owner = observeOwner(this.#owner, presence, family.session, now, firstWatchedAt)
    // The agent's word on what was pending is lost with the agent.
    if (this.#owner.owner === 'gone' && this.#askingAfter === last) this.#owner.deliberateExit = true
  }

  judge(family: Family, now: number): Judgement {
    return judge(family.session, {
      now: this.#logTime(family, now),
      sleeps: this.#clock.sleeps,
      record: this.#owner ?? UNKNOWN_OWNER,
      ownerSince: Math.max(this.deps.presenceOf(family.session.main)?.startedAt ?? 0, this.#takenUpAfter),
      hasUnseenAlarm: this.hasUnseenAlarm,
      activityOf: (thread) => this.deps.presenceOf(thread)?.activity,
      // The times of processes cannot be compared with those of a log whose clock is off.
      processesOf: (thread) =>
        this.#clock.behindBy === 0 ? this.deps.commands.evidenceFor(thread, family.session.main) : undefined,
      isIllegible: (thread) => family.logOf.get(thread)?.reader.isIllegible ?? false,
      checkCall: this.deps.check.resultFor,
    })
  }

  accept({ verdict, validUntil }: Judgement, family: Family, now: number): Step {
    const { main } = family.session
    if (this.#main?.deref() !== main) {
      this.#main = new WeakRef(main)
      this.#repeatsUpTo = Math.max(this.#repeatsUpTo, this.#lastEventAt)
    }
    this.#lastEventAt = lastEventAt(family.session)
    this.judgedAt = now
    const { behindBy, lastArrivalDated } = this.#clock
    const watchedSince = Math.min((this.deps.watchedSince() ?? Infinity) - behindBy, lastArrivalDated)
    const isHistory = verdict.enteredAt < watchedSince || this.#lastEventAt < this.#repeatsUpTo
    this.#noteEnd(verdict)
    const step = this.episodes.update(verdict, now - behindBy, isHistory)
    this.dueAt = Math.min(validUntil, this.episodes.releaseAt) + behindBy
    this.#remember(now)
    return step
  }

  view(family: Family, verdict: Verdict, now: number): SessionView {
    const { key, id, session, logOf } = family
    const { episode } = this.episodes
    const { agent } = this.deps
    const predatesWatch = episode?.fresh === false && this.deps.watchedSince() !== undefined
    const { owner } = this
    const { behindBy } = this.#clock
    const surroundings = {
      key,
      agent: agent.id,
      agentName: agent.name,
      id,
      seen: predatesWatch || this.#isMarked('seen'),
      dismissed: this.#isMarked('dismissed'),
      owner,
      pid: owner === 'alive' ? this.deps.presenceOf(session.main)?.pid : undefined,
      files: Array.from(new Set(logOf.values()), ({ file }) => file),
      band: bandOf(session, now - behindBy),
    }
    const checkout = this.deps.isLocal ? this.#checkout.checkoutOf(session.main, now) : undefined
    const view = viewSession(session, verdict, episode, surroundings, checkout)
    for (const time of ['since', 'startedAt', 'lastEventAt'] as const) view[time] += behindBy
    return view
  }

  #logTime({ session, logOf }: Family, now: number): number {
    if (!this.deps.knowsOwners) return now
    if (this.judgedAt === 0) this.#clock.noteFirstSight(lastEventAt(session), now, this.#remembered.behindBy)
    let latest: Arrival | undefined
    for (const { arrival } of logOf.values())
      if (arrival && arrival.order > (latest?.order ?? 0)) latest = arrival
    this.#clock.noteArrival(latest)
    this.#clock.noteReport(this.deps.presenceOf(session.main)?.activity?.since ?? 0, now)
    return now - this.#clock.behindBy
  }

  #remember(now: number): void {
    const { troubles } = this.episodes
    const behindBy = Math.max(0, this.#clock.behindBy)
    const hasClockMoved = Math.abs(behindBy - this.#remembered.behindBy) >= LAG_WORTH_KEEPING
    const isSame = !hasClockMoved && troubles === this.#remembered.troubles
    if (isSame || this.deps.watchedSince() === undefined) return
    this.#remembered = { behindBy: behindBy >= LAG_WORTH_KEEPING ? behindBy : 0, troubles }
    this.deps.memory.note(this.key, this.#remembered, now)
  }

  #isMarked(kind: 'seen' | 'dismissed'): boolean {
    return this.deps.marks.timeOf(kind, this.episodes.episode?.id) !== undefined
  }

  /** Many an agent leaves no trace of its end, so a later pass or run knows only what this one has noted. */
  #noteEnd({ reason }: Verdict): void {
    const { owner, wasSeenAlive, goneAt = 0 } = this.#owner ?? UNKNOWN_OWNER
    if (owner !== 'gone' || !wasSeenAlive) return
    this.deps.marks.add(reason === 'died' ? 'died' : 'exited', [this.#endMark(this.#lastEventAt)], goneAt)
  }

  #recallEnd(last: number): void {
    const diedAt = this.deps.marks.timeOf('died', this.#endMark(last))
    const goneAt = diedAt ?? this.deps.marks.timeOf('exited', this.#endMark(last))
    if (goneAt === undefined) return
    this.#owner = {
      owner: 'gone',
      wasSeenAlive: true,
      goneAt,
      goneAfter: last,
      deliberateExit: diedAt === undefined,
    }
  }

  #endMark(last: number): string {
    return `${this.key}@${last}`
  }
}
