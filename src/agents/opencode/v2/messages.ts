/** opencode 2 keeps a row in `session_message` for each prompt, each model request and each end of a turn. */

import { type Query, unlessOversized } from '../../../sessions/stores/sqlite/database.ts'
import { asRow, asText } from '../../shared/fields.ts'
import {
  type Chunk,
  type Entry,
  type EntryBody,
  entryMaker,
  type Position,
  parseStored,
  type Schema,
  type Session,
  type StoredRow,
} from '../entries.ts'
import type { LogNotes } from '../log-notes.ts'
import { failureOf, replyEntries } from './reply.ts'

/** A `shell` row is the user's own `!command`, which opens no turn. */
const BOOKKEEPING: ReadonlySet<unknown> = new Set([
  'system',
  'skill',
  'shell',
  'agent-switched',
  'model-switched',
  'location-switched',
])

function turnEnd({ data, createdAt }: StoredRow): EntryBody | undefined {
  if (data.outcome === 'failed')
    return { kind: 'turn-end', outcome: 'failed', failure: failureOf(data.error, createdAt) }
  if (data.outcome === 'interrupted') return { kind: 'turn-end', outcome: 'interrupted' }
  return data.outcome === 'succeeded' ? { kind: 'turn-end', outcome: 'completed' } : undefined
}

/** opencode tells the model that a background command or sub-agent has ended. */
function backgroundEnd({ data }: StoredRow): EntryBody | undefined {
  const [job, child] = [asText(asRow(data.metadata).jobID), asText(asRow(data.metadata).childID)]
  if (child) return { kind: 'subagent-end', id: child }
  return job ? { kind: 'job-end', id: job } : undefined
}

function entriesOf(type: unknown, row: StoredRow, session: Session, notes: LogNotes): Entry[] {
  const { createdAt, data, fault } = row
  const entry = entryMaker(row.id)
  if (BOOKKEEPING.has(type)) return []
  if (fault) return [entry(createdAt, { kind: 'fault', fault })]
  switch (type) {
    case 'user':
      return [entry(createdAt, { kind: 'prompt', text: asText(data.text) ?? '' })]
    case 'assistant':
      return replyEntries(row, session, notes)
    case 'idle':
      return [entry(createdAt, turnEnd(row) ?? { kind: 'fault', fault: 'corrupt' })]
    case 'synthetic': {
      const end = backgroundEnd(row)
      return end ? [entry(createdAt, end)] : []
    }
    case 'compaction': {
      const start = entry(createdAt, { kind: 'compaction', phase: 'start' })
      return data.status === 'running'
        ? [start]
        : [start, entry(row.updatedAt, { kind: 'compaction', phase: 'end' }, 'end')]
    }
    default:
      return [entry(createdAt, { kind: 'unknown' })]
  }
}

function* chunksAfter(query: Query, session: Session, start: Position, notes: LogNotes): Generator<Chunk> {
  let isReplyOpen = false
  for (let position = start; ; ) {
    const [found] = query(
      `select seq, type, id, time_created, time_updated, ${unlessOversized('data')} as data from session_message
       where session_id = ? and seq > ? and +time_created >= ? order by seq limit 1`,
      session.id,
      ...position,
      session.createdAt,
    )
    if (!found) return
    const { type, seq } = found
    const row = parseStored(found)
    const entries = entriesOf(type, row, session, notes)
    // A killed server leaves its reply open for good.
    if (isReplyOpen && (type === 'user' || type === 'assistant')) {
      entries.unshift(entryMaker(row.id)(row.createdAt, { kind: 'resumed' }))
    }
    if (type === 'assistant') isReplyOpen = !row.fault && asRow(row.data.time).completed === undefined
    else if (type === 'user' || type === 'idle') isReplyOpen = false
    const isCompacting = type === 'compaction' && row.data.status === 'running'
    position = [Number(seq)]
    yield { entries, bytes: row.bytes, settledAt: isReplyOpen || isCompacting ? undefined : position }
  }
}

export const v2: Schema = {
  sessionTable: 'session_v2',
  messageTable: 'session_message',
  order: 'seq',
  approvals: 'unlogged',
  start: () => [-1],
  chunksAfter,
}
