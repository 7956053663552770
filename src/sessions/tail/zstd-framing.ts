import { decompress, init } from '@bokuweb/zstd-wasm'
import { requireWebAssembly } from '../../util/web-assembly.ts'
import type { Fault, RowSink } from '../store.ts'
import { type Framing, MAX_UNIT_BYTES, type Taken } from './framing.ts'
import { takeLines } from './lines.ts'
import { FRAME_MAGIC, type Frame, measureFrame } from './zstd-frame.ts'

requireWebAssembly()
/** Wait for it before the first frame is taken. */
export const zstdReady = init()

/** WebAssembly memory never shrinks, so the full limit is asked for only by a frame that needs it. */
const ROOM_TO_TRY = [1024 * 1024, MAX_UNIT_BYTES]
const NO_ROOM = /code -70$/
/** Unpacked bytes handed over in one go, which bounds how long the caller's thread is held. */
const BYTES_PER_TAKE = 1024 * 1024
/** How many later frames are tried before an unfinished one is taken to be still in the writing. */
const LOOK_AHEAD_FRAMES = 8

function unpack(bytes: Buffer, frame: Frame): Buffer | Fault {
  if (frame.skippable) return Buffer.alloc(0)
  // The library allocates a declared size whatever limit it is given.
  if ((frame.declaredSize ?? 0) > MAX_UNIT_BYTES) return 'oversized'
  for (const defaultHeapSize of ROOM_TO_TRY) {
    try {
      const unpacked = decompress(bytes.subarray(0, frame.length), { defaultHeapSize })
      return Buffer.from(unpacked.buffer, unpacked.byteOffset, unpacked.length)
    } catch (error) {
      if (frame.declaredSize !== undefined || !NO_ROOM.test(String(error))) return 'corrupt'
    }
  }
  return 'oversized'
}

/** A damaged length makes a frame look unfinished for ever. A sound frame after it shows that it is not. */
function hidesSoundFrame(bytes: Buffer): boolean {
  let at = 0
  for (let tries = 0; tries < LOOK_AHEAD_FRAMES; tries++) {
    at = bytes.indexOf(FRAME_MAGIC, at + 1)
    if (at < 0) break
    const frame = measureFrame(bytes.subarray(at))
    if (typeof frame !== 'string' && unpack(bytes.subarray(at), frame) !== 'corrupt') return true
  }
  return false
}

export class ZstdFraming implements Framing {
  /** Agents end frames between lines, but a general-purpose compressor does not. */
  #unfinishedLine = Buffer.alloc(0)

  take(bytes: Buffer, offset: number, reachesEnd: boolean, sink: RowSink): Taken {
    let taken = 0
    for (let handedOver = 0; taken < bytes.length && handedOver < BYTES_PER_TAKE; ) {
      const rest = bytes.subarray(taken)
      const frame = measureFrame(rest)
      if (frame === 'incomplete' && !(reachesEnd && hidesSoundFrame(rest))) break
      const content = typeof frame === 'string' ? 'corrupt' : unpack(rest, frame)
      if (typeof frame === 'string' || typeof content === 'string') {
        sink.fault(content === 'oversized' ? content : 'corrupt', offset + taken)
        return { bytes: taken, lostTrack: true }
      }
      this.#takeRows(content, offset + taken, sink)
      handedOver += content.length
      taken += frame.length
    }
    return { bytes: taken }
  }

  seek(bytes: Buffer): Taken {
    this.#unfinishedLine = Buffer.alloc(0)
    const at = bytes.indexOf(FRAME_MAGIC, 1)
    return at < 0 ? { bytes: Math.max(0, bytes.length - FRAME_MAGIC.length), lostTrack: true } : { bytes: at }
  }

  #takeRows(content: Buffer, offset: number, sink: RowSink): void {
    const text = this.#unfinishedLine.length === 0 ? content : Buffer.concat([this.#unfinishedLine, content])
    const rest = text.subarray(takeLines(text, () => offset, true, sink))
    if (rest.length > MAX_UNIT_BYTES) sink.fault('oversized', offset)
    this.#unfinishedLine = rest.length > MAX_UNIT_BYTES ? Buffer.alloc(0) : Buffer.from(rest)
  }
}
