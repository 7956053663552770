import MiniSearch from 'minisearch'
import type { MatchedMessage } from './page.ts'
import type { Word } from './words.ts'

/** BM25 gives next to nothing for more. */
const MESSAGES_COUNTED = 8
const OCCURRENCES_COUNTED = 4

export interface Candidate {
  matches: MatchedMessage[]
}

/** Puts first, in each session, the messages with the most and the rarest words, then the newest. */
function sortMatches(candidates: readonly Candidate[]): void {
  const frequency = new Map<Word, number>()
  for (const { matches } of candidates)
    for (const { occurrences } of matches)
      for (const { word } of occurrences) frequency.set(word, (frequency.get(word) ?? 0) + 1)

  function weightOf({ occurrences }: MatchedMessage): number {
    let weight = 0
    let counted: Word | undefined
    for (const { word } of occurrences) {
      if (word !== counted) weight += 1 / Math.log1p(frequency.get(word) ?? 1)
      counted = word
    }
    return weight
  }
  for (const candidate of candidates) {
    candidate.matches = candidate.matches
      .map((match) => ({ match, weight: weightOf(match) }))
      .sort((a, b) => b.weight - a.weight || b.match.message.at - a.match.message.at)
      .map(({ match }) => match)
  }
}

function termsOf(matches: readonly MatchedMessage[]): string {
  const terms: string[] = []
  for (const { occurrences } of matches) {
    occurrences.forEach(({ word, term }, i) => {
      if (occurrences[i - OCCURRENCES_COUNTED]?.word !== word) terms.push(term)
    })
  }
  return terms.join(' ')
}

/**
 * The sessions with a match, best first by BM25, and in their given order where they are equal.
 *
 * The index is made for each query, of its words alone. One of every word takes several times as long
 * to build as the logs take to parse, which the few searches of a session would never earn back.
 */
export function rank<Session extends Candidate>(
  sessions: readonly Session[],
  words: readonly Word[],
): Session[] {
  sortMatches(sessions)
  const index = new MiniSearch({
    fields: ['terms'],
    tokenize: (terms) => terms.split(' '),
    processTerm: (term) => term,
  })
  sessions.forEach(({ matches }, id) => {
    index.add({ id, terms: termsOf(matches.slice(0, MESSAGES_COUNTED)) })
  })
  const wordsTogether = sessions.map(
    ({ matches: [best] }) => new Set(best?.occurrences.map(({ word }) => word)).size,
  )
  const results = index.search(words.map(({ text }) => text).join(' '), {
    prefix: true,
    // Words that stand in one message say more than the same words spread over a session.
    boostDocument: (id: number) => wordsTogether[id] ?? 1,
    // A document holds only what matched, so its length must not count against it.
    bm25: { k: 1.2, b: 0, d: 0.5 },
  })
  return results.sort((a, b) => b.score - a.score || a.id - b.id).flatMap(({ id }) => sessions[id] ?? [])
}
