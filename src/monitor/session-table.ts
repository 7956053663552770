import { dotState, mostPressingFirst } from '../engine/notify/dot.ts'
import { hasBegun } from '../engine/state/thread.ts'
import type { Change, SessionView, Snapshot } from '../engine/view/snapshot.ts'
import { type Family, groupFamilies } from './families.ts'
import type { FollowedLog } from './followed-log.ts'
import { RECENT, type RootState } from './root-state.ts'
import { type JudgeDeps, WatchedSession } from './watched-session.ts'

/** On a machine that nobody looks at, unseen alarms would otherwise keep their sessions for ever. */
const UNSEEN_ALARMS_KEPT = 50

/** Every session under the watched roots, with its latest verdict. */
export class SessionTable {
  needsRegrouping = true
  #families = new Map<string, Family>()
  #familyOfLog = new Map<FollowedLog, Family>()
  readonly #sessions = new Map<string, WatchedSession>()

  constructor(private readonly deps: JudgeDeps) {}

  familyOf(log: FollowedLog): Family | undefined {
    return this.#familyOfLog.get(log)
  }

  sessionOf(family: Family | undefined): WatchedSession | undefined {
    return family && this.#sessions.get(family.key)
  }

  /** When the next verdict may change by time alone. */
  get dueAt(): number {
    let earliest = Infinity
    for (const key of this.#families.keys())
      earliest = Math.min(earliest, this.#sessions.get(key)?.dueAt ?? Infinity)
    return earliest
  }

  /** Judges the sessions under the roots whose presence has just been read, and any other that is due. */
  async judgeAll(
    states: readonly RootState[],
    refreshed: ReadonlySet<RootState>,
    now: number,
  ): Promise<Change[]> {
    if (this.needsRegrouping) this.#regroup(states, now)
    const changes: Change[] = []
    for (const family of this.#families.values()) {
      const known = this.#sessions.get(family.key)
      if (!hasBegun(family.session)) {
        if (known) known.dueAt = Infinity
        continue
      }
      if (!refreshed.has(family.state) && now < (known?.dueAt ?? Infinity)) continue
      const session = known ?? new WatchedSession(family.key, this.deps)
      this.#sessions.set(family.key, session)
      session.observe(family, now)
      const change = await this.judge(family, session, now)
      if (change) changes.push(change)
    }
    return changes
  }

  async judge(family: Family, session: WatchedSession, now: number): Promise<Change | undefined> {
    let judgement = session.judge(family, now)
    if (this.deps.check.isMissingParser) {
      await this.deps.check.load()
      judgement = session.judge(family, now)
    }
    const { changed, notify } = session.accept(judgement, family, now)
    return changed ? { at: now, notify, session: session.view(family, judgement.verdict, now) } : undefined
  }

  summary(now: number): Pick<Snapshot, 'at' | 'state' | 'sessions'> {
    const views: SessionView[] = []
    for (const family of this.#families.values()) {
      const session = this.#sessions.get(family.key)
      const verdict = session?.episodes.verdict
      if (verdict && hasBegun(family.session)) views.push(session.view(family, verdict, now))
    }
    return { at: now, state: dotState(views), sessions: mostPressingFirst(views) }
  }

  #regroup(states: readonly RootState[], now: number): void {
    const { families, hasTwins } = groupFamilies(states)
    this.needsRegrouping = hasTwins
    this.#families = families
    this.#familyOfLog = new Map()
    for (const family of families.values())
      for (const log of family.logOf.values()) this.#familyOfLog.set(log, family)
    for (const [key, { judgedAt }] of this.#sessions) {
      if (!families.has(key) && now - judgedAt > RECENT) this.#sessions.delete(key)
    }
    const sinceOf = ({ episodes }: WatchedSession) => episodes.verdict?.since ?? 0
    const unseen = [...this.#sessions.values()].filter(({ hasUnseenAlarm }) => hasUnseenAlarm)
    for (const session of unseen.sort((a, b) => sinceOf(b) - sinceOf(a)).slice(UNSEEN_ALARMS_KEPT))
      session.crowdOut()
  }
}
