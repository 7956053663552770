import type { Agent } from '../agents/agent.ts'
import type { DestructiveCheck } from '../agents/shared/parsers.ts'
import type { Owner, Presence } from '../engine/events/presence.ts'
import { isSettledBySeeing } from '../engine/notify/dot.ts'
import { Episodes, type Step } from '../engine/notify/episodes.ts'
import { type Judgement, judge } from '../engine/rules/judge.ts'
import type { Verdict } from '../engine/rules/verdict.ts'
import { type OwnerHistory, observeOwner, UNKNOWN_OWNER } from '../engine/state/owner.ts'
import { lastEventAt, type Thread } from '../engine/state/thread.ts'
import type { Sleep } from '../engine/time.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { bandOf, viewSession } from '../engine/view/view.ts'
import type { Marks } from '../store/marks.ts'
import type { Family } from './families.ts'

export interface JudgeDeps {
  agent: Agent
  sleeps: readonly Sleep[]
  check: DestructiveCheck
  marks: Marks
  /** Whether owners are asked after. If not, every one is unknown. */
  knowsOwners: boolean
  /** Since when the root has been watched. Undefined for a single pass, to which nothing is news. */
  watchedSince(): number | undefined
  presenceOf(thread: Thread): Presence | undefined
}

/** One session over time. It outlives its logs, so that one which comes back raises nothing twice. */
export class WatchedSession {
  readonly episodes: Episodes
  /** When it last had a log. */
  judgedAt = 0
  /** When its verdict may change with no new event or presence. */
  dueAt = 0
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
    this.episodes = new Episodes(key)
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
  observe(family: Family, now: number): void {
    if (!this.deps.knowsOwners) return
    const last = lastEventAt(family.session)
    const kinds = [...family.logOf.keys()].map((thread) => this.deps.presenceOf(thread)?.activity?.kind)
    if (kinds.some(Boolean)) {
      this.#askingAfter = kinds.includes('approval') || kinds.includes('question') ? last : undefined
    }
    const presence = this.deps.presenceOf(family.session.main)
    const diedAt = this.deps.marks.timeOf('died', this.#deathMark(last))
    if (diedAt !== undefined && presence?.owner !== 'alive' && !this.#owner?.wasSeenAlive) {
      this.#owner = { owner: 'gone', wasSeenAlive: true, goneAt: diedAt, goneAfter: last }
    }
    if (presence?.owner === 'alive' && this.#owner?.wasSeenAlive)
      this.#takenUpAfter = this.#owner.goneAt ?? this.#takenUpAfter
    this.#owner = observeOwner(this.#owner, presence, family.session, now)
    // The agent's word on what was pending is lost with the agent.
    if (this.#owner.owner === 'gone' && this.#askingAfter === last) this.#owner.deliberateExit = true
  }

  judge(family: Family, now: number): Judgement {
    const { sleeps, check } = this.deps
    return judge(family.session, {
      now,
      sleeps,
      record: this.#owner ?? UNKNOWN_OWNER,
      ownerSince: Math.max(this.deps.presenceOf(family.session.main)?.startedAt ?? 0, this.#takenUpAfter),
      hasUnseenAlarm: this.hasUnseenAlarm,
      activityOf: (thread) => this.deps.presenceOf(thread)?.activity,
      isIllegible: (thread) => family.logOf.get(thread)?.reader.isIllegible ?? false,
      checkCall: check.resultFor,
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
    const watchedSince = this.deps.watchedSince() ?? Infinity
    const isHistory = verdict.enteredAt < watchedSince || this.#lastEventAt < this.#repeatsUpTo
    if (verdict.reason === 'died')
      this.deps.marks.add('died', [this.#deathMark(this.#lastEventAt)], verdict.since)
    const step = this.episodes.update(verdict, now, isHistory)
    this.dueAt = Math.min(validUntil, this.episodes.releaseAt)
    return step
  }

  view(family: Family, verdict: Verdict, now: number): SessionView {
    const { key, id, session, logOf } = family
    const { episode } = this.episodes
    const { agent } = this.deps
    const predatesWatch = episode?.fresh === false && this.deps.watchedSince() !== undefined
    const { owner } = this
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
      band: bandOf(session, now),
    }
    return viewSession(session, verdict, episode, surroundings)
  }

  #isMarked(kind: 'seen' | 'dismissed'): boolean {
    return this.deps.marks.timeOf(kind, this.episodes.episode?.id) !== undefined
  }

  #deathMark(last: number): string {
    return `${this.key}@${last}`
  }
}
