// `event_msg` rows hold what the user saw. A legacy rollout has one type of row for each thing, and a
// paginated one wraps them in `item_completed`. Neither has both.

import type { Row } from '../../agent.ts'
import { asNumber, asRow, asText, contentText } from '../../shared/fields.ts'
import type { Thread } from './thread.ts'

/** Bookkeeping, or a repeat of what another row says. */
const SKIPPED_EVENTS: ReadonlySet<unknown> = new Set([
  'collab_agent_interaction_end',
  'collab_agent_spawn_end',
  'collab_close_end',
  'collab_resume_end',
  'collab_waiting_end',
  'context_compacted',
  'dynamic_tool_call_request',
  'exited_review_mode',
  'guardian_assessment',
  'image_generation_end',
  'thread_rolled_back',
  'thread_settings_applied',
  'undo_completed',
  'view_image_tool_call',
  'web_search_end',
])

const SKIPPED_ITEMS: ReadonlySet<unknown> = new Set([
  'CollabAgentToolCall',
  'ContextCompaction',
  'ExitedReviewMode',
  'Extension',
  'FunctionCallOutput',
  'ImageGeneration',
  'ImageView',
  'WebSearch',
])

const linesOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.flatMap((line) => asText(line) ?? []) : []

function reason({ turns, send }: Thread, text: string | undefined): void {
  if (!text) return
  turns.modelSpoke()
  send({ kind: 'reasoning', text })
}

function decodeItem(thread: Thread, item: Row, startedAt: number | undefined): boolean {
  const { turns, calls, subagents } = thread
  switch (item.type) {
    case 'UserMessage':
      turns.prompt(contentText(item.content))
      return true
    case 'EnteredReviewMode':
      turns.prompt(`/review ${asText(item.user_facing_hint) ?? ''}`.trim())
      return true
    case 'AgentMessage':
      turns.reply(contentText(item.content), item)
      return true
    case 'HookPrompt':
      turns.hookObjected('item')
      return true
    case 'Plan':
      turns.plan(asText(item.text) ?? '')
      return true
    case 'Reasoning':
      reason(thread, [...linesOf(item.summary_text), ...linesOf(item.raw_content)].join('\n'))
      return true
    case 'CommandExecution':
    case 'FileChange':
    case 'McpToolCall':
    case 'DynamicToolCall':
      calls.endStep(item, startedAt)
      return true
    case 'SubAgentActivity':
      subagents.activity(item)
      return true
    default:
      return SKIPPED_ITEMS.has(item.type)
  }
}

function decodeLegacyEvent(thread: Thread, payload: Row): boolean {
  const { turns, calls, subagents, send } = thread
  switch (payload.type) {
    case 'user_message':
      // Early releases also file the context that they inject here, under another kind.
      if ((payload.kind ?? 'plain') === 'plain') turns.prompt(asText(payload.message) ?? '')
      return true
    case 'entered_review_mode':
      return decodeItem(thread, { ...payload, type: 'EnteredReviewMode' }, undefined)
    case 'agent_message':
      turns.reply(asText(payload.message) ?? '', payload)
      return true
    case 'agent_reasoning':
    case 'agent_reasoning_raw_content':
      reason(thread, asText(payload.text))
      return true
    case 'exec_command_end':
    case 'patch_apply_end':
    case 'mcp_tool_call_end':
    case 'dynamic_tool_call_response':
      calls.endStep(payload, undefined)
      return true
    case 'sub_agent_activity':
      subagents.activity(payload)
      return true
    case 'error':
      turns.error(payload)
      return true
    case 'thread_name_updated':
      if (typeof payload.thread_name === 'string')
        send({ kind: 'facts', facts: { title: payload.thread_name } })
      return true
    default:
      return SKIPPED_EVENTS.has(payload.type)
  }
}

export function decodeEvent(thread: Thread, payload: Row): boolean {
  switch (payload.type) {
    case 'token_count':
      thread.replies.count(payload)
      thread.turns.limitsUpdated(payload.rate_limits)
      return true
    case 'thread_goal_updated':
      thread.turns.goalUpdated(asRow(payload.goal))
      return true
    case 'item_completed':
      return decodeItem(thread, asRow(payload.item), asNumber(payload.started_at_ms))
    case 'task_started':
      thread.turns.start(payload)
      return true
    case 'task_complete':
      thread.turns.complete(payload)
      return true
    case 'turn_aborted':
      thread.turns.abort(payload)
      return true
    default:
      return decodeLegacyEvent(thread, payload)
  }
}
