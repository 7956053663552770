import { RecentMap } from '../../util/recent-map.ts'
import { refOf } from '../events/events.ts'
import { REPLY_KEPT, startAndEnd } from '../state/fold-turns.ts'
import { plainText } from '../state/sameness.ts'
import { gistOfReply } from './reply-gist.ts'
import { maskSecrets } from './secrets.ts'
import type { Evidence } from './snapshot.ts'

const COMMAND_LENGTH = 400
const SENTENCE_LENGTH = 240
/** Masked along with what is kept, so that a secret across the cut is still recognised. */
const MASK_MARGIN = 2000
const ERROR_SEARCHED = 4000
const GISTS_KEPT = 100

/** The start of a log's text, with secrets masked. */
export function maskedExcerpt(text: string, length: number): string {
  const masked = maskSecrets(text.slice(0, length + MASK_MARGIN)).trim()
  const characters = masked.length > length ? [...masked] : []
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : masked
}

const STACK_FRAME = /^\s+at .*$/gm
const THROWN = /(?:Error|Exception)(?: \[\w+\])?: /
const NAMES_ERROR = /error|exception|fatal|fail|panic|denied|not found|cannot|no such/i

/** The last line that names an error, or else the end of the output. */
function gistOfError(text: string): string {
  const end = maskSecrets(text.slice(-ERROR_SEARCHED)).replace(STACK_FRAME, '')
  const lines = end.split('\n').map(plainText)
  const named =
    lines.findLast((line) => THROWN.test(line)) ?? lines.findLast((line) => NAMES_ERROR.test(line))
  if (named) return maskedExcerpt(named, SENTENCE_LENGTH)
  const plain = [...plainText(end)]
  return plain.length > SENTENCE_LENGTH ? `…${plain.slice(1 - SENTENCE_LENGTH).join('')}` : plain.join('')
}

const optional = <From, To>(value: From | undefined, convert: (value: From) => To): To | undefined =>
  value === undefined ? undefined : convert(value)

const command = (text: string) => maskedExcerpt(text, COMMAND_LENGTH)
const sentence = (text: string) => maskedExcerpt(text, SENTENCE_LENGTH)

/** A reply is presented again for every snapshot. */
const gists = new RecentMap<string, string>(GISTS_KEPT)

function replyGist(reply: string): string {
  const gist = gists.get(reply) ?? sentence(gistOfReply(startAndEnd(reply)))
  if (reply.length <= REPLY_KEPT) gists.set(reply, gist)
  return gist
}

/** The only way for a log's text to leave the engine in a verdict. */
export const presentEvidence = (evidence: Evidence): Evidence => ({
  basis: evidence.basis,
  count: evidence.count,
  cycle: evidence.cycle,
  restartedBy: evidence.restartedBy,
  limitMs: evidence.limitMs,
  turnMs: evidence.turnMs,
  noReply: evidence.noReply,
  goesOnAt: evidence.goesOnAt,
  resetsAt: evidence.failure?.resetsAt,
  hasReset: evidence.hasReset,
  call: optional(evidence.call, ({ tool, subject }) => ({ tool: sentence(tool), subject: command(subject) })),
  destructive: optional(evidence.destructive, command),
  unchecked: evidence.unchecked,
  error: optional(evidence.error, gistOfError),
  failure: optional(evidence.failure, (failure) => ({ ...failure, message: sentence(failure.message) })),
  reply: optional(evidence.reply, replyGist),
  editor: evidence.editor,
  job: optional(evidence.job, command),
  subagent: optional(evidence.subagent, sentence),
  first: optional(evidence.first, refOf),
  last: optional(evidence.last, refOf),
})
