import { isSettledBySeeing, needsUser } from '../notify/dot.ts'
import { isClosed } from './names.ts'
import { isAlarm, type SessionView } from './snapshot.ts'

/** In the order of the list. `stopped`: the user has seen its failure, and it still waits to be told to go on. */
const GROUPS = ['blocked', 'done', 'stopped', 'running', 'resting', 'earlier'] as const

export type Group = (typeof GROUPS)[number]

export function groupOf(session: SessionView): Group {
  const { state, reason, owner, dismissed } = session
  if (needsUser(session)) return reason === 'handed-back' ? 'done' : 'blocked'
  if (state === 'running') return 'running'
  if (isClosed(session) || owner === 'gone') return 'earlier'
  return isAlarm(state) && reason !== 'handed-back' && !dismissed ? 'stopped' : 'resting'
}

/** A result that has been neither on screen nor visited. */
export const isUnread = (session: SessionView): boolean =>
  needsUser(session) && isSettledBySeeing(session.reason)

export const inListOrder = (sessions: readonly SessionView[]): SessionView[] =>
  sessions.toSorted((a, b) => GROUPS.indexOf(groupOf(a)) - GROUPS.indexOf(groupOf(b)))
