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

function absorbValue(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) {
    absorb(String(value))
  } else if (depth < MAX_DEPTH) {
    for (const key of Object.keys(value).sort()) {
      if (depth === 0 && PRESENTATION_FIELDS.has(key)) continue
      absorb(key)
      absorbValue((value as Record<string, unknown>)[key], depth + 1)
    }
    absorb('}')
  }
}

export function fingerprint(name: string, value: unknown): number {
  low = high = 0
  absorb(name)
  absorbValue(value, 0)
  return (high >>> 11) * 2 ** 32 + (low >>> 0)
}

/** Equal for the same tool with the same arguments, in any key order. */
export const callKey = (call: ToolCall): number => fingerprint(call.tool, call.args)

export const plainText = (text: string): string => text.replace(ANSI_CODE, '').replace(/\s+/g, ' ').trim()

/** Equal for texts that differ only in ANSI codes and runs of whitespace. */
export const resultKey = (text: string): number => fingerprint('', plainText(text))
