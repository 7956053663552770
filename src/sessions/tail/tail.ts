import { closeSync, constants, fstatSync, openSync, readSync, type Stats, statSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import type { CursorSink, ReadFrom, RowCursor } from '../store.ts'
import { type Framing, MAX_UNIT_BYTES } from './framing.ts'
import { lineFraming } from './lines.ts'
import { startsWithFrame } from './zstd-frame.ts'

const SLICE_BYTES = 512 * 1024
/** A checksum of this much before the offset shows a file that was both rewritten and extended between two reads. */
const CHECKED_BYTES = 64 * 1024
/** Until it covers this much, the checksum is extended by what has been read, which saves reading all of it again. */
const MOST_CHECKED_BYTES = 72 * 1024
/** Compressed logs pack about this many times tighter. */
const PACKING = 4

interface Position {
  /** The end of the last whole line or frame. */
  offset: number
  /** Of the bytes from `checkedFrom` to `offset`. */
  checksum: number
  checkedFrom: number
  lostTrack: boolean
  framing?: Framing
  skipTarget?: number
}

const startOfFile = (): Position => ({ offset: 0, checksum: 0, checkedFrom: 0, lostTrack: false })

/** Shared by all tails, as a slice is done with before anything else runs. Fresh memory costs more than the read. */
const sliceMemory = Buffer.allocUnsafeSlow(SLICE_BYTES)

function readAt(descriptor: number, offset: number, length: number, memory?: Buffer): Buffer {
  const bytes = memory && length <= memory.length ? memory : Buffer.allocUnsafe(length)
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset))
}

const checksumOf = (descriptor: number, from: number, to: number): number =>
  crc32(readAt(descriptor, from, to - from, sliceMemory))

function skipTargetOf(from: ReadFrom, size: number, packing: number): number {
  if ('offset' in from) return from.offset
  return size > from.minBytes / packing ? size - Math.ceil(from.lastBytes / packing) : 0
}

async function openZstdFraming(): Promise<Framing> {
  const { ZstdFraming, zstdReady } = await import('./zstd-framing.ts')
  await zstdReady
  return new ZstdFraming()
}

const isSameContent = (a: Stats, b: Stats): boolean =>
  a.size === b.size && a.ino === b.ino && a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs

/**
 * Follows one growing file of JSON lines, plain or in zstd frames. It holds no descriptor between
 * reads, so the agent stays free to rename or delete the file on any system.
 */
export class Tail implements RowCursor {
  readonly watchPaths: readonly string[]
  end = 0
  #position = startOfFile()
  #inode?: number
  #readToEndAt?: Stats

  constructor(
    private readonly file: string,
    private readonly sink: CursorSink,
    private readonly from?: ReadFrom,
  ) {
    this.watchPaths = [file]
  }

  get offset(): number {
    return this.#position.offset
  }

  hasChanged(): boolean {
    try {
      return !this.#readToEndAt || !isSameContent(this.#readToEndAt, statSync(this.file))
    } catch {
      return true
    }
  }

  async readSlice(bytes = SLICE_BYTES): Promise<boolean> {
    const before = this.#readToEndAt
    this.#readToEndAt = undefined
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    const descriptor = openSync(this.file, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      const stats = fstatSync(descriptor)
      if (!stats.isFile()) throw new Error('not a regular file')
      this.end = stats.size
      this.#restartIfRewritten(descriptor, stats, before)
      const framing = this.#position.framing ?? (await this.#chooseFraming(descriptor, stats.size))
      const more = framing !== undefined && this.#advance(descriptor, stats.size, framing, bytes)
      if (!more) this.#readToEndAt = stats
      return more
    } finally {
      closeSync(descriptor)
    }
  }

