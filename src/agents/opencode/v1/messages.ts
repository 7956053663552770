/** opencode 1 keeps a row in `message` for each prompt and each model request, and their content in `part`. */

import { type Query, unlessOversized } from '../../../sessions/stores/sqlite/database.ts'
import { type Chunk, type Position, parseStored, type Schema, type Session } from '../entries.ts'
import type { LogNotes } from '../log-notes.ts'
import { type Exchange, entriesOf, isFinished, type Message } from './exchange.ts'

const COLUMNS = `id, time_created, time_updated, ${unlessOversized('data')} as data`

const positionOf = ({ createdAt, id }: Message): Position => [createdAt, id]

function messageAfter(query: Query, session: Session, position: Position): Message | undefined {
  const [row] = query(
    `select ${COLUMNS} from message where session_id = ? and (time_created, id) > (?, ?)
     order by time_created, id limit 1`,
    session.id,
    ...position,
  )
  if (!row) return undefined
  const parts = query(`select ${COLUMNS} from part where message_id = ? order by id`, String(row.id))
  return { ...parseStored(row), parts: parts.map(parseStored) }
}

/** A prompt counts once a reply to it has begun. Until then it may be queued, or never meant to be answered. */
function exchangeAfter(query: Query, session: Session, position: Position): Exchange | undefined {
  const inputs: Message[] = []
  let message = messageAfter(query, session, position)
  // Only a user's message, which gains the diffs of its whole turn, grows too large to read.
  while (message?.data.role === 'user' || message?.fault === 'oversized') {
    inputs.push(message)
    message = messageAfter(query, session, positionOf(message))
  }
  return message && { inputs, reply: message }
}

function* chunksAfter(query: Query, session: Session, position: Position, notes: LogNotes): Generator<Chunk> {
  for (let exchange = exchangeAfter(query, session, position); exchange; ) {
    const { inputs, reply } = exchange
    const next = exchangeAfter(query, session, positionOf(reply))
    const rows = [...inputs, reply].flatMap((message) => [message, ...message.parts])
    yield {
      entries: entriesOf(exchange, next, notes),
      bytes: rows.reduce((sum, { bytes }) => sum + bytes, 0),
      settledAt: next || isFinished(reply) ? positionOf(reply) : undefined,
    }
    exchange = next
  }
}

export const v1: Schema = {
  sessionTable: 'session',
  messageTable: 'message',
  order: 'time_created, id',
  approvals: 'logged',
  start: ({ createdAt }) => [createdAt, ''],
  chunksAfter,
}
