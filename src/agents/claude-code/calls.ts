import type { Dialect, ToolCall } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asRow, asRows, asText } from '../shared/fields.ts'
import { type CallShape, shellShape } from '../shared/shell-calls.ts'
import {
  plainShape,
  shapeFromTable,
  sleepShape,
  type ToolContext,
  type ToolTable,
} from '../shared/tool-table.ts'

const DEFAULT_SHELL_TIMEOUT_MS = 120_000
/** A call that is open for this much longer than it can run has probably not begun. */
const PENDING_MARGIN_MS = 30_000
/** These return within seconds once they are allowed, but a slow site or a large folder takes longer. */
const SLOWER_TOOLS: ReadonlySet<string> = new Set(['Glob', 'Grep', 'LS', 'Skill', 'WebFetch', 'WebSearch'])
const SLOWER_TOOLS_PENDING_MS = 180_000

export interface CallContext extends ToolContext {
  /** Where the shell stands now: a `cd` outlasts its call. */
  cwd?: string
}

function commandShape(input: Row, { cwd }: CallContext, dialect: Dialect = 'bash'): CallShape {
  const shape = shellShape({ text: asText(input.command) ?? '', dialect, cwd })
  // Models also send the timeout as a string.
  const timeout = Number(input.timeout)
  shape.timeoutMs = timeout > 0 ? timeout : DEFAULT_SHELL_TIMEOUT_MS
  shape.probablyPendingAfterMs = shape.timeoutMs + PENDING_MARGIN_MS
  return shape
}

const TOOLS: ToolTable<CallContext> = {
  Bash: commandShape,
  PowerShell: (input, context) => commandShape(input, context, 'powershell'),
  Monitor: (input, context) =>
    input.command ? commandShape(input, context) : plainShape('other', input.description),
  Read: ['read', 'file_path'],
  NotebookRead: ['read', 'notebook_path'],
  Glob: ['read', 'pattern'],
  Grep: ['read', 'pattern'],
  LS: ['read', 'path'],
  Edit: ['write', 'file_path'],
  MultiEdit: ['write', 'file_path'],
  Write: ['write', 'file_path'],
  NotebookEdit: ['write', 'notebook_path'],
  WebFetch: ['web', 'url'],
  WebSearch: ['web', 'query'],
  Agent: ['delegate', 'description'],
  Task: ['delegate', 'description'],
  TaskOutput: ['poll', 'task_id'],
  BashOutput: ['poll', 'bash_id'],
  AgentOutputTool: ['poll', 'agentId'],
  Sleep: sleepShape,
  AskUserQuestion: ['question', 'questions.0.question'],
  ExitPlanMode: ['plan', 'plan'],
  exit_plan_mode: ['plan', 'plan'],
  TodoRead: ['todo'],
  TodoWrite: ['todo'],
  TaskCreate: ['todo', 'subject'],
  TaskGet: ['todo'],
  TaskList: ['todo'],
  TaskUpdate: ['todo'],
}

/** Whether the call ticks off the last item of the to-do list. */
export const finishesTodos = ({ tool, args }: ToolCall): boolean =>
  tool === 'TodoWrite' && asRows(asRow(args).todos).every(({ status }) => status === 'completed')

export function toolCall(id: string, tool: string, args: unknown, context: CallContext): ToolCall {
  const shape = shapeFromTable(TOOLS, tool, args, context)
  if (shape.role === 'write' || tool === 'Read') shape.probablyPendingAfterMs = PENDING_MARGIN_MS
  else if (SLOWER_TOOLS.has(tool)) shape.probablyPendingAfterMs = SLOWER_TOOLS_PENDING_MS
  return Object.assign(shape, { id, tool, args })
}
