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

interface ThreadRecord {
  presence: Presence
  /** When it last had a lock file, or was on the server. */
  at: number
  hadLockFile?: boolean
  /** The last process seen to hold its lock. */
  holder?: number
  lastStatus?: { activity: Activity | undefined; at: number }
}

export interface OwnerClues {
  now: number
  logs: readonly KnownLog[]
  withLockFile: readonly string[]
  served: ReadonlyMap<string, ServedThread>
}

/** Tells from each thread's lock, and from the server, whether anything still runs it. */
export class Owners {
  private readonly records = new Map<string, ThreadRecord>()
  private server: ProcessId | undefined
  private checkedAt = 0

  constructor(
    private readonly home: Home,
    private readonly locks: LockWatch,
    private readonly processes: ProcessWatch,
  ) {}

  async read(clues: OwnerClues): Promise<Map<string, Presence>> {
    const { now, logs, withLockFile, served } = clues
    const locks = await this.checkLocks(clues)
    const withLog = new Set(logs.map(({ id }) => id))
    for (const id of new Set([...withLockFile, ...served.keys(), ...this.records.keys()])) {
      const record = this.records.get(id) ?? { presence: UNKNOWN, at: now }
      const lock = locks.get(this.home.lockFile(id))
      const thread = served.get(id)
      if (lock || thread) record.at = now
      if (lock) record.hadLockFile = true
      if (lock?.state === 'held') this.noteHolder(record, lock.pid)
      if (lock?.state === 'held' || thread) record.presence = this.alive(record, thread, now)
      else if (record.presence.owner !== 'gone') record.presence = await this.unheld(id, record, lock, now)
      if (withLog.has(id) || now - record.at < KEPT_WITHOUT_LOG_MS) this.records.set(id, record)
      else this.records.delete(id)
    }
    return new Map(Array.from(this.records, ([id, { presence }]) => [id, presence]))
  }

  private checkLocks({ now, logs, withLockFile }: OwnerClues): Promise<Map<string, Lock>> {
    for (const { id, lastEventAt } of logs) {
      const hasGrownUnowned =
        lastEventAt >= this.checkedAt && this.records.get(id)?.presence.owner !== 'alive'
      if (hasGrownUnowned) this.locks.recheck(this.home.lockFile(id))
    }
    this.checkedAt = now
    const files = withLockFile.map((id) => this.home.lockFile(id))
    return this.locks.check(files, now)
  }

  private noteHolder(record: ThreadRecord, pid: number): void {
    if (record.holder !== pid) this.server = this.home.server()
    record.holder = pid
  }

  private alive(record: ThreadRecord, thread: ServedThread | undefined, now: number): Presence {
    if (thread) {
      record.lastStatus = { activity: thread.activity, at: now }
      return { owner: 'alive', activity: thread.activity, workerPid: record.holder }
    }
    // The server's ancestry leads to whichever terminal happened to start it.
    return { owner: 'alive', [record.holder === this.server?.pid ? 'workerPid' : 'pid']: record.holder }
  }

  private async unheld(
    id: string,
    record: ThreadRecord,
    lock: Lock | undefined,
    now: number,
  ): Promise<Presence> {
    // Where locks cannot be seen, as on Windows, only a thread that was on the server is known to die with it.
    if (!record.hadLockFile || (lock?.state === 'unknown' && !record.lastStatus)) return UNKNOWN
    // Codex removes the file when it lets a thread go, which a killed process cannot do.
    if (!lock || !existsSync(this.home.lockFile(id))) return { owner: 'gone', deliberateExit: true }
    // A holder that was never seen may be out of sight, in a virtual machine. A dead server's pid is evidence.
    const needsEvidence = record.holder === undefined || lock.state === 'unknown'
    if (needsEvidence && !(await this.isServerDead(now))) return UNKNOWN
    const { lastStatus } = record
    return {
      owner: 'gone',
      activity: lastStatus && now - lastStatus.at < DYING_MS ? lastStatus.activity : undefined,
    }
  }

  private async isServerDead(now: number): Promise<boolean> {
    const server = this.home.server()
    return server !== undefined && (await this.processes.check([server], now))[0] === 'gone'
  }
}
