import type { Decoder, Emit } from '../agents/agent.ts'
import type { AgentEvent, EventBody } from '../engine/events/events.ts'
import { type PlacedRow, readLatestRows } from './latest-rows.ts'

export interface LatestEvents {
  /** Of the log's own agent. Where the log's middle was left out, only facts come before the gap. */
  events: AgentEvent[]
  /** Adds what the log will have next. */
  append(body: EventBody): void
}

/** Rejects for a log that cannot be read, or is in an unknown format. */
export async function readLatestEvents(file: string, decoding: Promise<Decoder>): Promise<LatestEvents> {
  const [decoder, { header, rows, end }] = await Promise.all([decoding, readLatestRows(file)])
  let events: AgentEvent[] = []
  const place = { file, at: 0, offset: 0, index: 0 }
  const emit: Emit = (at, body, subagentId) => {
    place.at = at ?? place.at
    place.index++
    if (subagentId === undefined) events.push(Object.assign(body, place))
  }
  const append = (body: EventBody) => emit(undefined, body)
  const decode = ({ row, offset }: PlacedRow) => {
    place.offset = offset
    if (row) decoder.decode(row, emit)
    else append({ kind: 'lost' })
  }
  if (header) {
    header.forEach(decode)
    events = events.filter(({ kind }) => kind === 'facts')
    decoder.skipAhead?.()
    append({ kind: 'gap' })
  }
  rows.forEach(decode)
  place.offset = end
  return { events, append }
}
