import { hasBegun, isMidTurn } from '../engine/state/thread.ts'
import { HOUR } from '../engine/time.ts'
import type { Change, Problem, SessionView } from '../engine/view/snapshot.ts'
import { messageOf } from '../util/errors.ts'
import { type Family, groupFamilies } from './families.ts'
import type { FollowedLog } from './followed-log.ts'
import { type JudgeDeps, WatchedSession } from './watched-session.ts'

/** A verdict expires after half of this. For the rest, the session is still listed among the earlier ones. */
export const RECENT = 24 * HOUR

/** Every session under one root, with its latest verdict. */
export class SessionTable {
  needsRegrouping = true
  #families: Family[] = []
  #orphans: FollowedLog[] = []
  #familyOfLog = new Map<FollowedLog, Family>()
  readonly #sessions = new Map<string, WatchedSession>()
  /** By key, the sessions that could not be judged. */
  readonly #failures = new Map<string, Problem>()

  constructor(private readonly deps: JudgeDeps) {}

  familyOf(log: FollowedLog): Family | undefined {
    return this.#familyOfLog.get(log)
  }

  sessionOf(family: Family | undefined): WatchedSession | undefined {
    return family && this.#sessions.get(family.key)
  }

  /** When the next verdict may change by time alone. */
  get dueAt(): number {
    return this.#families.reduce(
      (earliest, family) => Math.min(earliest, this.sessionOf(family)?.dueAt ?? Infinity),
      Infinity,
    )
  }

  /** No session is at work or asking. */
  get isAtRest(): boolean {
    return !this.#families.some((family) => this.sessionOf(family)?.isUnderWay)
  }

  /** Sub-agents that may be asking for something, and whose session has no log that is followed. */
  get waitingOrphans(): FollowedLog[] {
    return this.#orphans.filter(({ threads: { own } }) => isMidTurn(own) && own.openCalls.size > 0)
  }

  /** Resolves to whether there is new evidence from processes. */
  checkCommands(now: number): Promise<boolean> {
    return this.deps.commands.check(
      this.#families.map(({ session }) => session),
      now,
    )
  }

  /** Judges every session if presence has just been read, and otherwise those that are due. */
  async judgeAll(isPresenceFresh: boolean, now: number): Promise<Change[]> {
    const changes: Change[] = []
    for (const family of this.#families) {
      const known = this.sessionOf(family)
      if (!hasBegun(family.session)) {
        if (known) known.dueAt = Infinity
        continue
      }
      if (!isPresenceFresh && now < (known?.dueAt ?? Infinity)) continue
      const session = known ?? new WatchedSession(family.key, this.deps)
      this.#sessions.set(family.key, session)
      session.observe(family, now)
      changes.push(...(await this.judge(family, session, now)))
    }
    return changes
  }

  /** Gives its change, if it has one. */
  async judge(family: Family, session: WatchedSession, now: number): Promise<Change[]> {
    try {
      let judgement = session.judge(family, now)
      if (this.deps.check.isMissingParser) {
        await this.deps.check.load()
        judgement = session.judge(family, now)
      }
      const { changed, notify } = session.accept(judgement, family, now)
      this.#failures.delete(family.key)
      return changed ? [{ at: now, notify, session: session.view(family, judgement.verdict, now) }] : []
    } catch (error) {
      return this.#fail(family, error)
    }
  }

  views(now: number): SessionView[] {
    return this.#families.flatMap((family) => {
      const session = this.sessionOf(family)
      const verdict = session?.episodes.verdict
      try {
        return verdict && hasBegun(family.session) ? session.view(family, verdict, now) : []
      } catch (error) {
        return this.#fail(family, error)
      }
    })
  }

  #fail({ key, logOf, session }: Family, error: unknown): [] {
    const path = logOf.get(session.main)?.file
    this.#failures.set(key, { code: 'internal', agent: this.deps.agent.id, path, detail: messageOf(error) })
    return []
  }

  problems(): Problem[] {
    return [
      ...this.deps.check.problems,
      ...this.#families.flatMap(({ key }) => this.#failures.get(key) ?? []),
      ...this.waitingOrphans.map(
        ({ file }): Problem => ({ code: 'orphan', agent: this.deps.agent.id, path: file }),
      ),
    ]
  }

  regroupIfNeeded(logs: Iterable<FollowedLog>, now: number): void {
    if (!this.needsRegrouping) return
    const { families, orphans, hasCopies } = groupFamilies(this.deps.agent.id, logs)
    this.needsRegrouping = hasCopies
    this.#families = families
    this.#orphans = orphans
    this.#familyOfLog = new Map(
      families.flatMap((family) => Array.from(family.logOf.values(), (log) => [log, family])),
    )
    const keys = new Set(families.map(({ key }) => key))
    for (const [key, { judgedAt }] of this.#sessions) {
      if (!keys.has(key) && now - judgedAt > RECENT) this.#sessions.delete(key)
    }
    this.deps.unseenAlarms.consider(this.#sessions.values())
  }
}
