/** Finds where a zstd frame ends without unpacking it (RFC 8878, section 3.1). */

export const FRAME_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd])
const SKIPPABLE_MAGIC = 0x184d2a50
const MAX_BLOCK_BYTES = 128 * 1024
/** The 32-bit decoder takes windows of up to 2^30 bytes, and the exponent counts from 10. */
const MAX_WINDOW_EXPONENT = 20
const RLE_BLOCK = 1
const RESERVED_BLOCK = 3

export interface Frame {
  length: number
  skippable?: boolean
  /** Its unpacked size, where the header gives one. */
  declaredSize?: number
}

const isSkippable = (bytes: Buffer): boolean => (bytes.readUInt32LE(0) & ~0xf) === SKIPPABLE_MAGIC

export const startsWithFrame = (bytes: Buffer): boolean =>
  bytes.length >= 4 && (FRAME_MAGIC.compare(bytes, 0, 4) === 0 || isSkippable(bytes))

function readDeclaredSize(bytes: Buffer, at: number, width: number): number | undefined {
  if (width === 0) return undefined
  if (width === 8) return Number(bytes.readBigUInt64LE(at))
  return bytes.readUIntLE(at, width) + (width === 2 ? 256 : 0)
}

function endOfBlocks(bytes: Buffer, start: number): number | 'incomplete' | 'corrupt' {
  for (let at = start; at + 3 <= bytes.length; ) {
    const header = bytes.readUIntLE(at, 3)
    const type = (header >> 1) & 3
    const size = header >> 3
    if (type === RESERVED_BLOCK || size > MAX_BLOCK_BYTES) return 'corrupt'
    at += 3 + (type === RLE_BLOCK ? 1 : size)
    if (header & 1) return at
  }
  return 'incomplete'
}

/** Measures the frame at the start of `bytes`. */
export function measureFrame(bytes: Buffer): Frame | 'incomplete' | 'corrupt' {
  if (bytes.length < 8) return 'incomplete'
  if (!startsWithFrame(bytes)) return 'corrupt'
  if (isSkippable(bytes)) {
    const length = 8 + bytes.readUInt32LE(4)
    return length <= bytes.length ? { length, skippable: true } : 'incomplete'
  }
  const descriptor = bytes.readUInt8(4)
  const hasWindow = (descriptor & 0x20) === 0
  const hasChecksum = (descriptor & 0x04) !== 0
  if (descriptor & 0x08 || (hasWindow && bytes.readUInt8(5) >> 3 > MAX_WINDOW_EXPONENT)) return 'corrupt'

  const dictionaryWidth = (1 << (descriptor & 3)) >> 1
  const sizeWidth = descriptor >> 6 === 0 && hasWindow ? 0 : 1 << (descriptor >> 6)
  const sizeAt = 5 + Number(hasWindow) + dictionaryWidth
  const end = endOfBlocks(bytes, sizeAt + sizeWidth)
  if (typeof end === 'string') return end
  const length = end + (hasChecksum ? 4 : 0)
  if (length > bytes.length) return 'incomplete'
  return { length, declaredSize: readDeclaredSize(bytes, sizeAt, sizeWidth) }
}
