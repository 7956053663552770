import { crc32, deflateSync } from 'node:zlib'

/** @typedef {{ shape: import('./shapes.mjs').Shape, colour: string, opacity?: number }} Layer */

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')
const EIGHT_BIT_RGBA = Buffer.from([8, 6, 0, 0, 0])

/** @type {(layers: Layer[], size: number, column: number, row: number) => number[]} */
function paintPixel(layers, size, column, row) {
  const pixel = 16 / size
  let alpha = 0
  let premultiplied = [0, 0, 0]
  for (const { shape, colour, opacity = 1 } of layers) {
    const distance = shape((column + 0.5) * pixel, (row + 0.5) * pixel)
    const cover = Math.min(Math.max(0.5 - distance / pixel, 0), 1) * opacity
    const paint = Buffer.from(colour.slice(1), 'hex')
    premultiplied = premultiplied.map((below, i) => paint.readUInt8(i) * cover + below * (1 - cover))
    alpha = cover + alpha * (1 - cover)
  }
  return [...premultiplied.map((channel) => (alpha ? channel / alpha : 0)), alpha * 255].map(Math.round)
}

/** @param {number} value */
function uint32(value) {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** @type {(type: string, data: Buffer) => Buffer} */
function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data])
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))])
}

/** @type {(layers: Layer[], size: number) => Buffer} */
export function png(layers, size) {
  const range = [...Array(size).keys()]
  // Each row opens with its filter type, which is none.
  const rows = range.map((row) =>
    Buffer.from([0, ...range.flatMap((column) => paintPixel(layers, size, column, row))]),
  )
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk('IHDR', Buffer.concat([uint32(size), uint32(size), EIGHT_BIT_RGBA])),
    chunk('IDAT', deflateSync(Buffer.concat(rows), { level: 9 })),
    chunk('IEND', Buffer.alloc(0)),
  ])
}

/** @type {(layers: Layer[], sizes: number[]) => Buffer} */
export function ico(layers, sizes) {
  const images = sizes.map((size) => ({ size, bytes: png(layers, size) }))
  let offset = 6 + 16 * images.length
  const directory = images.map(({ size, bytes }) => {
    // Width and height (256 is written as 0), no palette, one plane, 32 bits a pixel.
    const entry = Buffer.concat([Buffer.from([size % 256, size % 256, 0, 0, 1, 0, 32, 0])], 16)
    entry.writeUInt32LE(bytes.length, 8)
    entry.writeUInt32LE(offset, 12)
    offset += bytes.length
    return entry
  })
  const header = Buffer.from([0, 0, 1, 0, images.length, 0])
  return Buffer.concat([header, ...directory, ...images.map(({ bytes }) => bytes)])
}

/** @type {(layers: Layer[]) => Buffer} */
export function icns(layers) {
  /** @type {(type: string, data: Buffer) => Buffer} */
  const block = (type, data) => Buffer.concat([Buffer.from(type), uint32(data.length + 8), data])
  const sizes = Object.entries({ ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512 })
  return block('icns', Buffer.concat(sizes.map(([type, size]) => block(type, png(layers, size)))))
}
