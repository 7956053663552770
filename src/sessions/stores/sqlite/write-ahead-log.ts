// The format is described at https://www.sqlite.org/fileformat2.html#the_write_ahead_log
import { readSync } from 'node:fs'

const HEADER_BYTES = 32
const FRAME_HEADER_BYTES = 24
/** The lowest bit, left out here, gives the byte order of the checksums. */
const MAGIC = 0x377f0682

type Checksum = readonly [number, number]

function addToChecksum([a, b]: Checksum, bytes: Buffer, isLittleEndian: boolean): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  for (let i = 0; i < bytes.length; i += 8) {
    a = (a + words.getInt32(i, isLittleEndian) + b) | 0
    b = (b + words.getInt32(i + 4, isLittleEndian) + a) | 0
  }
  return [a, b]
}

const isStoredAt = (bytes: Buffer, offset: number, [a, b]: Checksum): boolean =>
  a === bytes.readInt32BE(offset) && b === bytes.readInt32BE(offset + 4)

function readHeader(descriptor: number): Buffer {
  const header = Buffer.alloc(HEADER_BYTES)
  readSync(descriptor, header, 0, HEADER_BYTES, 0)
  return header
}

/**
 * An index of the pages that are committed in a `-wal` file. It is valid until the writer starts the
 * file again from the top, which always changes the file's header.
 */
export class WriteAheadLog {
  readonly pageSize: number
  /** The size of the database in pages, as of the last commit. Zero before the first. */
  pageCount = 0

  readonly #header: Buffer
  readonly #isLittleEndian: boolean
  /** By page number, where the page's newest committed copy starts. */
  readonly #committed = new Map<number, number>()
  /** Frames that follow the last commit. A transaction can be too large to check in one go. */
  #uncommitted = new Map<number, number>()
  #afterCommit: { offset: number; checksum: Checksum }
  #next: { offset: number; checksum: Checksum }

  /** Undefined for a file that is empty, or whose header is not written in full. */
  static open(descriptor: number): WriteAheadLog | undefined {
    const header = readHeader(descriptor)
    if (header.readUInt32BE(0) >>> 1 !== MAGIC >>> 1) return undefined
    const log = new WriteAheadLog(header)
    return isStoredAt(header, 24, log.#next.checksum) ? log : undefined
  }

  private constructor(header: Buffer) {
    this.#header = header
    this.#isLittleEndian = header.readUInt32BE(0) === MAGIC
    this.pageSize = header.readUInt32BE(8)
    const checksum = addToChecksum([0, 0], header.subarray(0, 24), this.#isLittleEndian)
    this.#next = this.#afterCommit = { offset: HEADER_BYTES, checksum }
  }

  describes(descriptor: number): boolean {
    return readHeader(descriptor).equals(this.#header)
  }

  offsetOf(page: number): number | undefined {
    return this.#committed.get(page)
  }

  /** Indexes up to `maxBytes` of new frames, and tells whether it reached the last one. */
  scan(descriptor: number, maxBytes: number, onCommitted?: (page: number) => void): boolean {
    const frame = Buffer.allocUnsafe(FRAME_HEADER_BYTES + this.pageSize)
    for (let scanned = 0; scanned < maxBytes; scanned += frame.length) {
      const { offset } = this.#next
      const checksum =
        readSync(descriptor, frame, 0, frame.length, offset) === frame.length && this.#verify(frame)
      if (!checksum) {
        // The writer may roll these frames back and write others in their place.
        this.#uncommitted = new Map()
        this.#next = this.#afterCommit
        return true
      }
      this.#uncommitted.set(frame.readUInt32BE(0), offset + FRAME_HEADER_BYTES)
      this.#next = { offset: offset + frame.length, checksum }
      const pageCount = frame.readUInt32BE(4)
      if (pageCount > 0) this.#commit(pageCount, onCommitted)
    }
    return false
  }

  /** The running checksum after this frame, unless the frame is half written or left from before a restart. */
  #verify(frame: Buffer): Checksum | undefined {
    const hasCurrentSalt = frame.compare(this.#header, 16, 24, 8, 16) === 0
    if (!hasCurrentSalt) return undefined
    const ofHeader = addToChecksum(this.#next.checksum, frame.subarray(0, 8), this.#isLittleEndian)
    const checksum = addToChecksum(ofHeader, frame.subarray(FRAME_HEADER_BYTES), this.#isLittleEndian)
    return isStoredAt(frame, 16, checksum) ? checksum : undefined
  }

  #commit(pageCount: number, onCommitted?: (page: number) => void): void {
    for (const [page, offset] of this.#uncommitted) {
      this.#committed.set(page, offset)
      onCommitted?.(page)
    }
    this.#uncommitted.clear()
    this.#afterCommit = this.#next
    this.pageCount = pageCount
  }
}
