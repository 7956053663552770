import type { CallOutcome, EventBody, ToolCall } from '../../engine/events/events.ts'
import { MINUTE, SECOND } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'
import { type CallShape, shellShape } from '../shared/shell-calls.ts'
import { shapeFromTable, type ToolContext, type ToolTable } from '../shared/tool-table.ts'

const DEFAULT_SHELL_TIMEOUT = 2 * MINUTE
/** A call that is open this long after it should have ended is probably awaiting its approval. */
const PENDING_AFTER = 30 * SECOND

function commandShape({ command, directory, timeout, is_background }: Row): CallShape {
  const dialect = process.platform === 'win32' ? 'powershell' : 'bash'
  const shape = shellShape({ text: asText(command) ?? '', dialect, cwd: asText(directory) })
  if (is_background === true) return { ...shape, probablyPendingAfterMs: PENDING_AFTER }
  const timeoutMs = asNumber(timeout) || DEFAULT_SHELL_TIMEOUT
  return { ...shape, timeoutMs, probablyPendingAfterMs: timeoutMs + PENDING_AFTER }
}

/** `search_file_content`, `replace` and `task` are older names. */
const TOOLS: ToolTable = {
  run_shell_command: commandShape,
  monitor: (args) => commandShape({ ...args, is_background: true }),
  read_file: ['read', 'file_path', 'absolute_path'],
  read_many_files: ['read', 'paths.0'],
  list_directory: ['read', 'path'],
  glob: ['read', 'pattern'],
  grep_search: ['read', 'pattern'],
  search_file_content: ['read', 'pattern'],
  lsp: ['read', 'filePath'],
  tool_search: ['read', 'query'],
  write_file: ['write', 'file_path'],
  edit: ['write', 'file_path'],
  replace: ['write', 'file_path'],
  notebook_edit: ['write', 'notebook_path'],
  web_fetch: ['web', 'url'],
  web_search: ['web', 'query'],
  ask_user_question: ['question', 'questions.0.question'],
  exit_plan_mode: ['plan', 'plan'],
  agent: ['delegate', 'description'],
  task: ['delegate', 'description'],
  workflow: ['delegate', 'description'],
  list_agents: ['poll'],
  task_stop: ['other', 'task_id'],
  cron_create: ['other', 'prompt'],
  cron_delete: ['other', 'id'],
  cron_list: ['poll'],
  loop_wakeup: ['other', 'prompt'],
  skill: ['other', 'skill'],
  exec: ['other', 'source'],
  todo_write: ['todo'],
  task_create: ['todo'],
  task_update: ['todo'],
  task_list: ['todo'],
}

export function describeCall({ id, name, args }: Row, context: ToolContext): ToolCall {
  // A tool that is loaded on demand, as MCP tools are, is called through `tool_call`.
  const isWrapped = name === 'tool_call'
  const tool = asText(isWrapped ? asRow(args).name : name) ?? ''
  const input = isWrapped ? asRow(args).arguments : args
  const shape = shapeFromTable(TOOLS, tool, input, context)
  if (shape.role === 'write') shape.probablyPendingAfterMs = PENDING_AFTER
  return { id: asText(id) ?? '', tool, args: input, ...shape }
}

/**
 * No call of a reply runs until every prompt for it is answered. So the reads at its start, which ask nothing,
 * must not hide that the first call after them is waiting.
 */
export function callsOfReply(functionCalls: readonly Row[], context: ToolContext): ToolCall[] {
  const calls = functionCalls.map((call) => describeCall(call, context))
  const first = calls.find(({ role }) => role !== 'read' && role !== 'todo')
  if (first && first !== calls[0]) first.isParallel = true
  return calls
}

const PROCESS_IDS = /\n(?:Process Group PGID|Background PIDs): .*$/gm
const CANCELLED = '[Operation Cancelled]'
/** Older releases log a command that failed as a success. */
const FAILED_EXIT = /\nExit Code: -?[1-9]\d*\nSignal: .*$/
const JOB_STARTED =
  /^(?:Background shell started\.\nid: |Monitor started\.\nid: |Foreground command .* promoted to background as )([\w-]+)/
const SUBAGENT_STARTED = /^Background agent launched.*\n(?:task_id|agentId): (\S+)/

/** `record` is the row's own account of the call. A sub-agent's has no `status`. */
export function readResult(response: Row, record: Row, call: ToolCall | undefined) {
  const error = asText(response.error)
  const text = (error ?? asText(response.output) ?? '').replace(PROCESS_IDS, '')
  const wasCancelled = record.status === 'cancelled' || (error?.startsWith(CANCELLED) ?? false)
  const hasFailed =
    record.status === 'error' || error !== undefined || (call?.commands && FAILED_EXIT.test(text.slice(-100)))
  const isDenied = wasCancelled || record.errorType === 'execution_denied'
  const outcome: CallOutcome = isDenied ? 'denied' : hasFailed ? 'failed' : 'ok'
  return { outcome, text, wasCancelled }
}

/** The background work that a call has started or stopped, by its result. */
export function backgroundEvents({ tool, role, commands, subject }: ToolCall, text: string): EventBody[] {
  if (tool === 'task_stop') return workEnded(subject, /^(?:bg|mon)_/.test(subject) ? 'shell' : 'agent')
  const job = commands && JOB_STARTED.exec(text)?.[1]
  if (job) return [{ kind: 'job-start', id: job, label: subject, wakes: true }]
  const subagent = role === 'delegate' && SUBAGENT_STARTED.exec(text)?.[1]
  return subagent ? [{ kind: 'subagent-start', id: subagent, label: subject }] : []
}

/** The notice of a sub-agent's end names no kind. */
export const workEnded = (id: string, kind = 'agent'): EventBody[] => [
  { kind: kind === 'agent' ? 'subagent-end' : 'job-end', id },
]
