import type { AgentEvent, ToolCall } from '../../engine/events/events.ts'
import type { AgentHook, FinishedCall, HookContext } from '../../hook/agent-hook.ts'
import type { Row } from '../agent.ts'
import { readModelMoment } from '../claude-code/hook-protocol.ts'
import { asRow, asText } from '../shared/fields.ts'
import { repeatedResult, runsOnly } from '../shared/repeated-result.ts'

const ROLLOUT = /(?:^|[\\/])rollout-[^\\/]+$/

const callsIn = (events: readonly AgentEvent[]): ToolCall[] =>
  events.flatMap((event) => (event.kind === 'call' ? event.call : []))

function logOf(payload: Row): string | undefined {
  const rollout = asText(payload.transcript_path)
  // A sub-agent must not be told of its parent's loop.
  return rollout?.includes(asText(payload.agent_id) ?? '') ? rollout : undefined
}

function finishedCall(payload: Row, { events }: HookContext): FinishedCall {
  const calls = callsIn(events)
  const { command } = asRow(payload.tool_input)
  // A command within a script has an id of its own, and the log has only the script's.
  const call =
    calls.find(({ id }) => id === payload.tool_use_id) ??
    calls.slice(-1).find((last) => runsOnly(last, command))
  return {
    id: call?.id ?? '',
    result: call && repeatedResult(command, asText(payload.tool_response), events),
  }
}

export const hook: AgentHook = {
  recognises: (payload) => ROLLOUT.test(asText(payload.transcript_path) ?? ''),
  read: (payload) => readModelMoment(payload, { logOf, finishedCall }),
}
