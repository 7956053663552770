import type { AgentEvent, ToolCall } from '../../engine/events/events.ts'
import { plainText } from '../../engine/state/sameness.ts'
import type { AgentHook, FinishedCall, HookContext } from '../../hook/agent-hook.ts'
import type { Row } from '../agent.ts'
import { readModelMoment } from '../claude-code/hook-protocol.ts'
import { asRow, asText } from '../shared/fields.ts'

const ROLLOUT = /(?:^|[\\/])rollout-[^\\/]+$/

const callsIn = (events: readonly AgentEvent[]): ToolCall[] =>
  events.flatMap((event) => (event.kind === 'call' ? event.call : []))

const runsOnly = ({ commands }: ToolCall, { tool_input: input }: Row): boolean =>
  commands?.length === 1 && commands[0]?.text === asRow(input).command

/** The payload has no exit code. A command that prints what it printed when it last failed has failed again. */
function repeatedFailure(payload: Row, events: readonly AgentEvent[]): FinishedCall['result'] {
  const runs = new Set(callsIn(events).flatMap((call) => (runsOnly(call, payload) ? call.id : [])))
  const last = events.findLast((event) => event.kind === 'result' && runs.has(event.callId))
  if (last?.kind !== 'result' || last.outcome !== 'failed') return undefined
  const output = plainText(asText(payload.tool_response) ?? '')
  return output && output === plainText(last.text) ? { outcome: 'failed', text: last.text } : undefined
}

function logOf(payload: Row): string | undefined {
  const rollout = asText(payload.transcript_path)
  // A sub-agent must not be told of its parent's loop.
  return rollout?.includes(asText(payload.agent_id) ?? '') ? rollout : undefined
}

function finishedCall(payload: Row, { events }: HookContext): FinishedCall {
  const calls = callsIn(events)
  // A command within a script has an id of its own, and the log has only the script's.
  const call =
    calls.find(({ id }) => id === payload.tool_use_id) ??
    calls.slice(-1).find((last) => runsOnly(last, payload))
  return { id: call?.id ?? '', result: call && repeatedFailure(payload, events) }
}

export const hook: AgentHook = {
  recognises: (payload) => ROLLOUT.test(asText(payload.transcript_path) ?? ''),
  read: (payload) => readModelMoment(payload, { logOf, finishedCall }),
}
