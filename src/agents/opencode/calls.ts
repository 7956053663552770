import type { CallOutcome } from '../../engine/events/events.ts'
import { MINUTE } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { asNumber, asText } from '../shared/fields.ts'
import { type CallShape, shellShape } from '../shared/shell-calls.ts'
import { patchShape, shapeFromTable, type ToolContext, type ToolTable } from '../shared/tool-table.ts'

const DEFAULT_SHELL_TIMEOUT = 2 * MINUTE
/** `--auto` asks too, and answers by itself. On a busy machine, the command then started within 1.7 s. */
export const AUTO_ANSWER_MS = 1800

function commandShape({ command, workdir, timeout }: Row): CallShape {
  // The tool keeps its name on Windows, where it prefers PowerShell. Nothing stored says which shell ran.
  const dialect = process.platform === 'win32' ? 'powershell' : 'bash'
  const shape = shellShape({ text: asText(command) ?? '', dialect, cwd: asText(workdir) })
  // A command such as `(sleep 60 &)` leaves its call open with no process under opencode.
  return {
    ...shape,
    mayRunWithoutProcess: true,
    timeoutMs: (asNumber(timeout) ?? DEFAULT_SHELL_TIMEOUT) || undefined,
  }
}

/** Version 2 renames `bash` to `shell`, `task` to `subagent`, and `filePath` to `path`. */
const TOOLS: ToolTable = {
  bash: commandShape,
  shell: commandShape,
  read: ['read', 'filePath', 'path'],
  list: ['read', 'path'],
  glob: ['read', 'pattern'],
  grep: ['read', 'pattern'],
  lsp: ['read', 'filePath'],
  skill: ['other', 'name', 'id'],
  write: ['write', 'filePath', 'path'],
  edit: ['write', 'filePath', 'path'],
  multiedit: ['write', 'filePath'],
  apply_patch: ({ patchText }) => patchShape(patchText),
  patch: ({ patchText }) => patchShape(patchText),
  webfetch: ['web', 'url'],
  websearch: ['web', 'query'],
  codesearch: ['web', 'query'],
  question: ['question', 'questions.0.question'],
  plan_enter: ['question'],
  plan_exit: ['plan'],
  task: ['delegate', 'description'],
  subagent: ['delegate', 'description'],
  todowrite: ['todo'],
  todoread: ['todo'],
  execute: ['other', 'code'],
  // What opencode turns a call to an unknown tool into.
  invalid: ['other', 'tool'],
}

export const shapeOfCall = (tool: string, input: unknown, context: ToolContext): CallShape =>
  shapeFromTable(TOOLS, tool, input, context)

/** These finish within moments of their approval, so one that stays open is still waiting for it. */
export function isQuick(tool: string): boolean {
  const { role } = shapeOfCall(tool, {}, { shellTools: [] })
  return role === 'read' || role === 'write' || role === 'todo' || tool === 'skill'
}

/** A command that failed is stored as completed. A timeout leaves it without an exit code. */
export const outcomeOfCommand = ({ exit, timeout }: Row): CallOutcome =>
  exit === null || timeout === true || (asNumber(exit) ?? 0) !== 0 ? 'failed' : 'ok'
