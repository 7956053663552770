import type { Row } from '../agent.ts'
import { asRow, asRows, asText } from '../shared/fields.ts'

/** A `user` row is also how Claude Code talks to the model, and how it notes what the user did locally. */
export type UserText =
  | { kind: 'prompt'; text: string }
  /** Word from a job, a sub-agent, a teammate or a hook, which sets the model going. */
  | { kind: 'wake'; text: string }
  | { kind: 'interrupt' | 'resume' | 'local' | 'context' }

const EDITOR_CONTEXT = /^<(ide_\w+|system-reminder)>[\s\S]*?<\/\1>\s*/
const LOCAL = /^<(?:command-name|local-command-\w+|bash-(?:input|stdout|stderr)|user-memory-input)>/
const WAKE = /^(?:<(?:task|bash|agent)-notification>|<teammate-message\b|Stop hook feedback:)/
const RESUME = 'Continue from where you left off.'

/** The text inside the first such tag. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`)
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start)
  return end < 0 ? undefined : text.slice(start + tag.length + 2, end)
}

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
  if (WAKE.test(text)) return { kind: 'wake', text }
  if (row.isMeta === true) return { kind: text === RESUME ? 'resume' : 'context' }
  if (row.isCompactSummary === true) return { kind: 'context' }
  if (LOCAL.test(text)) return { kind: 'local' }
  if (asRow(row.origin).kind === 'task-notification') return { kind: 'wake', text }
  if (text.startsWith('<command-message>')) return { kind: 'prompt', text: skillAsTyped(text) }
  const isContextOnly = text === '' && typeof asRow(row.message).content === 'string'
  return isContextOnly ? { kind: 'context' } : { kind: 'prompt', text }
}
