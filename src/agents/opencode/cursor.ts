import type { CursorSink, ReadFrom, RowCursor } from '../../sessions/store.ts'
import { ChangeReader } from '../../sessions/stores/sqlite/change-reader.ts'
import type { Query } from '../../sessions/stores/sqlite/database.ts'
import { asNumber } from '../shared/fields.ts'
import type { Chunk, Entry, Position, Schema, Session } from './entries.ts'
import { openFiles, splitSource } from './files.ts'
import { expectingKnownTables, factsOf, findSession } from './schemas.ts'
import type { TextLog } from './text-log.ts'

const SLICE_BYTES = 256 * 1024
/** What a message with its parts usually takes. Fetching even an empty one costs about as much as parsing this. */
const MESSAGE_BYTES = 8 * 1024

interface Slice {
  schema: Schema
  session: Session
  lastMessageAt: number
  /** Where reading began, if messages before that were left out. */
  jumpedTo?: Position
  chunks: Chunk[]
  hasMore: boolean
}

/** The position of the last message up to `time`, or of one so many messages before that. */
function positionAt(query: Query, schema: Schema, session: Session, time: number, back: number) {
  const [row] = query(
    `select ${schema.order} from ${schema.messageTable} where session_id = ? and time_created between ? and ?
     order by time_created desc, id desc limit 1 offset ?`,
    session.id,
    session.createdAt,
    time,
    Math.ceil(back),
  )
  return row && (Object.values(row) as Position)
}

function jumpTarget(query: Query, schema: Schema, session: Session, from: ReadFrom): Position | undefined {
  // Far enough back for the reply that was under way at that time, and its prompt.
  if ('offset' in from) return positionAt(query, schema, session, session.createdAt + from.offset, 2)
  const fromEnd = (bytes: number) =>
    positionAt(query, schema, session, Number.MAX_SAFE_INTEGER, bytes / MESSAGE_BYTES)
  return fromEnd(from.minBytes) && fromEnd(from.lastBytes)
}

/**
 * Reads one session of a database as it changes. Only the messages that may still change are read again.
 * An offset is the number of milliseconds since the session was created, so every process finds the same one.
 */
export class SessionCursor implements RowCursor {
  offset = 0
  end = 0
  readonly #sessionId: string
  readonly #sink: CursorSink
  readonly #from?: ReadFrom
  readonly #changes: ChangeReader
  readonly #log: TextLog
  #schema?: Schema
  #facts?: string
  #position?: Position
  /** The keys of the entries after `#position` that have been handed over. */
  #handedOver = new Set<string>()
  #hasMore = true
  #logStamp?: string

  constructor(source: string, sink: CursorSink, from?: ReadFrom) {
    const { path, sessionId } = splitSource(source)
    const { database, log } = openFiles(path)
    this.#sessionId = sessionId
    this.#sink = sink
    this.#from = from
    this.#changes = new ChangeReader(database)
    this.#log = log
  }

  /** The text log can only add to a reply that is under way. */
  get #needsLog(): boolean {
    return this.#handedOver.size > 0
  }

  get watchPaths(): string[] {
    return [...this.#changes.database.files, ...(this.#needsLog ? this.#log.paths.slice(0, 2) : [])]
  }

  hasChanged(): boolean {
    return (
      this.#hasMore || this.#changes.hasChanged() || (this.#needsLog && this.#log.stamp() !== this.#logStamp)
    )
  }

  async readSlice(bytes = SLICE_BYTES): Promise<boolean> {
    // The log is read first, so that an approval is never judged against an older state of its call.
    this.#logStamp = this.#log.stamp()
    await this.#log.catchUp()
    this.#hasMore = true
    const slice = await this.#changes.read(expectingKnownTables((query) => this.#fetch(query, bytes)))
    if (!slice) return false
    this.#handOver(slice)
    this.#hasMore = slice.hasMore
    return slice.hasMore
  }

  #fetch(query: Query, bytes: number): Slice {
    const found = findSession(query, this.#sessionId)
    if (!found) throw Object.assign(new Error('the session is not in the database'), { code: 'ENOENT' })
    const { schema, session } = found
    const reached = schema === this.#schema ? this.#position : undefined
    const jumpedTo = !reached && this.#from ? jumpTarget(query, schema, session, this.#from) : undefined
    const [last] = query(
      `select max(time_created) as time from ${schema.messageTable} where session_id = ?`,
      session.id,
    )
    const slice: Slice = {
      ...found,
      lastMessageAt: asNumber(last?.time) ?? 0,
      jumpedTo,
      chunks: [],
      hasMore: false,
    }
    let room = bytes
    for (const chunk of schema.chunksAfter(
      query,
      session,
      reached ?? jumpedTo ?? schema.start(session),
      this.#log.notes,
    )) {
      slice.chunks.push(chunk)
      room -= Math.max(chunk.bytes, MESSAGE_BYTES)
      if (room <= 0 && chunk.settledAt) return { ...slice, hasMore: true }
    }
    return slice
  }

  #handOver({ schema, session, lastMessageAt, jumpedTo, chunks }: Slice): void {
    if (schema !== this.#schema) this.#begin(schema, session)
    const facts = factsOf(session, schema)
    if (JSON.stringify(facts) !== this.#facts) {
      this.#facts = JSON.stringify(facts)
      this.#sink.row({ time: session.createdAt + this.offset, body: { kind: 'facts', facts } }, this.offset)
    }
    if (jumpedTo) {
      this.#position = jumpedTo
      this.#sink.gap()
    }
    const earlier = this.#handedOver
    this.#handedOver = new Set()
    for (const { entries, settledAt } of chunks) {
      for (const entry of entries) {
        if (!earlier.has(entry.key)) this.#send(entry, session)
        this.#handedOver.add(entry.key)
      }
      if (!settledAt) continue
      this.#position = settledAt
      this.#handedOver.clear()
    }
    this.end = Math.max(this.offset, lastMessageAt - session.createdAt)
  }

  #begin(schema: Schema, session: Session): void {
    if (this.#schema) this.#sink.restart()
    this.#schema = schema
    this.#position = schema.start(session)
    this.#facts = undefined
    this.#handedOver.clear()
    this.offset = 0
  }

  #send(entry: Entry, session: Session): void {
    this.offset = Math.max(this.offset, entry.time - session.createdAt)
    if (entry.body.kind === 'fault') this.#sink.fault(entry.body.fault, this.offset)
    else this.#sink.row(entry, this.offset)
  }
}
