import type { CallRole, ToolCall } from '../../engine/events/events.ts'
import type { DecoderOptions, Row } from '../agent.ts'
import { asNumber, asRow, asRows, asText } from '../shared/fields.ts'
import { type CallShape, foreignToolShape, shellShape } from '../shared/shell-calls.ts'

const DEFAULT_SHELL_TIMEOUT_MS = 120_000
/** A call that is open for this much longer than it can run has probably not begun. */
const PENDING_MARGIN_MS = 30_000

/** Each built-in tool's role, and the argument that says what a call is about. */
const TOOLS: ReadonlyMap<string, readonly [role: CallRole, subject?: string]> = new Map([
  ['Read', ['read', 'file_path']],
  ['NotebookRead', ['read', 'notebook_path']],
  ['Glob', ['read', 'pattern']],
  ['Grep', ['read', 'pattern']],
  ['LS', ['read', 'path']],
  ['Edit', ['write', 'file_path']],
  ['MultiEdit', ['write', 'file_path']],
  ['Write', ['write', 'file_path']],
  ['NotebookEdit', ['write', 'notebook_path']],
  ['WebFetch', ['web', 'url']],
  ['WebSearch', ['web', 'query']],
  ['Agent', ['delegate', 'description']],
  ['Task', ['delegate', 'description']],
  ['TaskOutput', ['poll', 'task_id']],
  ['BashOutput', ['poll', 'bash_id']],
  ['AgentOutputTool', ['poll', 'agentId']],
  ['Sleep', ['poll']],
  ['ExitPlanMode', ['plan', 'plan']],
  ['exit_plan_mode', ['plan', 'plan']],
  ['TodoRead', ['todo']],
  ['TodoWrite', ['todo']],
  ['TaskCreate', ['todo', 'subject']],
  ['TaskGet', ['todo']],
  ['TaskList', ['todo']],
  ['TaskUpdate', ['todo']],
])

export interface CallContext {
  shellTools: DecoderOptions['shellTools']
  /** Where the shell stands now: a `cd` outlasts its call. */
  cwd?: string
}

function shellCallShape(tool: string, input: Row, cwd: string | undefined): CallShape {
  const dialect = tool === 'PowerShell' ? 'powershell' : 'bash'
  const shape = shellShape({ text: asText(input.command) ?? '', dialect, cwd })
  // Models also send the timeout as a string.
  const timeout = asNumber(input.timeout) ?? Number(asText(input.timeout))
  shape.probablyPendingAfterMs = (timeout > 0 ? timeout : DEFAULT_SHELL_TIMEOUT_MS) + PENDING_MARGIN_MS
  return shape
}

function shapeOf(tool: string, input: Row, { shellTools, cwd }: CallContext): CallShape {
  if (tool === 'Bash' || tool === 'PowerShell') return shellCallShape(tool, input, cwd)
  if (tool === 'Monitor' && typeof input.command === 'string') return shellCallShape(tool, input, cwd)
  if (tool === 'AskUserQuestion') {
    return { role: 'question', subject: asText(asRows(input.questions)[0]?.question) ?? '' }
  }
  const builtIn = TOOLS.get(tool)
  if (!builtIn) return foreignToolShape(tool, input, shellTools)

  const [role, argument] = builtIn
  const shape: CallShape = { role, subject: (argument && asText(input[argument])) ?? '' }
  if (role === 'write' && shape.subject) shape.writes = [shape.subject]
  if (role === 'write' || tool === 'Read') shape.probablyPendingAfterMs = PENDING_MARGIN_MS
  return shape
}

export function toolCall(id: string, tool: string, args: unknown, context: CallContext): ToolCall {
  return Object.assign(shapeOf(tool, asRow(args), context), { id, tool, args })
}
