import { isActivity, type ToolCall } from '../engine/events/events.ts'
import type { FoundLog } from '../sessions/discovery.ts'
import { LogReader, nearEnd } from '../sessions/log-reader.ts'

const END_BYTES = 512 * 1024

export interface LatestCalls {
  /** `isRunning`: it has no result yet, and awaits no approval. */
  calls: { call: ToolCall; isRunning: boolean }[]
  lastActivityAt: number
}

/** The calls near the end of a log, at a cost that does not depend on its size. */
export async function latestCalls({ root, file }: FoundLog): Promise<LatestCalls> {
  const calls: ToolCall[] = []
  const open = new Set<string>()
  const callOfApproval = new Map<string, string | undefined>()
  let lastActivityAt = 0
  const reader = new LogReader({
    agent: root.agent,
    file,
    shellTools: [],
    skipTo: nearEnd(END_BYTES),
    onEvent(event) {
      if (isActivity(event)) lastActivityAt = event.at
      switch (event.kind) {
        case 'call':
          calls.push(event.call)
          return open.add(event.call.id)
        case 'result':
          return open.delete(event.callId)
        case 'approval-asked':
          return callOfApproval.set(event.id, event.callId)
        case 'approval-decided':
          return callOfApproval.delete(event.id)
        case 'turn-end':
        case 'resumed':
        case 'gap':
          callOfApproval.clear()
          return open.clear()
        default:
          return undefined
      }
    },
  })
  await reader.readToEnd()
  for (const callId of callOfApproval.values()) open.delete(callId ?? '')
  // Some providers number their calls anew in each reply, so only the last with an id can be the open one.
  const latest = calls.toReversed().map((call) => ({ call, isRunning: open.delete(call.id) }))
  return { calls: latest, lastActivityAt }
}
