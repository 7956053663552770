import type { CallOutcome } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asRow, asRows, asText } from '../shared/fields.ts'

export interface ToolResult {
  outcome: CallOutcome
  text: string
  /** The safety check of auto mode could not rule on the call. */
  unchecked?: boolean
  /** Claude Code cut the call off as it quit, so the turn is over too. */
  endsTurn?: boolean
  /** The tool's own account, which names any job or sub-agent. */
  details: Row
}

/** Older releases tell a refusal or a cancellation from a failure only by its opening words. */
const DENIAL = new RegExp(
  `^(?:${[
    "The user doesn't want to ",
    'User (?:rejected|denied) ',
    '(?:Exit code \\d+\\s+)?\\[Request interrupted by user',
    'Interrupted by user',
    '\\[(?:Tool|Agent) call ',
    'Sibling tool call errored',
    'Cancelled: parallel tool call',
    'Claude requested permissions ',
    'Permission (?:to use|for this) ',
    'This (?:\\w+ )?command (?:contains .*)?requires? approval',
    '(?!Exit code).* was blocked\\. For security',
    'PreToolUse:\\S+ hook',
    'Operation stopped by hook',
  ].join('|')})`,
)
const UNCHECKED_KINDS: ReadonlySet<unknown> = new Set(['automode-unavailable', 'automode-parsing-error'])
const UNCHECKED = /^.* is temporarily unavailable.*, so auto mode cannot determine the safety/
const CUT_OFF = /^This command was cut off: it was killed while Claude Code was shutting down/m
const OPENING_LENGTH = 500
/** A note to the model that Claude Code adds to what a tool printed. */
const REMINDER = /<system-reminder>(?:(?!<system-reminder>).){0,20000}?<\/system-reminder>\n*/gs
const ERROR_TAGS = /<\/?tool_use_error>/g

/** Without its size every screenshot would read the same, and a healthy run of them would pass for a loop. */
function describeBlock(block: Row): string {
  const name = asText(block.tool_name) ?? asText(asRow(block.source).data)?.length ?? ''
  return asText(block.text) ?? `[${asText(block.type)} ${name}]`
}

const withoutReminders = (text: string): string =>
  text.includes('<system-reminder>') ? text.replace(REMINDER, '').trimEnd() : text

export function readResult(block: Row, row: Row): ToolResult {
  const whole = withoutReminders(asText(block.content) ?? asRows(block.content).map(describeBlock).join('\n'))
  const details = asRow(row.toolUseResult)
  if (block.is_error !== true) return { outcome: 'ok', text: whole, details }

  const text = whole.replace(ERROR_TAGS, '')
  const opening = text.slice(0, OPENING_LENGTH)
  const unchecked = UNCHECKED_KINDS.has(row.toolDenialKind) || UNCHECKED.test(opening)
  const endsTurn = row.toolDenialKind === 'interrupted' || CUT_OFF.test(text)
  const isDenied =
    unchecked ||
    endsTurn ||
    typeof row.toolDenialKind === 'string' ||
    details.interrupted === true ||
    DENIAL.test(opening)
  return { outcome: isDenied ? 'denied' : 'failed', text, details, unchecked, endsTurn }
}
