import { compress, decompress } from '@bokuweb/zstd-wasm'
import { measureFrame } from '../../src/sessions/tail/zstd-frame.ts'
import { zstdReady } from '../../src/sessions/tail/zstd-framing.ts'

// The library must be started only once.
await zstdReady

export const toLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

export const pack = (text) => Buffer.from(compress(Buffer.from(text), 3))

export const frameOf = (rows) => pack(toLines(rows))

/** The whole frames of a log. */
export function splitFrames(bytes) {
  const frames = []
  for (let rest = bytes, frame = measureFrame(rest); typeof frame === 'object'; frame = measureFrame(rest)) {
    frames.push(rest.subarray(0, frame.length))
    rest = rest.subarray(frame.length)
  }
  return frames
}

export const rowsOf = (frame) =>
  Buffer.from(decompress(frame))
    .toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
