import type { CallOutcome, Dialect, ToolCall } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { asNumber, asText } from '../shared/fields.ts'
import { shellShape } from '../shared/shell-calls.ts'
import { shapeFromTable, type ToolContext, type ToolTable } from '../shared/tool-table.ts'

/** A command has no timeout unless the model gives one. */
const command = (dialect: Dialect) => (args: Row) => ({
  ...shellShape({ text: asText(args.command) ?? '', dialect }),
  timeoutMs: (asNumber(args.timeout) ?? 0) * SECOND || undefined,
})

const TOOLS: ToolTable = {
  bash: command('bash'),
  powershell: command('powershell'),
  read: ['read', 'path'],
  ls: ['read', 'path'],
  find: ['read', 'pattern'],
  grep: ['read', 'pattern'],
  write: ['write', 'path'],
  edit: ['write', 'path'],
  codemode: ['other', 'code'],
  // The rest come from common extensions.
  question: ['question', 'question'],
  questionnaire: ['question', 'questions.0.prompt'],
  ask_user: ['question', 'question'],
  ask_user_question: ['question', 'question', 'questions.0.question'],
  todo: ['todo'],
  // A sub-agent writes no log that names its parent, so this is not a `delegate`.
  subagent: ['poll', 'task'],
}

export function describeCall({ id, name, arguments: args }: Row, context: ToolContext): ToolCall {
  const tool = asText(name) ?? ''
  return { id: asText(id) ?? '', tool, args, ...shapeFromTable(TOOLS, tool, args, context) }
}

const ABORTED = /(Command|Operation|operation was) aborted$/
/** Pi refuses these itself, before any extension is asked. */
const NEVER_RAN = /^(Validation failed|Tool \S+ not found|Tool call .* was not executed)/

/** `timesCalls`: this release gives each call that ran a `durationMs`, so an extension blocked one that has none. */
export function outcomeOf({ isError, durationMs }: Row, text: string, timesCalls: boolean): CallOutcome {
  if (isError !== true) return 'ok'
  const wasBlocked = timesCalls && durationMs === undefined && !NEVER_RAN.test(text)
  return wasBlocked || ABORTED.test(text) ? 'denied' : 'failed'
}
