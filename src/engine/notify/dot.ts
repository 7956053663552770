import { isAlarm, type Reason, type SessionView, type State } from '../view/snapshot.ts'

/** Alarms about something that is over: once seen, there is nothing more to act on. */
const SETTLED_BY_SEEING: ReadonlySet<Reason> = new Set(['handed-back', 'turn-failed', 'died'])

export const isSettledBySeeing = (reason: Reason): boolean => SETTLED_BY_SEEING.has(reason)

export function needsUser(session: SessionView): boolean {
  return isAlarm(session.state) && !session.dismissed && !(session.seen && isSettledBySeeing(session.reason))
}

const URGENCY = {
  dangerous: 0,
  waiting: 1,
  erroring: 2,
  stuck: 3,
  handedBack: 4,
  running: 5,
  settled: 6,
  idle: 7,
}

function urgency(session: SessionView): number {
  if (isAlarm(session.state) && !needsUser(session)) return URGENCY.settled
  return session.reason === 'handed-back' ? URGENCY.handedBack : URGENCY[session.state]
}

/** The state as people are told it. A finished turn is `waiting` in the JSON, but nothing is blocked by it. */
export type ShownState = State | 'done'

export const shownState = <Own extends State>({
  state,
  reason,
}: {
  state: Own
  reason: Reason
}): Own | 'done' => (reason === 'handed-back' ? 'done' : state)

export function mostPressingFirst(sessions: readonly SessionView[]): SessionView[] {
  return sessions.toSorted((a, b) => urgency(a) - urgency(b) || b.since - a.since)
}

/** The session whose state the dot shows, if any. */
export const dotSession = (sessions: readonly SessionView[]): SessionView | undefined =>
  mostPressingFirst(sessions).find((session) => urgency(session) < URGENCY.settled)

export const dotState = (sessions: readonly SessionView[]): State => dotSession(sessions)?.state ?? 'idle'
