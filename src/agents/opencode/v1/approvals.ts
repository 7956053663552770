/** The database says `running` during an approval. Only the text log says that opencode asked, and not for which call. */

import { isDeepStrictEqual } from 'node:util'
import { MINUTE, SECOND } from '../../../engine/time.ts'
import type { Row } from '../../agent.ts'
import { asRow, asText } from '../../shared/fields.ts'
import { AUTO_ANSWER_MS, isQuick, shapeOfCall } from '../calls.ts'
import { type Entry, entryMaker, type StoredRow } from '../entries.ts'
import type { Ask, LogNotes } from '../log-notes.ts'
import type { Message } from './exchange.ts'

/** Nothing shows that a fetch or an MCP tool was approved. By default, both give up before this. */
const UNSEEN_ANSWER_MS = MINUTE
/** Older logs round their times down to the second. */
const LOG_ROUNDING_MS = SECOND
/** opencode asks whether to go on after this many identical calls in one reply. */
const REPEATS_THAT_ASK = 3

export interface CallState {
  callId: string
  tool: string
  input: Row
  part: StoredRow
  /** A command, a sub-agent and an edit gain `metadata` once they are allowed. */
  hasStarted: boolean
  endedAt?: number
  wasDenied: boolean
}

const showsItsStart = (tool: string): boolean => tool === 'bash' || tool === 'task'

function isFor({ permission, patterns }: Ask, { tool, input }: CallState): boolean {
  if (permission === 'external_directory') return tool === 'bash' || isQuick(tool)
  if (permission === 'edit') return shapeOfCall(tool, input, { shellTools: [] }).role === 'write'
  if (permission !== tool) return false
  const command = asText(input.command) ?? ''
  // Its patterns are the simple commands that make up the line.
  return tool !== 'bash' || patterns.every((pattern) => command.includes(pattern))
}

function isLastRepeat({ tool, input, part }: CallState, { parts }: Message): boolean {
  const same = parts.filter(
    ({ data }) => data.tool === tool && isDeepStrictEqual(asRow(data.state).input, input),
  )
  return same.length >= REPEATS_THAT_ASK && same.at(-1) === part
}

export function approvalEntries(call: CallState, reply: Message, notes: LogNotes): Entry[] {
  const { callId, tool, part, hasStarted, endedAt, wasDenied } = call
  const entry = entryMaker(part.id)
  const asks = notes
    .asksBeside(reply.id)
    .filter(({ at }) => at > part.createdAt - LOG_ROUNDING_MS && at <= (endedAt ?? Infinity))
  const asked = { kind: 'approval-asked', id: callId, callId, tool, settlesAfterMs: AUTO_ANSWER_MS } as const
  const ask = asks.find((ask) => isFor(ask, call))
  if (ask) {
    const askedAt = Math.max(ask.at, part.createdAt)
    const decided = { kind: 'approval-decided', id: callId, allowed: !wasDenied } as const
    const decidedAt = endedAt ?? (hasStarted ? part.updatedAt : undefined)
    if (decidedAt === undefined) {
      const isAnswerVisible = showsItsStart(tool) || isQuick(tool)
      return [
        entry(
          askedAt,
          isAnswerVisible ? asked : { ...asked, settlesAfterMs: UNSEEN_ANSWER_MS, mayBeAnswered: true },
        ),
      ]
    }
    // Read afterwards, a slow call does not tell its wait from its run. It is then shown with no wait.
    const waitedAllAlong = isQuick(tool) || !hasStarted
    return [entry(waitedAllAlong ? askedAt : decidedAt, asked), entry(decidedAt, decided)]
  }
  // The repeated calls run meanwhile, and stay open until the user answers. None of them is what is asked about.
  const repeatAsk = asks.find(({ permission }) => permission === 'doom_loop')
  if (!repeatAsk || !isLastRepeat(call, reply)) return []
  const id = `${callId} repeated`
  return [
    entry(Math.max(repeatAsk.at, part.createdAt), { ...asked, id, callId: undefined }, 'repeat asked'),
    ...(endedAt
      ? [entry(endedAt, { kind: 'approval-decided', id, allowed: !wasDenied }, 'repeat decided')]
      : []),
  ]
}
