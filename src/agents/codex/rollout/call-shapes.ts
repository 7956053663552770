import type { CallRole, Dialect, ShellCommand } from '../../../engine/events/events.ts'
import type { Row } from '../../agent.ts'
import { asNumber, asText } from '../../shared/fields.ts'
import { type CallShape, roleOfCommands, shellShape } from '../../shared/shell-calls.ts'
import {
  patchShape,
  plainShape,
  shapeFromTable,
  sleepShape,
  type ToolContext,
  type ToolTable,
} from '../../shared/tool-table.ts'
import { readScript } from '../script/read-script.ts'
import type { ScriptCall } from '../script/tracer.ts'
import { commandOfArgv, dialectOfShell } from './shells.ts'

/** What the log has said so far that a call's meaning depends on. */
export interface CallContext extends ToolContext {
  dialect: Dialect
  /** No policy or automatic reviewer answers a request for permissions in the user's place. */
  asksUser: boolean
}

export interface CodexShape extends CallShape {
  /** The running command or script that it waits on. */
  awaits?: string
}

// A command reports back at its yield time even if it runs on, and only an open prompt stops that.
const DEFAULT_YIELD_MS = 10_000
const MAX_YIELD_MS = 30_000
const SCRIPT_YIELD_MS = 30_000
const MARGIN_MS = 30_000

/** A script calls `request_user_input` as `message_user__request_user_input`. */
const BUILT_IN_NAMESPACE = /^(?:clock|message_user|permissions)__/

export const processKey = (id: unknown): string | undefined =>
  typeof id === 'number' || typeof id === 'string' ? `process ${id}` : undefined

export const cellKey = (id: unknown): string | undefined =>
  typeof id === 'number' || typeof id === 'string' ? `cell ${id}` : undefined

const applyPatchShape = (patch: unknown): CodexShape => ({
  probablyPendingAfterMs: MARGIN_MS,
  ...patchShape(patch),
})

function commandShape(command: ShellCommand | undefined, args: Row, returnsWithinMs: number): CodexShape {
  if (command) command.cwd = asText(args.workdir) ?? asText(args.working_directory)
  const shape: CodexShape = command ? shellShape(command) : { role: 'shell', subject: '' }
  shape.timeoutMs = Math.max(returnsWithinMs, 0)
  shape.probablyPendingAfterMs = shape.timeoutMs + MARGIN_MS
  return shape
}

function execShape(args: Row, context: CallContext): CodexShape {
  const text = asText(args.cmd)
  const dialect = dialectOfShell(asText(args.shell)) ?? context.dialect
  const yieldMs = Math.min(asNumber(args.yield_time_ms) ?? DEFAULT_YIELD_MS, MAX_YIELD_MS)
  return commandShape(text === undefined ? undefined : { text, dialect }, args, yieldMs)
}

/** These tools do not yield: they wait for the command, and end it at its timeout. */
function blockingShellShape(args: Row, { dialect }: CallContext): CodexShape {
  const timeoutMs = asNumber(args.timeout_ms) ?? asNumber(args.timeout) ?? DEFAULT_YIELD_MS
  if (typeof args.command === 'string') return commandShape({ text: args.command, dialect }, args, timeoutMs)
  const argv = Array.isArray(args.command) ? args.command.flatMap((word) => asText(word) ?? []) : []
  if (argv[0] === 'apply_patch') return applyPatchShape(argv[1])
  return commandShape(argv.length > 0 ? commandOfArgv(argv) : undefined, args, timeoutMs)
}

const TOOLS: ToolTable<CallContext, CodexShape> = {
  exec_command: execShape,
  shell: blockingShellShape,
  shell_command: blockingShellShape,
  local_shell: blockingShellShape,
  'container.exec': blockingShellShape,
  apply_patch: (args) => applyPatchShape(args.input),
  write_stdin: ({ chars, session_id, yield_time_ms }) => ({
    awaits: processKey(session_id),
    timeoutMs: asNumber(yield_time_ms),
    ...plainShape(chars ? 'other' : 'poll', chars),
  }),
  wait: (args) => ({
    role: 'poll',
    subject: '',
    awaits: cellKey(args.cell_id),
    timeoutMs: asNumber(args.yield_time_ms),
  }),
  sleep: sleepShape,
  list_agents: ['poll'],
  wait_agent: ['poll'],
  spawn_agent: ['delegate', 'task_name', 'message'],
  close_agent: ['other', 'target', 'id'],
  request_user_input: ['question', 'questions.0.question', 'questions.0.title'],
  request_user_input_async: ['other', 'questions.0.question', 'questions.0.title'],
  request_permissions: (args, { asksUser }) => plainShape(asksUser ? 'permission' : 'other', args.reason),
  update_plan: ['todo'],
  view_image: ['read', 'path'],
  read_file: ['read', 'path', 'file_path'],
  web__run: ['web', 'search_query.0.q', 'open.0.ref_id'],
}

export const shapeOfCall = (tool: string, input: unknown, context: CallContext): CodexShape =>
  shapeFromTable(TOOLS, tool.replace(BUILT_IN_NAMESPACE, ''), input, context)

function shapeInScript({ tool, args }: ScriptCall, context: CallContext): CodexShape {
  const shape = shapeOfCall(tool, args, context)
  // The call goes by the script tool's name, so the subject must say which tool it really is.
  if (shape.role === 'other' && !shape.awaits) shape.subject = `${tool} ${shape.subject}`.trim()
  // A script reports back at its yield time, unless one of its calls waits for the user.
  if (tool.startsWith('mcp__') || shape.role === 'question' || shape.role === 'permission')
    shape.probablyPendingAfterMs = SCRIPT_YIELD_MS + MARGIN_MS
  return shape
}

function roleOfScript(shapes: readonly CodexShape[], commands: readonly ShellCommand[]): CallRole {
  if (commands.length > 0) return roleOfCommands(commands)
  const roles = new Set(shapes.map(({ role }) => role))
  if (roles.size > 1) roles.delete('todo')
  const [only] = roles
  return only && roles.size === 1 ? only : 'other'
}

/** A script is one call to Beckon, since the log does not say which of its own calls it has reached. */
export function shapeOfScript(source: string, context: CallContext): CodexShape {
  const script = readScript(source)
  const shapes = script.calls.map((call) => shapeInScript(call, context))
  const [first] = shapes
  if (first && shapes.length === 1 && script.straight && script.yieldMs === undefined) return first

  const commands = shapes.flatMap((shape) => shape.commands ?? [])
  const writes = shapes.flatMap((shape) => shape.writes ?? [])
  const role = shapes.length === 0 && source.includes('setTimeout') ? 'poll' : roleOfScript(shapes, commands)
  const subjects = shapes.flatMap(({ subject }) => subject || [])
  const shape: CodexShape = { role, subject: subjects.join('\n') || (role === 'poll' ? '' : source) }
  if (commands.length > 0) Object.assign(shape, { commands, mayRunWithoutProcess: true })
  if (writes.length > 0) shape.writes = writes
  const foreignCalls = shapes.flatMap((shape) => shape.foreignCalls ?? [])
  if (foreignCalls.length > 0) shape.foreignCalls = foreignCalls
  if (script.isPartlyRead) shape.isPartlyRead = true
  shape.awaits = shapes.find(({ awaits }) => awaits)?.awaits
  shape.timeoutMs = Math.max(script.yieldMs ?? 0, SCRIPT_YIELD_MS)
  if (shapes.some(({ probablyPendingAfterMs }) => probablyPendingAfterMs !== undefined))
    shape.probablyPendingAfterMs = shape.timeoutMs + MARGIN_MS
  return shape
}
