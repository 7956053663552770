import { lastAt, type Session, type Thread } from '../engine/state/thread.ts'
import { sessionKey } from '../engine/view/snapshot.ts'
import { joinFamilies } from '../sessions/families.ts'
import type { FollowedLog } from './followed-log.ts'

/** A session with the logs that it was folded from. */
export interface Family {
  key: string
  id: string
  session: Session
  /** The main agent's comes first. */
  logOf: Map<Thread, FollowedLog>
}

export interface Grouping {
  families: Family[]
  /** The logs of sub-agents whose session has no log. */
  orphans: FollowedLog[]
  /** A session has two logs, and either may get ahead. */
  hasCopies: boolean
}

/** Of two logs of one session, the one that has got further counts. */
export function groupFamilies(agentId: string, logs: Iterable<FollowedLog>): Grouping {
  const named = [...logs].filter(({ id }) => id !== undefined)
  named.sort((a, b) => lastAt(a.threads.own) - lastAt(b.threads.own))
  const furthest = new Map(named.map((log) => [log.id, log]))
  const { families, strays } = joinFamilies([...furthest.values()])
  return {
    families: families.map((members) => {
      const [{ id = '', threads }] = members
      const logOf = new Map(members.flatMap((log) => log.threads.all.map((thread) => [thread, log] as const)))
      return {
        key: sessionKey(agentId, id),
        id,
        session: { main: threads.own, subagents: [...logOf.keys()].slice(1) },
        logOf,
      }
    }),
    orphans: strays,
    hasCopies: furthest.size < named.length,
  }
}
