/** opencode updates its rows in place. Both versions are read as entries: things that happened once, at a known time. */

import type { EventBody } from '../../engine/events/events.ts'
import type { Fault } from '../../sessions/store.ts'
import type { Query } from '../../sessions/stores/sqlite/database.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText, isRow, parseJson } from '../shared/fields.ts'
import type { LogNotes } from './log-notes.ts'

export type EntryBody =
  | Exclude<EventBody, { kind: 'call' | 'request' }>
  | { kind: 'request'; model?: string }
  | {
      kind: 'tool'
      id: string
      tool: string
      input: unknown
      replyId: string
      probablyPendingAfterMs?: number
    }
  | { kind: 'fault'; fault: Fault }
  | { kind: 'unknown' }

/** `key` is the same whenever the row is read again, so that an entry is handed over only once. */
export type Entry = { key: string; time: number; body: EntryBody }

/** A place among a session's messages, as the values of the columns that order them. */
export type Position = (string | number)[]

/** The entries of one or a few messages. */
export interface Chunk {
  entries: Entry[]
  bytes: number
  /** Set once nothing up to here will change any more. */
  settledAt?: Position
}

export interface Session {
  id: string
  createdAt: number
  row: Row
}

/** The tables of one major version. */
export interface Schema {
  sessionTable: string
  messageTable: string
  /** The columns of a `Position`. */
  order: string
  approvals: 'logged' | 'unlogged'
  /** A fork starts with a copy of another session's messages, which keep their old times and are left out. */
  start(session: Session): Position
  chunksAfter(query: Query, session: Session, position: Position, notes: LogNotes): Iterable<Chunk>
}

/** A message or part, with its JSON parsed. Where that fails, `data` is empty and `fault` says why. */
export interface StoredRow {
  id: string
  createdAt: number
  updatedAt: number
  bytes: number
  data: Row
  fault?: Fault
}

export function parseStored({ id, time_created, time_updated, data: text }: Row): StoredRow {
  const json = asText(text)
  const data = json && parseJson(json)
  return {
    id: String(id),
    createdAt: asNumber(time_created) ?? 0,
    updatedAt: asNumber(time_updated) ?? 0,
    bytes: json?.length ?? 0,
    data: asRow(data),
    fault: isRow(data) ? undefined : text === null ? 'oversized' : 'corrupt',
  }
}

/** Makes the entries of one row or call. Without a `name`, it can have only one entry of each kind. */
export const entryMaker =
  (id: string) =>
  (time: number, body: EntryBody, name: string = body.kind): Entry => ({ key: `${id} ${name}`, time, body })

export const inTimeOrder = (entries: Entry[]): Entry[] => entries.sort((a, b) => a.time - b.time)

export function usageOf(tokens: unknown): EntryBody | undefined {
  const { input, output, reasoning, cache } = asRow(tokens)
  const count = (value: unknown) => asNumber(value) ?? 0
  const counts = {
    input: count(input),
    output: count(output) + count(reasoning),
    cacheRead: count(asRow(cache).read),
    cacheWrite: count(asRow(cache).write),
  }
  return Object.values(counts).some(Boolean) ? { kind: 'usage', tokens: counts } : undefined
}
