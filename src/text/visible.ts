const LINE_BREAKS = /[\r\n\u2028\u2029][\r\n\u2028\u2029\t ]*/g

// Joiners are spared: emoji, Persian and Indic text need them, and they cannot reorder or hide anything.
const UNSEEN = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu

function escaped(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16)
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\u{${hex}}`
}

const escapeUnseen = (text: string): string =>
  text.replace(UNSEEN, (character) => ('\r\n\t'.includes(character) ? character : escaped(character)))

/** Untrusted text that keeps its lines and their indents, for a page. */
export const visibleLines = (text: string): string => escapeUnseen(text).replace(/\r\n?/g, '\n')

/**
 * Untrusted text as one line that shows what it holds. A line break stays a mark, not a space,
 * so that two commands never read as one.
 */
export function visible(text: string): string {
  return escapeUnseen(text).trim().replace(LINE_BREAKS, ' ↵ ').replaceAll('\t', ' ')
}

/** At most `limit` code points, the last of which is an ellipsis if anything was cut. */
export function shorten(text: string, limit: number): string {
  const points = [...text.slice(0, 2 * limit + 1)]
  if (points.length <= limit) return text
  const kept = points.slice(0, limit - 1).join('')
  return `${kept.trimEnd()}…`
}

export const excerpt = (text: string, limit: number): string => shorten(visible(text), limit)
