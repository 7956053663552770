import { existsSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { createLockWatch, type LockWatch } from '../../../os/locks.ts'
import type { PresenceOptions, PresenceSource } from '../../agent.ts'
import { realFolder } from '../../shared/processes/find.ts'
import { type FollowLocks, processPresence } from '../../shared/processes/presence.ts'
import type { SessionOwner } from '../../shared/processes/session-owner.ts'
import { dshProgram } from './command.ts'

const LOCK_NAME = 'session.lock'

const lockFileOf = ({ log }: SessionOwner) => join(dirname(log.file), LOCK_NAME)

/**
 * Newer DSH holds a lock on each session that it has loaded. Older DSH, and any on Windows, leaves only
 * the process list to go by, in which one process serves many sessions.
 */
export function openDshPresence(options: PresenceOptions): PresenceSource {
  const folder = join(options.root.path, 'sessions')
  const database = join(folder, '.segments', 'sessions.sqlite')
  const locks = createLockWatch()
  const owners = processPresence(options, dshProgram, followLocks(folder, locks))
  return {
    polledFile: locks.table,
    async read(logs, now) {
      const { problems = [], ...report } = await owners.read(logs, now)
      if (existsSync(database)) problems.push({ code: 'database-store', agent: 'dsh', path: database })
      return { ...report, problems }
    },
  }
}

function followLocks(folder: string, locks: LockWatch): FollowLocks {
  return async (owners, processes, now) => {
    const held = existsSync(folder) ? await locks.heldFiles(now) : []
    const loaded = held
      .filter((file) => basename(file) === LOCK_NAME && file.startsWith(realFolder(folder) + sep))
      .map((file) => basename(dirname(file)))
    const isLoaded = ({ presence, log }: SessionOwner) =>
      presence.owner === 'unknown' && loaded.includes(basename(dirname(log.file)))
    const followed = owners.filter((owner) => owner.holdsLock || owner.isSearchDue(now) || isLoaded(owner))
    for (const owner of followed) if (!owner.holdsLock) locks.recheck(lockFileOf(owner))
    const found = await locks.check(followed.map(lockFileOf), now)
    for (const owner of followed) {
      const lock = found.get(lockFileOf(owner))
      if (lock?.state === 'held') owner.lockedBy(lock.pid)
      else if (owner.holdsLock) {
        const [holder] = await processes.check(owner.processes, now)
        if (lock?.state === 'free' || holder === 'gone') owner.left(now, holder === 'alive')
      } else if (lock?.state === 'free' && existsSync(lockFileOf(owner))) {
        // Whichever DSH runs here, it has not loaded this session.
        owner.searched([], now)
      }
    }
    return loaded
  }
}
