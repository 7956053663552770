import { hasBegun, lastAt, type Session, type Thread } from '../engine/state/thread.ts'
import { sessionKey } from '../engine/view/snapshot.ts'
import type { FollowedLog } from './followed-log.ts'
import type { RootState } from './root-state.ts'

/** A session with the logs that it was folded from. */
export interface Family {
  key: string
  id: string
  state: RootState
  session: Session
  /** The main agent's comes first. */
  logOf: Map<Thread, FollowedLog>
}

/** The top of a chain of parents. Undefined where one is unknown, or the chain is a circle. */
export function findAncestor<Member>(
  member: Member,
  parentIdOf: (member: Member) => string | undefined,
  find: (id: string, child: Member) => Member | undefined,
): Member | undefined {
  const visited = new Set<Member>()
  for (let current: Member | undefined = member; current && !visited.has(current); ) {
    visited.add(current)
    const parentId = parentIdOf(current)
    if (parentId === undefined) return current
    current = find(parentId, current)
  }
  return undefined
}

/** Of two logs of one session, such as a copy in a second root, the one that has got further counts. */
function isFurther(log: FollowedLog, other: FollowedLog | undefined): boolean {
  return !other || lastAt(log.threads.own) > lastAt(other.threads.own)
}

function familiesUnder(state: RootState): Family[] {
  const byId = new Map<string, FollowedLog>()
  for (const log of state.logs.values()) {
    const { id } = log.threads.own.facts
    if (id !== undefined && isFurther(log, byId.get(id))) byId.set(id, log)
  }
  const logsByTop = new Map<FollowedLog, FollowedLog[]>()
  for (const log of byId.values()) {
    const top = findAncestor(
      log,
      ({ threads }) => threads.own.facts.parentId,
      (id) => byId.get(id),
    )
    if (!top) continue
    const members = logsByTop.get(top) ?? [top]
    if (log !== top) members.push(log)
    logsByTop.set(top, members)
  }
  return Array.from(logsByTop, ([{ threads }, logs]) => {
    const logOf = new Map(logs.flatMap((log) => log.threads.all.map((thread) => [thread, log] as const)))
    const id = threads.own.facts.id ?? ''
    const session = { main: threads.own, subagents: [...logOf.keys()].slice(1) }
    return { key: sessionKey(state.root.agent.id, id), id, state, session, logOf }
  })
}

/** Joins sub-agents to their sessions. `hasTwins`: a session has two logs, and either may get ahead. */
export function groupFamilies(states: readonly RootState[]): {
  families: Map<string, Family>
  hasTwins: boolean
} {
  const families = new Map<string, Family>()
  for (const family of states.flatMap(familiesUnder)) {
    const twin = families.get(family.key)
    const isAhead =
      !twin || !hasBegun(twin.session) || lastAt(family.session.main) > lastAt(twin.session.main)
    if (isAhead) families.set(family.key, family)
  }
  const keys = states.flatMap(({ root, logs }) =>
    [...logs.values()].flatMap(({ threads: { own } }) =>
      own.facts.id ? sessionKey(root.agent.id, own.facts.id) : [],
    ),
  )
  return { families, hasTwins: new Set(keys).size < keys.length }
}
