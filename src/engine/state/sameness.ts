import type { ToolCall } from '../events/events.ts'

/** Arguments that only describe a call to the user. */
const PRESENTATION_FIELDS: ReadonlySet<string> = new Set(['description', 'justification'])
const MAX_DEPTH = 32
// biome-ignore lint/suspicious/noControlCharactersInRegex: an ANSI code starts with one
const ANSI_CODE = /\u001b\[[0-?]*[ -/]*[@-~]/g

/** Two independent 32-bit lanes, so that a collision is out of reach of any real session. */
let low = 0
let high = 0

function absorb(text: string): void {
  let a = low
  let b = high
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i)
    a = Math.imul(a ^ code, 0x01000193)
    b = (Math.imul(b, 0x2c1b3c6d) + code) | 0
  }
  low = Math.imul(a ^ text.length ^ (a >>> 15), 0x01000193)
  high = (b ^ (b >>> 13)) + 1
}

const joinLanes = (a: number, b: number): number => (b >>> 11) * 2 ** 32 + (a >>> 0)

/** The hook's reports store these, so the way to work one out must not change. */
export function fingerprint(name: string, text: string): number {
  low = high = 0
  absorb(name)
  absorb(text)
  return joinLanes(low, high)
}

const encoder = new TextEncoder()
const words = new Int32Array(4096)
const bytes = new Uint8Array(words.buffer)

/** Takes four bytes at a step, since every call is hashed, and one may hold a whole file. */
function quickFingerprint(text: string): number {
  let a = text.length
  let b = 0
  for (let done = 0; done < text.length; ) {
    const { read, written } = encoder.encodeInto(text.slice(done), bytes)
    const count = (written + 3) >> 2
    for (let padding = written; padding < count * 4; padding++) bytes[padding] = 0
    for (let i = 0; i < count; i++) {
      a = Math.imul(a ^ (words[i] ?? 0), 0x01000193)
      a ^= a >>> 15
      b = (((b << 5) | (b >>> 27)) + a) | 0
    }
    done += read
  }
  return joinLanes(a, b)
}

function inKeyOrder(value: unknown, depth: number): string {
  if (typeof value !== 'object' || value === null) return String(value)
  let text = ''
  for (const key of depth < MAX_DEPTH ? Object.keys(value).sort() : []) {
    if (depth > 0 || !PRESENTATION_FIELDS.has(key))
      text += `${key}\0${inKeyOrder((value as Record<string, unknown>)[key], depth + 1)}\0`
  }
  return `${text}}`
}

/** Equal for the same tool with the same arguments, in any key order. */
export const callKey = (call: ToolCall): number =>
  quickFingerprint(`${call.tool}\0${inKeyOrder(call.args, 0)}`)

export const plainText = (text: string): string => text.replace(ANSI_CODE, '').replace(/\s+/g, ' ').trim()

/** Equal for texts that differ only in ANSI codes and runs of whitespace. */
export const resultKey = (text: string): number => fingerprint('', plainText(text))
