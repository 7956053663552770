import type { Failure, FailureKind } from '../../../engine/events/events.ts'
import { HOUR } from '../../../engine/time.ts'
import { type Row, UnknownFormatError } from '../../agent.ts'
import { describeFailure, failureKindOfStatus } from '../../shared/failures.ts'
import { asNumber, asRow, asRows, asText } from '../../shared/fields.ts'
import {
  type Entry,
  type EntryBody,
  entryMaker,
  inTimeOrder,
  type Session,
  type StoredRow,
  usageOf,
} from '../entries.ts'
import type { LogNotes } from '../log-notes.ts'
import { callEntries } from './tool-calls.ts'

const KIND_OF_ERROR = new Map<unknown, FailureKind>([
  ['provider.auth', 'access'],
  ['provider.quota', 'quota'],
  ['provider.rate-limit', 'rate-limit'],
  ['provider.transport', 'network'],
  ['output-limit', 'output-limit'],
])

const RETRIES_COUNTED = 50

export function failureOf(error: unknown, at: number): Failure {
  const { type, status, message } = asRow(error)
  return describeFailure(
    KIND_OF_ERROR.get(type) ?? failureKindOfStatus(asNumber(status)),
    asText(message) ?? '',
    at,
  )
}

/** Each retry overwrites the row's time. Its id keeps the first one, as the lowest 36 bits of the milliseconds. */
function firstAttemptAt({ id, createdAt }: StoredRow): number {
  const earlierBy = (createdAt % 2 ** 36) - Number.parseInt(id.slice(4, 13), 16)
  return earlierBy > 0 && earlierBy < 24 * HOUR ? createdAt - earlierBy : createdAt
}

/** Only the coming attempt is stored. Earlier ones that were not seen are dated at the request. */
function retryEntries(reply: StoredRow, requestedAt: number): Entry[] {
  const { attempt, at, error } = asRow(reply.data.retry)
  const latest = asNumber(attempt) ?? 0
  const entries: Entry[] = []
  for (let number = Math.max(2, latest - RETRIES_COUNTED); number <= latest; number++) {
    const time = number === latest ? reply.updatedAt : requestedAt
    const delayMs = number === latest ? Math.max(0, (asNumber(at) ?? 0) - time) : undefined
    entries.push(
      entryMaker(reply.id)(
        time,
        { kind: 'retry', failure: failureOf(error, time), delayMs },
        `retry ${number}`,
      ),
    )
  }
  return entries
}

function contentEntries(reply: StoredRow, content: Row[], notes: LogNotes): Entry[] {
  const { streamed, completed } = asRow(reply.data.time)
  return content.flatMap((item, index) => {
    const entry = entryMaker(`${reply.id} ${index}`)
    if (item.type === 'tool') return callEntries(item, content, reply, notes)
    if (item.type !== 'text' && item.type !== 'reasoning')
      return [entry(reply.createdAt, { kind: 'unknown' })]
    // A text has no time of its own. It was complete when whatever follows it began.
    const nextAt = content.slice(index + 1).map(({ time }) => asRow(time).created)
    const endedAt = [asRow(item.time).completed, ...nextAt, streamed, completed].map(asNumber).find(Boolean)
    const text = asText(item.text)
    return [
      endedAt && text
        ? entry(endedAt, { kind: item.type, text })
        : entry(endedAt ?? reply.updatedAt, { kind: 'heartbeat' }),
    ]
  })
}

/** No `idle` row follows a refused call, nor any turn of a session that was copied from version 1. */
function endWithoutIdleRow({ data }: StoredRow, session: Session, at: number): EntryBody | undefined {
  if (asRow(data.error).type === 'aborted') return { kind: 'turn-end', outcome: 'interrupted' }
  if (!/^[01]\./.test(asText(session.row.version) ?? '')) return undefined
  if (data.error) return { kind: 'turn-end', outcome: 'failed', failure: failureOf(data.error, at) }
  const hasCalls = asRows(data.content).some(({ type }) => type === 'tool')
  return data.finish === 'stop' && !hasCalls ? { kind: 'turn-end', outcome: 'completed' } : undefined
}

export function replyEntries(reply: StoredRow, session: Session, notes: LogNotes): Entry[] {
  const { content, model, time, tokens } = reply.data
  if (!Array.isArray(content)) throw new UnknownFormatError(asText(session.row.version))
  const entry = entryMaker(reply.id)
  const requestedAt = firstAttemptAt(reply)
  const entries = [
    entry(requestedAt, { kind: 'request', model: asText(asRow(model).id) }),
    ...inTimeOrder([...contentEntries(reply, asRows(content), notes), ...retryEntries(reply, requestedAt)]),
  ]
  const finishedAt = asNumber(asRow(time).completed)
  if (finishedAt === undefined) return entries
  const usage = usageOf(tokens)
  if (usage) entries.push(entry(finishedAt, usage))
  const end = endWithoutIdleRow(reply, session, finishedAt)
  return end ? [...entries, entry(finishedAt, end)] : entries
}
