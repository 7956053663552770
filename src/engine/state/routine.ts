import type { AgentEvent } from '../events/events.ts'
import { ASKING } from '../rules/requests.ts'
import { SECOND } from '../time.ts'
import type { Thread } from './thread.ts'

/** No rule that a routine event sets going can come to hold sooner than this. */
export const SHORTEST_LIMIT = 25 * SECOND

/**
 * Whether an event, just folded into a healthy thread, leaves it healthy for now. Most do, and
 * judging only after the others saves a replay a tenth of its time. When in doubt, say no.
 */
export function isRoutine(event: AgentEvent, thread: Thread): boolean {
  if (event.subagentId !== undefined || thread.turn?.end) return false
  switch (event.kind) {
    case 'facts':
      return event.facts.approvals === undefined && !event.facts.exited && !event.facts.exitedAt
    case 'request':
    case 'call-running':
    case 'heartbeat':
    case 'reasoning':
    case 'text':
      return true
    case 'call':
      if ((event.call.probablyPendingAfterMs ?? Infinity) < SHORTEST_LIMIT) return false
      return ASKING[event.call.role] === undefined && thread.approvals.size === 0
    case 'result':
      return event.outcome === 'ok' && thread.silence.elapsed === 0 && !thread.runs.repeats.some(Boolean)
    default:
      return false
  }
}
