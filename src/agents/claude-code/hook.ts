import { join } from 'node:path'
import type { FinishedCall, HookDialect } from '../../hook/dialect.ts'
import type { Row } from '../agent.ts'
import { asText } from '../shared/fields.ts'
import { toolCall } from './calls.ts'
import { readResult } from './results.ts'

/** A success comes as the tool's own record, which does not tell what text the log will have. */
function resultOf({ hook_event_name: event, error, is_interrupt: interrupted }: Row): FinishedCall['result'] {
  if (event !== 'PostToolUseFailure') return undefined
  return readResult({ is_error: true, content: error }, { toolUseResult: { interrupted } })
}

export const claudeCodeHook: HookDialect = {
  agentId: 'claude-code',
  // The others copy its payloads, so it is what remains once they are ruled out.
  recognises: () => true,
  withholdsPendingCalls: true,
  loadDecoder: async (options) => new (await import('./decoder.ts')).TranscriptDecoder(options),

  logOf(payload) {
    const transcript = asText(payload.transcript_path)
    const subagent = asText(payload.agent_id)
    if (!transcript || !subagent) return transcript
    return join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subagent}.jsonl`)
  },

  finishedCall(payload, { shellTools }) {
    const id = asText(payload.tool_use_id) ?? ''
    const call = toolCall(id, asText(payload.tool_name) ?? '', payload.tool_input, { shellTools })
    return { id, call, result: resultOf(payload) }
  },
}
