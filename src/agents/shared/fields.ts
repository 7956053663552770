import { isRecord } from '../../util/values.ts'
import type { Row } from '../agent.ts'

// Rows are read through these rather than a schema: a field of the wrong type costs only that
// field, and decoding stays close to the speed of JSON.parse.

const EMPTY_ROW: Row = Object.freeze({})

export const isRow: (value: unknown) => value is Row = isRecord

export const asRow = (value: unknown): Row => (isRow(value) ? value : EMPTY_ROW)

export const asRows = (value: unknown): Row[] => (Array.isArray(value) ? value.filter(isRow) : [])

export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

export const asNumber = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) ? value : undefined

/** Undefined for text that is not JSON: models do send broken arguments. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The text of content that is either a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content
  return asRows(content)
    .flatMap((block) => asText(block.text) ?? [])
    .join('\n')
}

/** The text inside the first such tag. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`)
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start)
  return end < 0 ? undefined : text.slice(start + tag.length + 2, end)
}
