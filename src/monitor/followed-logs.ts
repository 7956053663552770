import type { AgentRoot, KnownLog } from '../agents/agent.ts'
import { lastAt } from '../engine/state/thread.ts'
import { MINUTE, SECOND } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import type { PollOptions, SessionFormat, SessionStore } from '../sessions/store.ts'
import { createPace } from '../util/pace.ts'
import { Sweep } from '../util/sweep.ts'
import type { Watched } from './file-watcher.ts'
import { FollowedLog, type LogContext } from './followed-log.ts'
import { RECENT, type SessionTable } from './session-table.ts'

/** A log stays live this long after its last event, whatever its verdict. */
const LIVE_FOR = 30 * MINUTE
const QUIET_LOGS = { turns: 5, least: 5, most: 100 }
/** A poll that comes later than this takes several turns. */
const QUIET_TURN = 1.6 * SECOND
const MAX_WATCHED_LOGS = 100
const BUSY_FOR = SECOND

/** The recent logs under one root: it finds them, reads them as they grow, and lets the old ones go. */
export class FollowedLogs {
  readonly byFile = new Map<string, FollowedLog>()
  readonly store: SessionStore
  /** When a log was last found to have changed. */
  grewAt = 0
  /** Checked at every poll, and watched. */
  #live: FollowedLog[] = []
  /** Recent but at rest, and checked every few polls. */
  readonly #quiet = new Sweep<FollowedLog>(QUIET_LOGS)
  readonly #unread = new Set<FollowedLog>()
  /** When a log was last seen to change, for one whose own times say nothing. */
  readonly #changedAt = new WeakMap<FollowedLog, number>()
  /** When a read last found more in a log. Its first read says nothing of how busy it is. */
  readonly #grewAt = new WeakMap<FollowedLog, number>()
  readonly #context: LogContext
  readonly #pace = createPace()
  #recalled = new Set<string>()
  #lookedAt?: number

  constructor(root: AgentRoot, format: SessionFormat, context: LogContext, onChange: () => void) {
    this.#context = context
    this.store = format.openStore(root, {
      found: (file) => this.#follow(file),
      lost: (file) => this.#drop(file),
      changed: onChange,
    })
  }

  get hasUnread(): boolean {
    return this.#unread.size > 0
  }

  /** Any change to a live log, and any new session, wakes a watcher. */
  get isWatched(): boolean {
    return this.store.isWatched && this.#live.length <= MAX_WATCHED_LOGS
  }

  known(): KnownLog[] {
    return [...this.byFile.values()].flatMap(({ id, parentId, file, threads }) =>
      id === undefined
        ? []
        : { id, parentId, file, cwd: threads.own.facts.cwd, lastEventAt: lastAt(threads.own) },
    )
  }

  /** Looks for new logs, and checks the next few quiet ones. */
  async search(options: Pick<PollOptions, 'now' | 'historyShare' | 'mayWatch'>): Promise<void> {
    // File times are on the machine's clock, whichever clock the verdicts are on.
    const recentSince = Math.min(options.now, Date.now()) - RECENT
    await this.store.poll({ ...options, recentSince, liveFiles: this.#live.map(({ file }) => file) })
    this.#checkQuiet(options.now)
  }

  /** Much cheaper than a poll. Call it only while they are watched. */
  needPoll(now: number): boolean {
    this.#checkQuiet(now)
    if (this.hasUnread || this.#live.some(({ reader }) => reader.hasChanged())) return true
    if (this.store.needsPoll?.(now)) return true
    this.#lookedAt = now
    return false
  }

  /** Follows these sessions however old their logs are. An id that the last call named too is not looked for again. */
  async recall(ids: readonly string[]): Promise<void> {
    const added = ids.filter((id) => !this.#recalled.has(id))
    this.#recalled = new Set(ids)
    if (added.length > 0) await this.store.recall(added)
  }

  /** Tells whether any log had changed. */
  async readChanged(now: number): Promise<boolean> {
    for (const log of this.#live)
      if (this.byFile.has(log.file) && log.reader.hasChanged()) this.#unread.add(log)
    const hasChanges = this.hasUnread
    for (const log of this.#unread) {
      await this.read(log, now)
      await this.#pace()
    }
    this.#lookedAt = now
    return hasChanges
  }

  async read(log: FollowedLog, now: number): Promise<void> {
    this.#unread.delete(log)
    const { offset } = log.reader
    await log.read(this.#lookedAt, now, this.#pace)
    if (this.#changedAt.has(log) && log.reader.offset !== offset) this.#grewAt.set(log, now)
    this.#changedAt.set(log, now)
    this.grewAt = now
    if (log.reader.isMissing) await this.store.recheck(log.file)
  }

  /** Sorts the logs into live, quiet and old, by their sessions' verdicts. */
  tidy(table: SessionTable, now: number): void {
    this.#live = []
    for (const log of this.byFile.values()) {
      const family = table.familyOf(log)
      const session = table.sessionOf(family)
      const { own } = log.threads
      const unchangedFor = now - (this.#changedAt.get(log) ?? now)
      const quietFor = own.last ? now - lastAt(own) : unchangedFor
      const isHeld =
        session !== undefined && (session.owner === 'alive' || session.episodes.verdict?.state !== 'idle')
      if (quietFor < LIVE_FOR || (isHeld && (family?.session.main === own || !own.turn?.end))) {
        this.#live.push(log)
        this.#quiet.members.delete(log)
      } else if (isHeld || unchangedFor < LIVE_FOR || quietFor < RECENT) {
        this.#quiet.members.add(log)
      } else {
        this.store.release(log.file)
        this.#drop(log.file)
      }
    }
  }

  toWatch(now: number): Watched[] {
    const readable = this.#live.filter(({ reader }) => !reader.isIllegible)
    readable.sort((a, b) => lastAt(b.threads.own) - lastAt(a.threads.own))
    return readable.slice(0, MAX_WATCHED_LOGS).flatMap((log) => {
      const isBusy = now - (this.#grewAt.get(log) ?? 0) < BUSY_FOR
      return log.reader.watchPaths.map(
        (path): Watched => ({ path, kind: isBusy ? 'busy-log' : 'log', identity: log.threads }),
      )
    })
  }

  problems(): Problem[] {
    return [...this.store.problems(), ...[...this.byFile.values()].flatMap(({ reader }) => reader.problems())]
  }

  #checkQuiet(now: number): void {
    for (const log of this.#quiet.catchUp(now, QUIET_TURN)) if (log.reader.hasChanged()) this.#unread.add(log)
  }

  #follow(file: string): void {
    const log = this.byFile.get(file) ?? new FollowedLog(file, this.#context)
    this.byFile.set(file, log)
    this.#unread.add(log)
  }

  #drop(file: string): void {
    const log = this.byFile.get(file)
    if (!log) return
    this.#quiet.members.delete(log)
    this.#unread.delete(log)
    this.byFile.delete(file)
    this.#context.onRegroup()
  }
}
