import { resultKey } from '../../engine/state/sameness.ts'
import type { AgentHook } from '../../hook/agent-hook.ts'
import type { ReportedState } from '../../store/hook-reports.ts'
import type { Row } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'

/** Undefined for a question or a plan, which the log shows. */
function promptOf({ type, command, serverName, toolName }: Row): ReportedState | undefined {
  switch (type) {
    case 'exec':
      return { kind: 'asked', tools: ['run_shell_command'], subjectKey: resultKey(asText(command) ?? '') }
    case 'edit':
      return { kind: 'asked', tools: ['write_file', 'replace'] }
    case 'mcp':
      return { kind: 'asked', tools: [`mcp_${serverName}_${toolName}`.replace(/[^\w.:-]/g, '_')] }
    case 'info':
      return { kind: 'asked' }
    default:
      return undefined
  }
}

function stateOf({
  hook_event_name: event,
  notification_type: type,
  details,
}: Row): ReportedState | undefined {
  if (event === 'AfterAgent') return { kind: 'idle' }
  return event === 'Notification' && type === 'ToolPermission' ? promptOf(asRow(details)) : undefined
}

export const hook: AgentHook = {
  recognises: ({ transcript_path: log }) => /[\\/]chats[\\/]session-[^\\/]+\.jsonl?$/.test(asText(log) ?? ''),
  read(payload) {
    const state = stateOf(payload)
    return state && { kind: 'state-reported', sessionId: asText(payload.session_id) ?? '', state }
  },
}
