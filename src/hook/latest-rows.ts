import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'
import type { Row } from '../agents/agent.ts'
import type { Framing } from '../sessions/tail/framing.ts'
import { lineFraming } from '../sessions/tail/lines.ts'
import { startsWithFrame } from '../sessions/tail/zstd-frame.ts'

// These bound the hook's time. A `Tail` takes more than all of this in its first slice.
const PLAIN = { head: 128 * 1024, tail: 1024 * 1024 }
const COMPRESSED = { head: 2 * 1024, tail: 64 * 1024 }
const MAX_ROWS = 400

/** `row` is undefined for one that is damaged. */
export interface PlacedRow {
  row: Row | undefined
  offset: number
}

export interface LatestRows {
  /** The log's first row, where those between it and `rows` were left out. */
  header?: PlacedRow[]
  rows: PlacedRow[]
  /** Where the next row will be. */
  end: number
}

function takeRows(framing: Framing, bytes: Buffer, start: number): { rows: PlacedRow[]; end: number } {
  const rows: PlacedRow[] = []
  const sink = {
    row: (row: Row, offset: number) => rows.push({ row, offset }),
    fault: (_: unknown, offset: number) => rows.push({ row: undefined, offset }),
  }
  let done = 0
  for (let isLost = start > 0; done < bytes.length; ) {
    const rest = bytes.subarray(done)
    const taken = isLost ? framing.seek(rest) : framing.take(rest, start + done, true, sink)
    if (taken.bytes === 0 && isLost === (taken.lostTrack ?? false)) break
    done += taken.bytes
    isLost = taken.lostTrack ?? false
  }
  return { rows, end: start + done }
}

async function zstdFraming(): Promise<Framing> {
  // Optimising the decoder takes far longer than a few frames do, and the process cannot exit meanwhile.
  const { setFlagsFromString } = await import('node:v8')
  setFlagsFromString('--wasm-tiering-budget=2000000000')
  return new (await import('../sessions/tail/zstd-framing.ts')).ZstdFraming()
}

export async function readLatestRows(file: string): Promise<LatestRows> {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
  const read = (offset: number, length: number) => {
    const bytes = Buffer.allocUnsafe(length)
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset))
  }
  try {
    const isCompressed = startsWithFrame(read(0, 4))
    const framing = isCompressed ? await zstdFraming() : lineFraming
    const { head, tail } = isCompressed ? COMPRESSED : PLAIN
    const start = Math.max(0, fstatSync(descriptor).size - tail)
    const first = start > 0 ? takeRows(framing, read(0, head), 0).rows : undefined
    const { rows, end } = takeRows(framing, read(start, tail), start)
    if (!first && rows.length <= MAX_ROWS) return { rows, end }
    return { header: (first ?? rows).slice(0, 1), rows: rows.slice(-MAX_ROWS), end }
  } finally {
    closeSync(descriptor)
  }
}
