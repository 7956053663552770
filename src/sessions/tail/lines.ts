import type { RowSink } from '../store.ts'
import type { Framing } from './framing.ts'

const NEWLINE = 0x0a
const LINE_OPENING = 16

/** Trimming also takes a carriage return and a byte order mark. */
const lineIn = (bytes: Buffer, start: number, end: number): string =>
  bytes.toString('utf8', start, end).trim()

function parseRow(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line)
    const isRow = typeof value === 'object' && value !== null && !Array.isArray(value)
    return isRow ? (value as Record<string, unknown>) : undefined
  } catch {
    return undefined
  }
}

/** Hands over each whole line, and returns the bytes that they took. */
export function takeLines(
  bytes: Buffer,
  offsetOf: (lineStart: number) => number,
  reachesEnd: boolean,
  sink: RowSink,
): number {
  let start = 0
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    const line = lineIn(bytes, start, end)
    const row = line === '' ? null : parseRow(line)
    if (row) sink.row(row, offsetOf(start))
    else if (row === undefined) sink.fault('corrupt', offsetOf(start))
    start = end + 1
  }
  // No part of a JSON object is itself one, so a last line that parses lacks only its newline.
  const last = reachesEnd && start < bytes.length && parseRow(lineIn(bytes, start, bytes.length))
  if (!last) return start
  sink.row(last, offsetOf(start))
  return bytes.length
}

export const lineFraming: Framing = {
  take(bytes, offset, reachesEnd, sink) {
    const taken = takeLines(bytes, (start) => offset + start, reachesEnd, sink)
    const unfinished = reachesEnd ? lineIn(bytes, taken, Math.min(bytes.length, taken + LINE_OPENING)) : ''
    if (unfinished === '' || unfinished.startsWith('{')) return { bytes: taken }
    // Whatever else is written, this will not become a row.
    sink.fault('corrupt', offset + taken)
    return { bytes: bytes.length, lostTrack: true }
  },
  seek(bytes) {
    const end = bytes.indexOf(NEWLINE)
    return end < 0 ? { bytes: bytes.length, lostTrack: true } : { bytes: end + 1 }
  },
}
