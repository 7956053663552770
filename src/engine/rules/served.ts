/** Whether sub-agents are working for a thread, which then waits on them and is not in trouble itself. */
import { lastAt, type Session, type Thread } from '../state/thread.ts'
import type { JudgeContext } from './judge-work.ts'
import { worksFor } from './subagents.ts'

export function isServed(thread: Thread, { session, subagents }: JudgeContext): boolean {
  const { working, unseenLabel } = subagents
  return unseenLabel !== undefined || working.some((other) => worksFor(other.thread, thread, session))
}

export function lastHeardFrom(thread: Thread, session: Session): number {
  let latest = 0
  for (const other of session.subagents)
    if (worksFor(other, thread, session)) latest = Math.max(latest, lastAt(other))
  return latest
}
