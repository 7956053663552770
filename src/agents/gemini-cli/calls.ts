import type { CallOutcome, EventBody, ToolCall } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { asRow, asRows, asText } from '../shared/fields.ts'
import { type CallShape, shellShape } from '../shared/shell-calls.ts'
import { plainShape, shapeFromTable, type ToolContext, type ToolTable } from '../shared/tool-table.ts'

/** An edit takes a moment, so one that stays open this long is waiting for its approval. */
const EDIT_PATIENCE = 30 * SECOND

const WRAPPING = /^<untrusted_context>\n?|\n?<\/untrusted_context>$/g
const PROCESS_IDS = /\n?^(?:Process Group PGID|Background PIDs): .*$/gm
/** These lines close a command's output. Early releases also wrote them for a command that succeeded. */
const FAILED_EXIT = /^Exit Code: -?[1-9]\d*(?:\nSignal: .*)?$(?!\n)|^Signal: (?!\(none\)).*$(?!\n)/m
const TIMED_OUT = /^Command was automatically cancelled/
const MOVED_TO_BACKGROUND = /^Command (?:moved to|is running in) background/
const REFUSED = /^Tool execution (?:denied|blocked|for .* requires user confirmation)/

function commandShape({ command, dir_path, directory }: Row): CallShape {
  const dialect = process.platform === 'win32' ? 'powershell' : 'bash'
  return shellShape({ text: asText(command) ?? '', dialect, cwd: asText(dir_path ?? directory) })
}

const editShape = ({ file_path }: Row): CallShape => ({
  ...plainShape('write', file_path),
  probablyPendingAfterMs: EDIT_PATIENCE,
})

const TOOLS: ToolTable = {
  run_shell_command: commandShape,
  list_background_processes: ['poll'],
  read_background_output: ['poll'],
  read_file: ['read', 'file_path', 'absolute_path'],
  read_many_files: ['read', 'include.0', 'paths.0'],
  list_directory: ['read', 'dir_path', 'path'],
  glob: ['read', 'pattern'],
  grep_search: ['read', 'pattern'],
  search_file_content: ['read', 'pattern'],
  get_internal_docs: ['read', 'path'],
  list_mcp_resources: ['read'],
  read_mcp_resource: ['read', 'uri'],
  write_file: editShape,
  replace: editShape,
  web_fetch: ['web', 'url', 'prompt'],
  google_web_search: ['web', 'query'],
  ask_user: ['question', 'questions.0.question'],
  enter_plan_mode: ['other', 'reason'],
  exit_plan_mode: ['plan', 'plan_filename', 'plan_path'],
  invoke_agent: ['delegate', 'agent_name'],
  activate_skill: ['other', 'name'],
  save_memory: ['other', 'fact'],
  write_todos: ['todo'],
  update_topic: ['todo'],
  tracker: ['todo'],
}

export function describeCall({ id, name, args }: Row, context: ToolContext): ToolCall {
  const tool = asText(name) ?? ''
  const shape = shapeFromTable(TOOLS, tool.replace(/^tracker_.*/, 'tracker'), args, context)
  return { id: asText(id) ?? '', tool, args, ...shape }
}

export const isFinished = ({ status }: Row): boolean =>
  status === 'success' || status === 'error' || status === 'cancelled'

function outcomeOf(status: unknown, text: string, ranCommand: boolean): CallOutcome {
  if (status === 'cancelled') return 'denied'
  if (status === 'error') return REFUSED.test(text) ? 'denied' : 'failed'
  // A command that failed is still logged as a success.
  return ranCommand && (FAILED_EXIT.test(text) || TIMED_OUT.test(text)) ? 'failed' : 'ok'
}

/** The result of a finished call, and the job that it leaves running, if any. */
export function resultEvents(call: ToolCall, { status, result }: Row): EventBody[] {
  const response = asRow(asRow(asRows(result)[0]?.functionResponse).response)
  const raw = asText(response.error) ?? asText(response.output) ?? ''
  const text = raw.replace(WRAPPING, '').replace(PROCESS_IDS, '')
  const ranCommand = call.commands !== undefined
  const events: EventBody[] = [
    { kind: 'result', callId: call.id, outcome: outcomeOf(status, text, ranCommand), text },
  ]
  if (ranCommand && MOVED_TO_BACKGROUND.test(text))
    events.push({ kind: 'job-start', id: call.id, label: call.subject, wakes: false })
  return events
}
