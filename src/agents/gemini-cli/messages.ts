/** What the text of a `user`, `info` or `error` message means. */

import type { EventBody, Failure } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'
import { asRows, asText, contentText } from '../shared/fields.ts'

type TurnEnd = Extract<EventBody, { kind: 'turn-end' }>

/** Context that Gemini CLI adds, a `!` command of the user's, or a slash command. None of them asks the model. */
const NO_PROMPT =
  /^(?:<(?:session|hook)_context>|I ran the following shell command:|Here is .*the user's editor context|\/[\w:-]+(?:\s|$))/
const NUDGE = /^(?:System: |\[System: )/
const STOPPED = /^(?:Request cancelled|User cancelled the request|Agent execution stopped)/
const GAVE_UP = /^(?:A potential loop was detected|The session has reached the maximum number of turns)/
const CUT_SHORT = /Response (truncated|stopped) (?:due to|for|because).*/

function textsOf(content: unknown): string[] {
  return typeof content === 'string' ? [content] : asRows(content).flatMap(({ text }) => asText(text) ?? [])
}

export const opensHistory = ({ content }: Row): boolean =>
  /^\s*<(?:session_context|state_snapshot)>/.test(contentText(content))

/** Undefined for the results of calls, which a `user` message repeats, and for context. */
export function readUserMessage({ content, displayContent }: Row): EventBody | undefined {
  if (asRows(content).some((part) => 'functionResponse' in part)) return undefined
  const text = textsOf(content)
    .filter((part) => !NO_PROMPT.test(part.trimStart()))
    .join('\n')
  if (!text.trim()) return undefined
  if (NUDGE.test(text)) return { kind: 'request' }
  if (text === 'Please continue.') return { kind: 'continuation' }
  // `displayContent` is what the user typed, before files and commands were expanded into it.
  return { kind: 'prompt', text: contentText(displayContent) || text }
}

function apiFailure(text: string, at: number | undefined): Failure {
  const status = /"code\\*":\s*(\d{3})|\bstatus:? (\d{3})/i.exec(text)?.slice(1).find(Boolean)
  const kind = /fetch failed/.test(text) ? 'network' : failureKindOfStatus(Number(status))
  return describeFailure(kind, text.replace(/^\[API Error: ?(.*)\]/s, '$1'), at)
}

/** The end of the turn that a notice on the screen stands for, if any. */
export function endInNotice(text: string, at: number | undefined): TurnEnd | undefined {
  const failed = (failure: Failure) => ({ kind: 'turn-end', outcome: 'failed', failure }) as const
  if (STOPPED.test(text)) return { kind: 'turn-end', outcome: 'interrupted' }
  if (text.startsWith('[API Error')) return failed(apiFailure(text, at))
  if (/^Sending this message .* the context window/.test(text))
    return failed({ kind: 'context', message: text })
  return GAVE_UP.test(text) ? failed({ kind: 'other', message: text }) : undefined
}

/** This notice comes before the reply that it is about. */
export function whyCutShort(text: string): Failure | undefined {
  const [message, how] = CUT_SHORT.exec(text) ?? []
  return message ? { kind: how === 'truncated' ? 'output-limit' : 'other', message } : undefined
}
