import { existsSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import type { Problem } from '../../engine/view/snapshot.ts'
import { createLockWatch } from '../../os/locks.ts'
import { createProcessWatch, systemProcesses } from '../../os/processes.ts'
import type { KnownLog, PresenceOptions, PresenceReport, PresenceSource } from '../agent.ts'
import { LOCK_NAME, SessionOwner } from './presence-owner.ts'
import { findDshProcesses, realFolder } from './presence-processes.ts'

/**
 * Newer DSH holds a lock on each session that it has loaded. Older DSH, and any on Windows, leaves only
 * the process list to go by, in which one process serves many sessions.
 */
export function openDshPresence({ root, sources }: PresenceOptions): PresenceSource {
  const database = join(root.path, 'sessions', '.segments', 'sessions.sqlite')
  const readOwners = root.local && sources === 'all' ? watchOwners(root.path) : undefined
  return {
    async read(logs, now) {
      const problems: Problem[] = existsSync(database)
        ? [{ code: 'database-store', agent: 'dsh', path: database }]
        : []
      return { sessions: new Map(), ...(await readOwners?.(logs, now)), problems }
    },
  }
}

function watchOwners(home: string): (logs: readonly KnownLog[], now: number) => Promise<PresenceReport> {
  const table = systemProcesses()
  const processes = createProcessWatch(table)
  const locks = createLockWatch()
  let ownersByFile = new Map<string, SessionOwner>()

  /** The folder names of this home's sessions whose lock is held. */
  async function loadedSessions(now: number): Promise<string[]> {
    const folder = realFolder(join(home, 'sessions'))
    if (!folder) return []
    const held = (await locks.heldFiles(now)).filter((file) => basename(file) === LOCK_NAME)
    return held.filter((file) => file.startsWith(folder + sep)).map((file) => basename(dirname(file)))
  }

  async function followLocks(owners: SessionOwner[], loaded: string[], now: number) {
    const isLoaded = ({ presence, lockFile }: SessionOwner) =>
      presence.owner === 'unknown' && loaded.includes(basename(dirname(lockFile)))
    const followed = owners.filter((owner) => owner.holdsLock || owner.isSearchDue(now) || isLoaded(owner))
    for (const owner of followed) if (!owner.holdsLock) locks.recheck(owner.lockFile)
    const found = await locks.check(
      followed.map(({ lockFile }) => lockFile),
      now,
    )
    for (const owner of followed) {
      const lock = found.get(owner.lockFile)
      if (lock?.state === 'held') owner.lockedBy(lock.pid)
      else if (owner.holdsLock) {
        const [holder] = await processes.check(owner.processes, now)
        if (lock?.state === 'free' || holder === 'gone') owner.left({ deliberately: holder === 'alive' })
      } else if (lock?.state === 'free' && existsSync(owner.lockFile)) {
        // Whichever DSH runs here, it has not loaded this session.
        owner.searched([], now)
      }
    }
  }

  async function followProcesses(owners: SessionOwner[], now: number) {
    const lockless = owners.filter(({ holdsLock }) => !holdsLock)
    const watched = [...new Set(lockless.flatMap((owner) => owner.processes))]
    const liveness = await processes.check(watched, now)
    const gone = new Set(watched.filter((_, index) => liveness[index] === 'gone'))
    // A death is searched too: a DSH that started later may have taken the session over.
    const toSearch = lockless.filter(
      (owner) => owner.isSearchDue(now) || owner.processes.some((id) => gone.has(id)),
    )
    if (toSearch.length === 0) return
    const running = await findDshProcesses(table, home)
    for (const owner of toSearch) owner.searched(running, now)
  }

  return async (logs, now) => {
    // A sub-agent runs in its parent's process.
    const tracked = logs
      .filter(({ parentId }) => parentId === undefined)
      .map((log) => ({
        log,
        owner: ownersByFile.get(log.file) ?? new SessionOwner(log.file, log.lastEventAt),
      }))
    ownersByFile = new Map(tracked.map(({ log, owner }) => [log.file, owner]))
    for (const { log, owner } of tracked) owner.noteLastEvent(log.lastEventAt)

    const owners = [...ownersByFile.values()]
    const loaded = await loadedSessions(now)
    await followLocks(owners, loaded, now)
    await followProcesses(owners, now)
    return { sessions: new Map(tracked.map(({ log, owner }) => [log.id, owner.presence])), loaded }
  }
}
