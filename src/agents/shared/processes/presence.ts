import { BackgroundTask } from '../../../util/background-task.ts'
import type { PresenceOptions, PresenceSource } from '../../agent.ts'
import type { AgentProgram } from './find.ts'
import { type LocalProcesses, openProcesses } from './local.ts'
import { SessionOwner } from './session-owner.ts'

/** For an agent that also locks its sessions: settles the owners that it can, and returns any loaded logs that it knows of. */
export type FollowLocks = (
  owners: SessionOwner[],
  processes: LocalProcesses,
  now: number,
) => Promise<string[] | undefined>

/**
 * Presence for an agent that records no pid. A session is alive while a process that may have written
 * its log runs, and gone once the last of them has left. If none was ever seen, its owner is unknown.
 */
export function processPresence(
  options: PresenceOptions,
  program: AgentProgram,
  followLocks?: FollowLocks,
): PresenceSource {
  const processes = openProcesses(options)
  if (!processes) return { read: async () => ({ sessions: new Map() }) }
  const search = new BackgroundTask(options.wake)
  let owners = new Map<string, SessionOwner>()

  const followProcesses = async (now: number) => {
    const lockless = [...owners.values()].filter(({ holdsLock }) => !holdsLock)
    const watched = [...new Set(lockless.flatMap((owner) => owner.processes))]
    const liveness = await processes.check(watched, now)
    const gone = new Set(watched.filter((_, index) => liveness[index] === 'gone'))
    // A death is searched too: a process that started later may have taken the session over.
    const due = lockless.filter(
      (owner) => owner.isSearchDue(now) || owner.processes.some((id) => gone.has(id)),
    )
    if (due.length === 0) return
    await search.run(async () => {
      const running = await processes.find(program)
      for (const owner of due.filter(({ holdsLock }) => !holdsLock)) {
        const candidates = running?.filter((process) => program.mayRun?.(process, owner.log) ?? true)
        owner.searched(candidates, now)
      }
    })
  }

  return {
    async read(logs, now) {
      const known = owners
      owners = new Map()
      // A sub-agent runs in its parent's process.
      for (const log of logs.filter(({ parentId }) => parentId === undefined)) {
        const key = `${log.id} ${log.file}`
        const owner = known.get(key) ?? new SessionOwner(log)
        owner.follow(log)
        owners.set(key, owner)
      }
      const loaded = await followLocks?.([...owners.values()], processes, now)
      await followProcesses(now)
      const sessions = new Map(Array.from(owners.values(), ({ log, presence }) => [log.id, presence]))
      return { sessions, loaded, problems: processes.problems() }
    },
  }
}
