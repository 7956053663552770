import type { ProcessId } from '../../../os/processes.ts'
import type { KnownLog } from '../../agent.ts'
import type { FollowLocks } from './presence.ts'

/**
 * For an agent that writes its pid into a file beside a session's log. A kill leaves that file behind, so a
 * session may name several processes. One that names none is left to the search of the process list.
 */
export const followPidFiles =
  (namedBy: (log: KnownLog) => ProcessId[]): FollowLocks =>
  async (owners, processes, now) => {
    const claims = owners.map((owner) => ({ owner, named: namedBy(owner.log) }))
    const asked = claims.flatMap(({ owner, named }) => [
      ...named,
      ...(owner.holdsLock ? owner.processes : []),
    ])
    const answers = await processes.check(asked, now)
    const is = (liveness: string) => (id: ProcessId) => answers[asked.indexOf(id)] === liveness
    for (const { owner, named } of claims) {
      const holder = named.find(is('alive'))
      if (holder) owner.lockedBy(holder.pid)
      else if (named.some(is('unknown'))) continue
      // A process that has removed its file has left the session on purpose.
      else if (owner.holdsLock) owner.left(now, named.length === 0 && owner.processes.some(is('alive')))
      else if (named.length > 0 && owner.presence.owner === 'unknown') owner.left(now)
    }
    return undefined
  }
