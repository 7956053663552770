import { type Message, wholeSlice } from '../messages.ts'
import type { MatchedMessage } from './page.ts'
import type { Occurrence } from './words.ts'

const MARGIN = 60
const SPAN = 180

/** Where the stretch starts that holds the most different words. */
function densestStart(occurrences: readonly Occurrence[]): number {
  const lastSeen = new Map<Occurrence['word'], number>()
  let best: number[] = []
  for (const { word, position } of occurrences.toSorted((a, b) => a.position - b.position)) {
    lastSeen.set(word, position)
    const near = [...lastSeen.values()].filter((seenAt) => position - seenAt <= SPAN)
    if (near.length > best.length) best = near
  }
  return Math.min(...best)
}

/** One line of the message, around what matched in it. */
export function snippetOf({ page, message, occurrences }: MatchedMessage): Message {
  const { role, at, start, end } = message
  const densest = densestStart(occurrences)
  const from = Math.max(start, densest - MARGIN)
  const to = Math.min(end, densest + SPAN + MARGIN)
  const line = wholeSlice(page.text, from, to).replace(/\s+/g, ' ').trim()
  return { role, at, text: `${from > start ? '…' : ''}${line}${to < end ? '…' : ''}` }
}
