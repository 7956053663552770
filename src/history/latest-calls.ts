import type { ToolCall } from '../engine/events/events.ts'
import { fold } from '../engine/state/fold.ts'
import { createThread, isMidTurn, isOpen, lastAt, type TrackedCall } from '../engine/state/thread.ts'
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

/** The calls near the end of a log, at a cost that does not depend on its size. */
export async function latestCalls({ root, file }: FoundLog): Promise<LatestCalls> {
  const thread = createThread()
  const seen = new Set<TrackedCall>()
  const reader = new LogReader({
    agent: root.agent,
    file,
    shellTools: [],
    from: nearEnd(END_BYTES),
    onEvent(event) {
      const tracked = fold(thread, event)
      if (tracked) seen.add(tracked)
    },
  })
  await reader.readToEnd()
  const mayBeAnswered = ({ call }: TrackedCall) =>
    [...thread.approvals.values()].some((asked) => asked.callId === call.id && asked.mayBeAnswered)
  const isRunning = (tracked: TrackedCall) =>
    isOpen(tracked, thread) && (tracked.approval !== 'pending' || mayBeAnswered(tracked))
  const calls = Array.from(seen, (tracked) => ({ call: tracked.call, isRunning: isRunning(tracked) }))
  const open = [...thread.openCalls.values()]
  const onlyWaits = open.length > 0 && open.every(({ call }) => call.role === 'delegate')
  return { calls, lastActivityAt: lastAt(thread), isAtWork: isMidTurn(thread) && !onlyWaits }
}
