import { existsSync } from 'node:fs'
import type { AgentRoot, PresenceOptions } from '../agents/agent.ts'
import { lastAt } from '../engine/state/thread.ts'
import { MINUTE, SECOND } from '../engine/time.ts'
import type { Problem, WatchedFolder } from '../engine/view/snapshot.ts'
import { createPace } from '../util/pace.ts'
import type { Watched } from './file-watcher.ts'
import type { FollowedLog, LogContext } from './followed-log.ts'
import { LogFinder } from './log-finder.ts'
import { RECENT, RootState } from './root-state.ts'
import type { SessionTable } from './session-table.ts'
import { Sweep } from './sweep.ts'

/** A log stays live this long after its last event, whatever its verdict. */
const LIVE_FOR = 30 * MINUTE
const QUIET_LOGS = { turns: 5, least: 5, most: 100 }
/** While no session works, an owner that leaves raises no alarm, and all else that matters wakes a watcher. */
const PRESENCE_AT_REST = 5 * SECOND
const MAX_WATCHED_LOGS = 100
const BUSY_FOR = SECOND

/** Keeps one root's state current: finds its logs, reads them as they grow, and lets the old ones go. */
export class RootWatch {
  readonly state: RootState
  /** When a log was last found to have changed. */
  grewAt = 0
  /** No session is at work or asking. */
  #isAtRest = false
  /** Polled every second, and watched. */
  #live: FollowedLog[] = []
  /** Recent but at rest, and polled every few seconds. */
  readonly #quiet = new Sweep<FollowedLog>(QUIET_LOGS)
  readonly #unread = new Set<FollowedLog>()
  /** When a log was last seen to change, for one whose own times say nothing. */
  readonly #changedAt = new WeakMap<FollowedLog, number>()
  readonly #finder: LogFinder
  readonly #pace = createPace()
  #loaded = new Set<string>()
  #hasCrawled = false
  #presenceReadAt = -Infinity
  #watchedFolders: string[] = []

  constructor(
    root: AgentRoot,
    readonly watchedSince: number,
    context: LogContext,
    options: Omit<PresenceOptions, 'root'>,
  ) {
    this.state = new RootState(root, context, options)
    this.#finder = new LogFinder(root, {
      found: (file) => this.#unread.add(this.state.follow(file)),
      lost: (file) => this.#drop(file),
    })
  }

  /** Looks for new logs, and takes the next turn among the quiet ones. */
  async search(sweepShare: number, now: number): Promise<void> {
    const liveFiles = this.#live.map(({ file }) => file)
    if (this.#hasCrawled) await this.#finder.poll(liveFiles, sweepShare, now)
    else await this.#finder.crawl(now)
    this.#hasCrawled = true
    for (const log of this.#quiet.nextTurn()) if (log.hasChanged()) this.#unread.add(log)
  }

  /** Reads logs, then presence. `isRoutine`: nothing suggests a change, so presence may be left as it is. */
  async read(now: number, isRoutine: boolean): Promise<'logs' | 'presence' | 'nothing'> {
    const hadChanged = await this.#readLogs(now)
    const canRest = isRoutine && this.#isAtRest && this.#watchedFolders.length > 0 && !hadChanged
    if (canRest && Math.abs(now - this.#presenceReadAt) < PRESENCE_AT_REST) return 'nothing'
    this.#presenceReadAt = now
    const before = this.state.report.sessions
    await this.state.readPresence(now)
    const { sessions, loaded = [] } = this.state.report
    const newlyLoaded = loaded.filter((part) => !this.#loaded.has(part))
    this.#loaded = new Set(loaded)
    if (newlyLoaded.length > 0) await this.#finder.recall(newlyLoaded)
    // An owner's last rows may have landed between the two reads, and they tell an exit from a death.
    const hasOwnerLeft = [...sessions].some(
      ([id, { owner }]) => owner === 'gone' && before.get(id)?.owner !== 'gone',
    )
    if (this.#unread.size === 0 && !hasOwnerLeft) return hadChanged ? 'logs' : 'presence'
    await this.#readLogs(now)
    await this.state.readPresence(now)
    return 'logs'
  }

  async readLog(log: FollowedLog, now: number): Promise<void> {
    await log.read(this.#pace)
    this.#changedAt.set(log, now)
    this.grewAt = now
    this.#isAtRest = false
    if (log.isMissing) await this.#finder.recheck(log.file)
  }

  /** Sorts the logs into live, quiet and old, by their sessions' verdicts. */
  tidy(sessionTable: SessionTable, now: number): void {
    this.#live = []
    this.#isAtRest = true
    for (const log of this.state.logs.values()) {
      const family = sessionTable.familyOf(log)
      const session = sessionTable.sessionOf(family)
      const { own } = log.threads
      const quietFor = now - (own.last ? lastAt(own) : (this.#changedAt.get(log) ?? now))
      const isHeld =
        session !== undefined && (session.owner === 'alive' || session.episodes.verdict?.state !== 'idle')
      if (session?.isUnderWay) this.#isAtRest = false
      const isMain = family?.session.main === own
      if (quietFor < LIVE_FOR || (isHeld && (isMain || !own.turn?.end))) {
        this.#live.push(log)
        this.#quiet.members.delete(log)
      } else if (isHeld || now - (this.#changedAt.get(log) ?? now) < LIVE_FOR || quietFor < RECENT) {
        this.#quiet.members.add(log)
      } else {
        this.#finder.release(log.file)
        this.#drop(log.file)
      }
    }
  }

  /** A root from another machine is often a mount, where a watch hears nothing. */
  toWatch(now: number): Watched[] {
    if (!this.state.root.local) return []
    this.#watchedFolders = (this.state.presence.watchFolders ?? []).filter(existsSync)
    const readable = this.#live.filter((log) => !log.isIllegible)
    if (readable.length > MAX_WATCHED_LOGS)
      readable.sort((a, b) => lastAt(b.threads.own) - lastAt(a.threads.own))
    return [
      ...readable.slice(0, MAX_WATCHED_LOGS).map((log): Watched => {
        const isBusy =
          now - (this.#changedAt.get(log) ?? 0) < BUSY_FOR && now - lastAt(log.threads.own) < BUSY_FOR
        return { path: log.file, kind: isBusy ? 'busy-log' : 'log', identity: log.threads }
      }),
      ...this.#watchedFolders.map((path): Watched => ({ path, kind: 'folder' })),
    ]
  }

  problems(): Problem[] {
    return [...this.#finder.problems(), ...this.state.problems()]
  }

  describe(): WatchedFolder {
    return this.state.describe(this.#finder.logCount)
  }

  async #readLogs(now: number): Promise<boolean> {
    for (const log of this.#live) if (this.state.logs.has(log.file) && log.hasChanged()) this.#unread.add(log)
    const hasChanges = this.#unread.size > 0
    for (const log of this.#unread) {
      this.#unread.delete(log)
      await this.readLog(log, now)
      await this.#pace()
    }
    return hasChanges
  }

  #drop(file: string): void {
    const log = this.state.logs.get(file)
    if (!log) return
    this.#quiet.members.delete(log)
    this.#unread.delete(log)
    this.state.drop(file)
  }
}
