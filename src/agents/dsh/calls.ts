import type { Dialect, ToolCall } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asText } from '../shared/fields.ts'
import { shellShape } from '../shared/shell-calls.ts'
import {
  patchShape,
  plainShape,
  shapeFromTable,
  type ToolContext,
  type ToolTable,
} from '../shared/tool-table.ts'

const commandShape = (text: unknown, { workdir }: Row, dialect: Dialect = 'bash') =>
  shellShape({ text: asText(text) ?? '', dialect, cwd: asText(workdir) })

const TOOLS: ToolTable = {
  bash: (args) => commandShape(args.command, args),
  pwsh: (args) => commandShape(args.command, args, 'powershell'),
  terminal_send: (args) => (args.text ? commandShape(args.text, args) : plainShape('poll', '')),
  read: ['read', 'file_path'],
  glob: ['read', 'pattern'],
  grep: ['read', 'pattern'],
  write: ['write', 'file_path'],
  edit: ['write', 'file_path'],
  str_replace_editor: (args) => plainShape(args.command === 'view' ? 'read' : 'write', args.path),
  apply_patch: (args) => patchShape(args.input),
  web_search: ['web', 'query'],
  web_fetch: ['web', 'url'],
  run_code: ['other', 'description', 'code'],
  ask_user_question: ['question', 'questions.0.question'],
  exit_plan_mode: ['plan', 'plan'],
  subagent: ['delegate', 'description'],
  workflow: ['delegate', 'description'],
  ralph: ['delegate', 'description'],
  todo_write: ['todo'],
  job_output: ['poll', 'job_id'],
  job_list: ['poll'],
  terminal_read: ['poll'],
  list_agents: ['poll'],
  // It may block for an hour on a teammate that has no log here, so it is not a `delegate`.
  wait_agent: ['poll'],
}

export function describeCall(id: string, tool: string, args: unknown, context: ToolContext): ToolCall {
  // Presets add tools of their own for sub-agents, such as `subagent_reviewer`.
  return { id, tool, args, ...shapeFromTable(TOOLS, tool.replace(/^subagent_.*/, 'subagent'), args, context) }
}
