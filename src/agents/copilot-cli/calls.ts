import type { CallOutcome, Dialect, EventBody, ToolCall } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'
import { type CallShape, shellShape } from '../shared/shell-calls.ts'
import {
  patchShape,
  plainShape,
  shapeFromTable,
  type ToolContext,
  type ToolTable,
} from '../shared/tool-table.ts'

/** A command's call returns after this, or after its `initial_wait`, and the command goes on in the background. */
const DEFAULT_WAIT_SECONDS = 30
/** Without a row for the approval, a call is probably awaiting one this long after it should have returned. */
const PENDING_AFTER = 30 * SECOND

const commandShape =
  (dialect: Dialect) =>
  ({ command, initial_wait }: Row): CallShape => {
    const timeoutMs = (asNumber(initial_wait) ?? DEFAULT_WAIT_SECONDS) * SECOND
    const shape = shellShape({ text: asText(command) ?? '', dialect })
    return { ...shape, timeoutMs, probablyPendingAfterMs: timeoutMs + PENDING_AFTER }
  }

const TOOLS: ToolTable = {
  bash: commandShape('bash'),
  powershell: commandShape('powershell'),
  read_bash: ['poll', 'shellId'],
  read_powershell: ['poll', 'shellId'],
  list_bash: ['poll'],
  list_powershell: ['poll'],
  stop_bash: ['other', 'shellId'],
  stop_powershell: ['other', 'shellId'],
  view: ['read', 'path'],
  grep: ['read', 'pattern'],
  rg: ['read', 'pattern'],
  glob: ['read', 'pattern'],
  create: ['write', 'path'],
  edit: ['write', 'path'],
  str_replace_editor: ({ command, path }) => plainShape(command === 'view' ? 'read' : 'write', path),
  apply_patch: ({ input }) => patchShape(input),
  web_fetch: ['web', 'url'],
  web_search: ['web', 'query'],
  ask_user: ['question', 'message', 'question'],
  exit_plan_mode: ['plan', 'summary'],
  task: ['delegate', 'description'],
  read_agent: ['poll', 'agent_id'],
  list_agents: ['poll'],
  write_agent: ['other', 'agent_id'],
  manage_schedule: ['other', 'prompt', 'reason', 'action'],
  skill: ['other', 'skill'],
  task_complete: ['other', 'summary'],
  // The session's own scratch database, in which the model keeps its to-do list.
  sql: ['todo', 'description'],
  update_todo: ['todo'],
  report_intent: ['todo', 'intent'],
}

export function describeCall(data: Row, context: ToolContext): ToolCall {
  const [id, tool] = [asText(data.toolCallId) ?? '', asText(data.toolName) ?? '']
  const shape = shapeFromTable(TOOLS, tool, data.arguments, context)
  if (shape.role === 'write') shape.probablyPendingAfterMs = PENDING_AFTER
  // The full name is `<server>-<tool>`, and both parts may have hyphens.
  const [server, name] = [asText(data.mcpServerName), asText(data.mcpToolName)]
  if (server && name && shape.foreignCalls)
    shape.foreignCalls = [{ tool: `mcp__${server}__${name}`, args: data.arguments }]
  return { id, tool, args: data.arguments, ...shape }
}

/** A shell's output ends with a note in angle brackets, whose shell id differs at every call. */
const SHELL_NOTE = /\n?<((?:shellId:|command |exited with)[^<>\n]*)>\s*$/
const NOTE_SPAN = 600
const NOT_THE_TOOLS_FAULT: ReadonlySet<unknown> = new Set(['denied', 'rejected', 'interrupted'])

/** The call's result, and the start or end of a background command that it tells of. */
export function resultEvents(data: Row, call: ToolCall | undefined): EventBody[] {
  const callId = asText(data.toolCallId) ?? ''
  const result = (outcome: CallOutcome, text: string): EventBody => ({
    kind: 'result',
    callId,
    outcome,
    text,
  })
  if (data.success === false) {
    const { code, message } = asRow(data.error)
    return [result(NOT_THE_TOOLS_FAULT.has(code) ? 'denied' : 'failed', asText(message) ?? '')]
  }
  const output = asText(asRow(data.result).content) ?? ''
  // Another tool, such as a file read, can return text that only looks like a note.
  if (!call || !/(?:^|_)(?:bash|powershell)$/.test(call.tool)) return [result('ok', output)]

  const [wholeNote = '', note = ''] = SHELL_NOTE.exec(output.slice(-NOTE_SPAN)) ?? []
  const exitCode =
    asNumber(asRow(data.shellExecution).exitCode) ?? Number(/exit code (-?\d+)$/.exec(note)?.[1])
  const events = [result(exitCode ? 'failed' : 'ok', output.slice(0, output.length - wholeNote.length))]
  const id = asText(asRow(call.args).shellId) ?? /shellId: ([\w-]+)/.exec(note)?.[1]
  if (id === undefined) return events
  if (call.commands && /in (?:detached )?background|still running/.test(note))
    events.push({ kind: 'job-start', id, label: call.subject, wakes: true })
  else if (call.tool.startsWith('stop_') || !Number.isNaN(exitCode)) events.push({ kind: 'job-end', id })
  return events
}
