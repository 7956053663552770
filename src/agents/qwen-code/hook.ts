import { resultKey } from '../../engine/state/sameness.ts'
import type { AgentHook } from '../../hook/agent-hook.ts'
import type { ReportedState } from '../../store/hook-reports.ts'
import type { Row } from '../agent.ts'
import { asText } from '../shared/fields.ts'
import { describeCall } from './calls.ts'

function promptOf({ tool_name: name, tool_input: args }: Row): ReportedState {
  const { tool, commands, subject } = describeCall({ name, args }, { shellTools: [] })
  return { kind: 'asked', tools: [tool], subjectKey: commands && resultKey(subject), reportsAnswer: true }
}

function stateOf(payload: Row): ReportedState | undefined {
  if (payload.hook_event_name === 'PermissionRequest') return promptOf(payload)
  // This runs after the approval, as the call starts.
  if (payload.hook_event_name === 'PreToolUse') return { kind: 'busy' }
  return payload.notification_type === 'idle_prompt' ? { kind: 'idle' } : undefined
}

export const hook: AgentHook = {
  recognises: ({ transcript_path: log }) =>
    /[\\/]projects[\\/][^\\/]+[\\/]chats[\\/][^\\/]+\.jsonl$/.test(asText(log) ?? ''),
  read(payload) {
    const state = stateOf(payload)
    return state && { kind: 'state-reported', sessionId: asText(payload.session_id) ?? '', state }
  },
}
