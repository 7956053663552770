import type { CallFinished, FinishedCall, HookContext, PromptSubmitted } from '../../hook/agent-hook.ts'
import type { Row } from '../agent.ts'

interface PayloadReaders {
  logOf(payload: Row): string | undefined
  finishedCall(payload: Row, context: HookContext): FinishedCall
}

/** Claude Code's event names and output. Agents that copy its hooks use this with their own readers. */
export function readModelMoment(
  payload: Row,
  { logOf, finishedCall }: PayloadReaders,
): CallFinished | PromptSubmitted | undefined {
  const { hook_event_name: hookEventName } = payload
  const log = logOf(payload)
  if (!log) return undefined
  const output = (additionalContext: string) => ({ hookSpecificOutput: { hookEventName, additionalContext } })
  if (hookEventName === 'UserPromptSubmit') return { kind: 'prompt-submitted', log, output }
  if (hookEventName !== 'PostToolUse' && hookEventName !== 'PostToolUseFailure') return undefined
  return { kind: 'call-finished', log, output, describeCall: (context) => finishedCall(payload, context) }
}
