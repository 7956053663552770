import type { AgentEvent, ToolCall } from '../../engine/events/events.ts'
import { plainText } from '../../engine/state/sameness.ts'
import type { FinishedCall, HookDialect } from '../../hook/dialect.ts'
import type { Row } from '../agent.ts'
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

export const codexHook: HookDialect = {
  agentId: 'codex',
  recognises: (payload) => 'turn_id' in payload || ROLLOUT.test(asText(payload.transcript_path) ?? ''),
  loadDecoder: async (options) => new (await import('./rollout/decoder.ts')).RolloutDecoder(options),

  logOf(payload) {
    const rollout = asText(payload.transcript_path)
    // A sub-agent must not be told of its parent's loop.
    return rollout?.includes(asText(payload.agent_id) ?? '') ? rollout : undefined
  },

  finishedCall(payload, { events }) {
    const calls = callsIn(events)
    // A command within a script has an id of its own, and the log has only the script's.
    const call =
      calls.find(({ id }) => id === payload.tool_use_id) ??
      calls.slice(-1).find((last) => runsOnly(last, payload))
    return { id: call?.id ?? '', result: call && repeatedFailure(payload, events) }
  },
}
