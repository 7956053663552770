import type { AgentEvent, EventOf, ToolCall } from '../../engine/events/events.ts'
import { plainText } from '../../engine/state/sameness.ts'

export const runsOnly = ({ commands }: ToolCall, command: unknown): boolean =>
  commands?.length === 1 && commands[0]?.text === command

/**
 * For a hook that is told what a command printed, but not how the log will record it: a command that
 * prints what it printed last time has the result that it had then. Any other result is read one call later.
 */
export function repeatedResult(command: unknown, output: string | undefined, events: readonly AgentEvent[]) {
  const runs = events.flatMap((event) =>
    event.kind === 'call' && runsOnly(event.call, command) ? event.call.id : [],
  )
  const last = events.findLast(
    (event): event is EventOf<'result'> => event.kind === 'result' && runs.includes(event.callId),
  )
  const printed = plainText(output ?? '')
  return last && printed && printed === plainText(last.text) ? last : undefined
}
