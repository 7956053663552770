import { existsSync } from 'node:fs'
import type { Activity, Presence } from '../../../engine/events/presence.ts'
import type { Lock, LockWatch } from '../../../os/locks.ts'
import type { ProcessId, ProcessWatch } from '../../../os/processes.ts'
import type { KnownLog } from '../../agent.ts'
import type { Home } from './home.ts'
import type { ServedThread } from './server-threads.ts'

/** A dying server's socket closes a moment before its locks are seen to be free. */
const DYING_MS = 5000
/** A short run can be over before its log has been read. */
const KEPT_WITHOUT_LOG_MS = 60_000
const UNKNOWN: Presence = { owner: 'unknown' }

interface Sighting {
  presence: Presence
  /** When it last had a lock file, or was on the server. */
  at: number
  hadLockFile?: boolean
  /** The last process seen to hold its lock. */
  holder?: number
  lastWord?: { activity: Activity | undefined; at: number }
}

export interface Look {
  now: number
  logs: readonly KnownLog[]
  withLockFile: readonly string[]
  served: ReadonlyMap<string, ServedThread>
}

/** Tells from each thread's lock, and from the server, whether anything still runs it. */
export class Owners {
  private readonly sightings = new Map<string, Sighting>()
  private server: ProcessId | undefined
  private lookedAt = 0

  constructor(
    private readonly home: Home,
    private readonly locks: LockWatch,
    private readonly processes: ProcessWatch,
  ) {}

  async read(look: Look): Promise<Map<string, Presence>> {
    const { now, logs, withLockFile, served } = look
    const locks = await this.checkLocks(look)
    const withLog = new Set(logs.map(({ id }) => id))
    for (const id of new Set([...withLockFile, ...served.keys(), ...this.sightings.keys()])) {
      const sighting = this.sightings.get(id) ?? { presence: UNKNOWN, at: now }
      const lock = locks.get(this.home.lockFile(id))
      const thread = served.get(id)
      if (lock || thread) sighting.at = now
      if (lock) sighting.hadLockFile = true
      if (lock?.state === 'held') await this.noteHolder(sighting, lock.pid)
      if (lock?.state === 'held' || thread) sighting.presence = this.alive(sighting, thread, now)
      else if (sighting.presence.owner !== 'gone')
        sighting.presence = await this.unheld(id, sighting, lock, now)
      if (withLog.has(id) || now - sighting.at < KEPT_WITHOUT_LOG_MS) this.sightings.set(id, sighting)
      else this.sightings.delete(id)
    }
    return new Map(Array.from(this.sightings, ([id, { presence }]) => [id, presence]))
  }

  private checkLocks({ now, logs, withLockFile }: Look): Promise<Map<string, Lock>> {
    for (const { id, lastEventAt } of logs) {
      const isUnexplained = lastEventAt >= this.lookedAt && this.sightings.get(id)?.presence.owner !== 'alive'
      if (isUnexplained) this.locks.recheck(this.home.lockFile(id))
    }
    this.lookedAt = now
    const files = withLockFile.map((id) => this.home.lockFile(id))
    return this.locks.check(files, now)
  }

  private async noteHolder(sighting: Sighting, pid: number): Promise<void> {
    if (sighting.holder !== pid) this.server = await this.home.server()
    sighting.holder = pid
  }

  private alive(sighting: Sighting, thread: ServedThread | undefined, now: number): Presence {
    if (thread) {
      sighting.lastWord = { activity: thread.activity, at: now }
      return { owner: 'alive', activity: thread.activity }
    }
    // The server's ancestry leads to whichever terminal happened to start it.
    return { owner: 'alive', pid: sighting.holder === this.server?.pid ? undefined : sighting.holder }
  }

  private async unheld(
    id: string,
    sighting: Sighting,
    lock: Lock | undefined,
    now: number,
  ): Promise<Presence> {
    if (lock?.state === 'unknown' || !sighting.hadLockFile) return UNKNOWN
    // Codex removes the file when it lets a thread go, which a killed process cannot do.
    if (!lock || !existsSync(this.home.lockFile(id))) return { owner: 'gone', deliberateExit: true }
    // A holder that was never seen may be out of sight, in a virtual machine. A dead server's pid is evidence.
    if (sighting.holder === undefined && !(await this.isServerDead(now))) return UNKNOWN
    const { lastWord } = sighting
    return {
      owner: 'gone',
      activity: lastWord && now - lastWord.at < DYING_MS ? lastWord.activity : undefined,
    }
  }

  private async isServerDead(now: number): Promise<boolean> {
    const server = await this.home.server()
    return server !== undefined && (await this.processes.check([server], now))[0] === 'gone'
  }
}
