// `response_item` rows hold the conversation as the model sees it. Calls are taken from here, but not
// what was said: that is mixed with injected context, and other rows repeat it clean.

import type { Row } from '../../agent.ts'
import { asRow, asRows, asText, contentText, parseJson } from '../../shared/fields.ts'
import { shapeOfCall, shapeOfScript } from './call-shapes.ts'
import { dialectOfShell } from './shells.ts'
import type { Thread } from './thread.ts'

const SKIPPED: ReadonlySet<unknown> = new Set([
  'additional_tools',
  'compaction',
  'compaction_summary',
  'compaction_trigger',
  'configuration_update',
  'context_compaction',
  'ghost_snapshot',
])

const SHELL_TAG = /<shell>([^<]*)<\/shell>/
const NOTIFICATION = /^<subagent_notification>(.*)<\/subagent_notification>/s
const GOAL_REMINDER = /^<(?:codex_internal_context source="goal"|goal_context)>/
const MAIL = /^Message Type: (\w+)\n(?:Task name: ([^\n]*)\n)?(?:.*?Payload:\n)?/s

function toolOf({ name, namespace }: Row): string {
  const tool = asText(name) ?? ''
  const server = asText(namespace)
  return server?.startsWith('mcp__') ? `${server.replace(/__$/, '')}__${tool}` : tool
}

function startCall(thread: Thread, item: Row, tool: string, args: unknown): void {
  const { context, turns, calls } = thread
  const id = asText(item.call_id) ?? asText(item.id)
  if (id === undefined) return
  const isScript = tool === 'exec' && typeof args === 'string'
  turns.modelSpoke()
  calls.start(id, tool, args, isScript ? shapeOfScript(args, context) : shapeOfCall(tool, args, context))
}

function finishCall({ calls, subagents }: Thread, item: Row): void {
  const call = calls.finish(asText(item.call_id) ?? '', item.output)
  if (call) subagents.toolReturned(call.tool, call.subject, item.output)
}

/** The provider runs the search, and the log gets it when it is over, without what it found. */
function search(thread: Thread, item: Row): void {
  const { turns, calls } = thread
  const action = asRow(item.action)
  const id = asText(item.id) ?? `search ${++thread.searches}`
  const subject = asText(action.query) ?? asText(action.url) ?? ''
  turns.modelSpoke()
  // Pages that the log does not name must not pass for one page opened again and again.
  calls.start(id, 'web_search', subject ? action : { id }, { role: 'web', subject })
  calls.finish(id, '')
}

function readInjectedContext({ context, subagents, turns }: Thread, content: unknown): void {
  for (const block of asRows(content)) {
    const text = asText(block.text) ?? ''
    if (text.startsWith('<environment_context>')) {
      context.dialect = dialectOfShell(SHELL_TAG.exec(text)?.[1]) ?? context.dialect
    }
    if (GOAL_REMINDER.test(text)) turns.pursueGoal()
    if (text.startsWith('<hook_prompt')) turns.hookObjected('message')
    const notification = NOTIFICATION.exec(text)?.[1]
    if (notification) subagents.notified(notification)
  }
}

/** A message from another agent. A task's words may be encrypted, which leaves only its name. */
export function readMail({ turns, subagents }: Thread, mail: Row): void {
  const text = contentText(mail.content)
  const [envelope = '', type, task = ''] = MAIL.exec(text) ?? []
  if (type === 'FINAL_ANSWER') subagents.end(asText(mail.author))
  else if (type === 'NEW_TASK' || mail.trigger_turn === true)
    turns.prompt(text.slice(envelope.length) || task)
}

export function decodeResponseItem(thread: Thread, item: Row): boolean {
  switch (item.type) {
    case 'function_call': {
      const text = asText(item.arguments) ?? ''
      startCall(thread, item, toolOf(item), parseJson(text) ?? text)
      return true
    }
    case 'custom_tool_call':
      startCall(thread, item, toolOf(item), item.input)
      return true
    case 'local_shell_call':
      startCall(thread, item, 'local_shell', item.action)
      return true
    case 'tool_search_call':
      startCall(thread, item, 'tool_search', item.arguments)
      return true
    case 'function_call_output':
    case 'custom_tool_call_output':
    case 'tool_search_output':
      finishCall(thread, item)
      return true
    case 'web_search_call':
      search(thread, item)
      return true
    case 'reasoning':
    case 'image_generation_call':
      // Early releases write these after the reply that ends a turn, where they are no sign of work.
      if (thread.turns.marked) {
        thread.replies.begin()
        thread.send({ kind: 'heartbeat' })
      }
      return true
    case 'message':
      if (item.role === 'user') readInjectedContext(thread, item.content)
      return true
    case 'agent_message':
      readMail(thread, item)
      return true
    default:
      return SKIPPED.has(item.type)
  }
}