  #restartIfRewritten(descriptor: number, stats: Stats, before: Stats | undefined): void {
    const { offset, checksum, checkedFrom } = this.#position
    // The checksum covers the whole of a short file. In a longer one, a write that adds nothing edited some part.
    const mayBeEdited = checkedFrom > 0 && stats.size === before?.size && stats.mtimeMs !== before.mtimeMs
    const isSameFile =
      stats.ino === this.#inode &&
      stats.size >= offset &&
      !mayBeEdited &&
      checksumOf(descriptor, checkedFrom, offset) === checksum
    this.#inode = stats.ino
    if (isSameFile && (offset > 0 || this.#position.lostTrack)) return
    this.#position = startOfFile()
    if (offset > 0) this.sink.restart()
  }

  async #chooseFraming(descriptor: number, size: number): Promise<Framing | undefined> {
    if (size < 4) return undefined
    const compressed = startsWithFrame(readAt(descriptor, 0, 4))
    this.#position.framing = compressed ? await openZstdFraming() : lineFraming
    this.#position.skipTarget = this.from && skipTargetOf(this.from, size, compressed ? PACKING : 1)
    return this.#position.framing
  }

  #advance(descriptor: number, size: number, framing: Framing, sliceBytes: number): boolean {
    this.#skipAhead(descriptor)
    const { offset, lostTrack: wasLost } = this.#position
    for (let length = sliceBytes; ; length = Math.min(length * 4, MAX_UNIT_BYTES + 1)) {
      const bytes = readAt(descriptor, offset, Math.max(0, Math.min(length, size - offset)), sliceMemory)
      const reachesEnd = offset + length >= size
      const taken = wasLost ? framing.seek(bytes) : framing.take(bytes, offset, reachesEnd, this.sink)
      const lostTrack = taken.lostTrack ?? false
      if (taken.bytes > 0 || lostTrack !== wasLost) {
        this.#movePast(descriptor, bytes.subarray(0, taken.bytes), lostTrack)
        return this.#position.offset < size
      }
      if (bytes.length > MAX_UNIT_BYTES) {
        this.sink.fault('oversized', offset)
        this.#moveTo(descriptor, offset + MAX_UNIT_BYTES, true)
        return true
      }
      if (reachesEnd || wasLost) return false
    }
  }

  #skipAhead(descriptor: number): void {
    const { offset, skipTarget = 0 } = this.#position
    if (offset === 0 || skipTarget <= offset) return
    this.#position.skipTarget = undefined
    this.sink.gap()
    const lineStart = this.#position.framing === lineFraming && this.#findLineStart(descriptor, skipTarget)
    // One byte early, so that a frame which starts exactly at the target is found.
    this.#moveTo(descriptor, lineStart || skipTarget - 1, !lineStart)
  }

  /** A line is taken from its start, so that one which is too long is not passed over in silence. */
  #findLineStart(descriptor: number, within: number): number | undefined {
    const { offset } = this.#position
    for (let end = within; within - end <= MAX_UNIT_BYTES; end -= SLICE_BYTES) {
      const start = Math.max(offset, end - SLICE_BYTES)
      const newline = readAt(descriptor, start, end - start, sliceMemory).lastIndexOf('\n')
      if (newline >= 0 || start === offset) return start + newline + 1
    }
    this.sink.fault('oversized', within)
    return undefined
  }

  #movePast(descriptor: number, taken: Buffer, lostTrack: boolean): void {
    const { checksum, checkedFrom } = this.#position
    const offset = this.offset + taken.length
    if (offset - checkedFrom > MOST_CHECKED_BYTES) this.#moveTo(descriptor, offset, lostTrack)
    else Object.assign(this.#position, { offset, lostTrack, checksum: crc32(taken, checksum) })
  }

  #moveTo(descriptor: number, offset: number, lostTrack: boolean): void {
    const checkedFrom = Math.max(0, offset - CHECKED_BYTES)
    const checksum = checksumOf(descriptor, checkedFrom, offset)
    Object.assign(this.#position, { offset, lostTrack, checksum, checkedFrom })
  }
}
