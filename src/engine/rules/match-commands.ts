/** Matches the processes of an agent to its calls. */
import type { ProcessEvidence, SeenCommand } from '../events/presence.ts'
import type { OpenCall } from '../state/thread.ts'
import { SECOND } from '../time.ts'

/** macOS rounds a start down to the second, and a row can be dated after the command that it started. */
export const START_SLACK = 2 * SECOND

/** Agents quote a command in their own ways when they hand it to a shell. */
const wordsOf = (text: string): string =>
  ` ${text
    .replace(/['"\\]/g, '')
    .replace(/[\s;&|()]+/g, ' ')
    .trim()} `

/** A shell's command line holds the command. A shell that has replaced itself shows only the last part of it. */
export function runsText({ commandLines }: SeenCommand, text: string): boolean {
  const wanted = wordsOf(text)
  const lines = commandLines.map(wordsOf)
  const [first = ''] = lines
  return (
    wanted.trim() !== '' &&
    (lines.some((line) => line.includes(wanted)) || (first.trim() !== '' && wanted.includes(first)))
  )
}

export const runsCall = (command: SeenCommand, { call }: OpenCall): boolean =>
  call.commands?.some(({ text }) => runsText(command, text)) ?? false

/** The commands that may belong to the call. One that was over by `since` belonged to an earlier call. */
export const commandsSince = ({ commands }: ProcessEvidence, open: OpenCall, since: number): SeenCommand[] =>
  commands.filter(
    ({ startedAt, lastSeenAt }) => startedAt >= open.started.at - START_SLACK && lastSeenAt >= since,
  )
