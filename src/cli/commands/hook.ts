import { writeSync } from 'node:fs'
import { asRow, asText } from '../../agents/shared/fields.ts'
import { dialectOf } from '../../hook/dialects.ts'
import type { HookCall } from '../../hook/lines.ts'
import { readPayload } from '../../hook/payload.ts'
import { loadHookSettings } from '../../store/hook-settings.ts'
import { beckonPaths } from '../../store/paths.ts'

const STDOUT = 1

async function handOverPendingCall({ payload, dataFolder }: HookCall): Promise<undefined> {
  const { writePendingRequest } = await import('../../store/hook-payloads.ts')
  const sessionId = asText(payload.session_id)
  const tool = asText(payload.tool_name)
  if (!sessionId || !tool) return
  const request = { sessionId, tool, input: asRow(payload.tool_input), cwd: asText(payload.cwd) }
  writePendingRequest(dataFolder, { ...request, at: Math.round(performance.timeOrigin) })
}

/** The line for the model, if there is one. Each part loads its code only when it is on. */
async function answer(hook: HookCall): Promise<string | undefined> {
  const { pendingCommand, liveAlerts, turnSummary } = hook.settings.hooks
  switch (hook.payload.hook_event_name) {
    case 'PermissionRequest':
      return pendingCommand && hook.dialect.withholdsPendingCalls ? handOverPendingCall(hook) : undefined
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return liveAlerts ? (await import('../../hook/lines.ts')).liveAlert(hook) : undefined
    case 'UserPromptSubmit':
      return turnSummary ? (await import('../../hook/lines.ts')).turnSummary(hook) : undefined
    default:
      return undefined
  }
}

/** May reject. The entry point keeps that from the agent. */
export async function run(agentId: string | undefined): Promise<void> {
  const payload = await readPayload(process.stdin)
  const dialect = dialectOf(payload, agentId)
  if (!dialect) return
  const paths = beckonPaths()
  const settings = await loadHookSettings(paths)
  const additionalContext = await answer({ payload, dialect, settings, dataFolder: paths.data })
  if (!additionalContext) return
  const hookSpecificOutput = { hookEventName: payload.hook_event_name, additionalContext }
  writeSync(STDOUT, `${JSON.stringify({ hookSpecificOutput })}\n`)
}
