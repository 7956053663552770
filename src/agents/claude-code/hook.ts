import { join } from 'node:path'
import type { AgentHook, FinishedCall, HookContext, HookEvent } from '../../hook/agent-hook.ts'
import type { Row } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import { repeatedResult } from '../shared/repeated-result.ts'
import { toolCall } from './calls.ts'
import { readModelMoment } from './hook-protocol.ts'
import { readResult } from './results.ts'

/** A success comes as the tool's own record, which does not tell what text the log will have. */
function resultOf(payload: Row, { events }: HookContext): FinishedCall['result'] {
  const { hook_event_name: event, error, is_interrupt: interrupted } = payload
  if (event === 'PostToolUseFailure')
    return readResult({ is_error: true, content: error }, { toolUseResult: { interrupted } })
  const { stdout, stderr } = asRow(payload.tool_response)
  return repeatedResult(
    asRow(payload.tool_input).command,
    [asText(stdout), asText(stderr)].join('\n'),
    events,
  )
}

function logOf(payload: Row): string | undefined {
  const transcript = asText(payload.transcript_path)
  const subagent = asText(payload.agent_id)
  if (!transcript || !subagent) return transcript
  return join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subagent}.jsonl`)
}

function finishedCall(payload: Row, context: HookContext): FinishedCall {
  const id = asText(payload.tool_use_id) ?? ''
  const call = toolCall(id, asText(payload.tool_name) ?? '', payload.tool_input, context)
  return { id, call, result: resultOf(payload, context) }
}

function read(payload: Row): HookEvent | undefined {
  const sessionId = asText(payload.session_id) ?? ''
  const tool = asText(payload.tool_name)
  const input = asRow(payload.tool_input)
  if (payload.hook_event_name === 'PermissionRequest' && tool)
    return { kind: 'approval-asked', request: { sessionId, tool, input, cwd: asText(payload.cwd) } }
  const moment = readModelMoment(payload, { logOf, finishedCall })
  return moment && { ...moment, answer: { sessionId, tool, input } }
}

export const hook: AgentHook = {
  // Other agents copy the payload's fields, but keep their logs elsewhere.
  recognises(payload) {
    const [folder, , name] = (asText(payload.transcript_path) ?? '').split(/[\\/]/).slice(-3)
    return folder === 'projects' && name === `${asText(payload.session_id)}.jsonl`
  },
  read,
}
