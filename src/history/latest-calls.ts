import type { ToolCall } from '../engine/events/events.ts'
import { fold } from '../engine/state/fold.ts'
import {
  createThread,
  isMidTurn,
  isOpen,
  lastAt,
  type Thread,
  type TrackedCall,
} from '../engine/state/thread.ts'
import { LogReader, nearEnd } from '../sessions/log-reader.ts'
import type { FoundLog } from '../sessions/session-finder.ts'

const END_BYTES = 512 * 1024

export interface LatestCalls {
  /** `isRunning`: it has no result yet, and awaits no approval. */
  calls: { call: ToolCall; isRunning: boolean }[]
  lastActivityAt: number
  /** Its turn is open, and it does more than wait for its sub-agents. */
  isAtWork: boolean
}

function isRunning(tracked: TrackedCall, thread: Thread): boolean {
  const mayBeAnswered = [...thread.approvals.values()].some(
    (asked) => asked.callId === tracked.call.id && asked.mayBeAnswered,
  )
  return isOpen(tracked, thread) && (tracked.approval !== 'pending' || mayBeAnswered)
}

/** The calls near the end of a log, at a cost that does not depend on its size. */
export async function latestCalls({ root, file }: FoundLog): Promise<LatestCalls> {
  const thread = createThread()
  const threads = new Map<string | undefined, Thread>([[undefined, thread]])
  const seen = new Map<TrackedCall, Thread>()
  const reader = new LogReader({
    agent: root.agent,
    file,
    shellTools: [],
    from: nearEnd(END_BYTES),
    onEvent(event) {
      // Some sub-agents write into their parent's log.
      const own = threads.get(event.subagentId) ?? createThread()
      threads.set(event.subagentId, own)
      const tracked = fold(own, event)
      if (tracked) seen.set(tracked, own)
    },
  })
  await reader.readToEnd()
  const calls = Array.from(seen, ([tracked, own]) => ({
    call: tracked.call,
    isRunning: isRunning(tracked, own),
  }))
  const open = [...thread.openCalls.values()]
  const onlyWaits = open.length > 0 && open.every(({ call }) => call.role === 'delegate')
  const lastActivityAt = [...threads.values()].reduce((latest, own) => Math.max(latest, lastAt(own)), 0)
  return { calls, lastActivityAt, isAtWork: isMidTurn(thread) && !onlyWaits }
}
