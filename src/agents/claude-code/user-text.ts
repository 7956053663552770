import type { Row } from '../agent.ts'
import { asRow, asRows, asText, tagged } from '../shared/fields.ts'

/** A `user` row is also how Claude Code talks to the model, and how it notes what the user did locally. */
export type UserText =
  | { kind: 'prompt'; text: string }
  /** Word from a job, a sub-agent, a teammate or another session, which sets the model going. */
  | { kind: 'wake'; text: string }
  /** A Stop hook or a goal has objected to the turn's end. */
  | { kind: 'objection' }
  /** The prompt of a wake-up or a cron job. */
  | { kind: 'tick' }
  | { kind: 'interrupt' | 'resume' | 'local' | 'context' }

const EDITOR_CONTEXT = /^<(ide_\w+|system-reminder)>[\s\S]*?<\/\1>\s*/
const LOCAL = /^<(?:command-name|local-command-\w+|bash-(?:input|stdout|stderr)|user-memory-input)>/
const WAKE =
  /^(?:<(?:task|bash|agent)-notification>|<teammate-message\b|Another Claude session sent a message)/
const UNKNOWN_COMMAND = /^(?:Unknown (?:skill|(?:slash )?command): \S+$|Args from unknown skill: )/
const GOAL_SET = /^<local-command-stdout>Goal set: (.*)<\/local-command-stdout>/s
const RESUME = 'Continue from where you left off.'

/** Undefined where the content is neither text nor a picture or document. */
export function ownWords(content: unknown): string | undefined {
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asRows(content)
  if (!blocks.some(({ type }) => type === 'text' || type === 'image' || type === 'document')) return undefined
  return blocks.flatMap(({ text }) => asText(text)?.replace(EDITOR_CONTEXT, '') || []).join('\n')
}

const skillAsTyped = (text: string) =>
  `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`.trim()

export function readUserText(row: Row, text: string): UserText {
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupt' }
  if (text.startsWith('Stop hook feedback:')) return { kind: 'objection' }
  const origin = asRow(row.origin).kind
  if (WAKE.test(text) || origin === 'task-notification' || origin === 'peer') return { kind: 'wake', text }
  if (row.turnOrigin === 'scheduled' && row.isCompactSummary !== true) return { kind: 'tick' }
  if (row.isMeta === true) return { kind: text === RESUME ? 'resume' : 'context' }
  if (row.isCompactSummary === true) return { kind: 'context' }
  const goal = GOAL_SET.exec(text)?.[1]
  if (goal) return { kind: 'prompt', text: `/goal ${goal}` }
  if (LOCAL.test(text) || UNKNOWN_COMMAND.test(text)) return { kind: 'local' }
  if (text.startsWith('<command-message>')) return { kind: 'prompt', text: skillAsTyped(text) }
  const isContextOnly = text === '' && typeof asRow(row.message).content === 'string'
  return isContextOnly ? { kind: 'context' } : { kind: 'prompt', text }
}
