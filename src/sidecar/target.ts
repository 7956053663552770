/** What may be told of a call's arguments. They are let through by kind, so an unknown one stays private. */
import { asRow, asText } from '../agents/shared/fields.ts'
import type { ToolCall } from '../engine/events/events.ts'
import { maskedExcerpt } from '../engine/view/evidence.ts'
import type { Guess } from '../engine/view/notes.ts'

const TOOL_LENGTH = 64
const TARGET_LENGTH = 120
/** Well past what is sent, with room to recognise a secret that the cut would split. */
const SEARCHED_LENGTH = 4000

/** The arguments of an unknown tool that name a thing, and do not hold its content. */
const NAMING_ARGUMENTS = ['file_path', 'path', 'relative_path', 'filename', 'url', 'uri', 'pattern', 'query']

const SAME_COMMAND = String.raw`[^\n;&|]{0,200}?`

/** After any of these, a command may be spelling out a file. */
const BEFORE_CONTENT = new RegExp(
  [
    // A heredoc or a here-string, in bash and in PowerShell
    String.raw`<<|@["']\r?\n`,
    String.raw`\b(?:echo|printf?|write-output|apply_?patch|sd)(?=[\s"'])`,
    String.raw`\b(?:(?:set|add)-content|new-item)\s+(?:-\w*path\s+)?(?:[^-\s"'][^\s"']*)?`,
    String.raw`\s-(?:value|inputobject|replace)\b|::(?:write|append)all`,
    // An edit in place, and a substitution with no quotes around it
    String.raw`\b(?:g?sed|perl|ruby|yq|g?awk)\b${SAME_COMMAND}(?=\s(?:-\w{0,5}i|--in-?place))`,
    String.raw`\bg?sed\s+(?:-\w+\s+){0,4}(?=s[^\w\s])`,
    // A program on the command line
    String.raw`\b(?:python[\d.]*|py|node|bun|deno|tsx|perl|ruby|php)\b${SAME_COMMAND}\s(?:-\w{0,3}[cepr]|--eval|--print|eval)\b`,
    String.raw`\s-(?:enc|encodedcommand)\b`,
  ].join('|'),
  'i',
)

const WRITES_FILE =
  />(?![>&]|\s*(?:\/dev\/null|\$null|nul\b))|\s(?:-i|--in-place)\b(?<=sed\s.{0,400})|\b(?:tee|sponge|patch|apply|dd|out-file|(?:set|add)-content|(?:write|append)all\w+)\b/i

/**
 * A command up to where a file's content could begin. It is cut and not parsed, because content
 * also hides in a string that another shell will read, and in a command that does not parse.
 */
function withoutContent(command: string): string {
  const start = command.slice(0, SEARCHED_LENGTH)
  const marker = BEFORE_CONTENT.exec(start)
  const quotesMayBeContent = start !== command || start.trim().includes('\n') || WRITES_FILE.test(start)
  const quote = quotesMayBeContent ? start.search(/["']/) : -1
  const end = Math.min(marker ? marker.index + marker[0].length : Infinity, quote < 0 ? Infinity : quote)
  return end === Infinity ? start : `${start.slice(0, end).trimEnd()} …`
}

function rawTarget({ role, subject, args, commands, writes = [] }: ToolCall): string {
  const named = asRow(args)
  // What is typed into a running terminal may be a password, or the body of a file.
  if (commands && 'text' in named) return ''
  if (commands || writes.length > 0) {
    return [...(commands ?? []).map(({ text }) => withoutContent(text)), ...writes].join(' ; ')
  }
  // A script that could not be read has its whole source for a subject.
  if (['read', 'web', 'delegate', 'question'].includes(role)) return subject === args ? '' : subject
  if (role !== 'other') return ''
  return withoutContent(NAMING_ARGUMENTS.map((name) => asText(named[name])).find(Boolean) ?? '')
}

/** A call as the model is told of it, and as a prediction is held against it. */
export const describeCall = (call: ToolCall): Guess => ({
  tool: maskedExcerpt(call.tool, TOOL_LENGTH),
  target: maskedExcerpt(rawTarget(call), TARGET_LENGTH),
})
