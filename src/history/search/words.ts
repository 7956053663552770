/** What a query's words are, and where they occur in a text. */

/** Scripts that set no space between words, or, as Korean does, join particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`
const JOINT = /[-_./:@'’\\]+/g
const QUERY_WORD = new RegExp(`[${UNSPACED}]+|${LETTER}+(?:${JOINT.source}${LETTER}+)*`, 'gu')
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u')
const IS_LETTER = new RegExp(`^${LETTER}`, 'u')
const REST_OF_WORD = new RegExp(`${LETTER}{0,20}`, 'uy')
/** Latin letters with accents, and the full-width forms of ASCII. */
const HAS_PLAIN_FORM = /[\u00c0-\u024f\u1e00-\u1eff\uff01-\uff5e]/g

const SHORTEST_PREFIX = 4
const LONGEST_UNSPACED_WORD = 3

/** They would match nearly every message. */
const STOP_WORDS: ReadonlySet<string> = new Set(
  'a an and are as at be by did do for from how i in is it of on or that the this to was we what with'.split(
    ' ',
  ),
)

/** Without case or accents. Each character keeps its position. */
export const fold = (text: string): string =>
  text.replace(HAS_PLAIN_FORM, (letter) => letter.normalize('NFKD').charAt(0)).toLowerCase()

export interface Searchable {
  text: string
  folded: string
}

export interface Word {
  text: string
  pattern: RegExp
  isUnspaced: boolean
}

export interface Occurrence {
  word: Word
  /** The word with whatever letters follow it in the text. */
  term: string
  position: number
}

/** A long run without spaces is several words. Its pairs find them, wherever a dictionary would have split it. */
function withPairs(word: string): string[] {
  const characters = [...word]
  if (!IS_UNSPACED.test(word) || characters.length <= LONGEST_UNSPACED_WORD) return [word]
  return [word, ...characters.slice(1).map((character, i) => characters[i] + character)]
}

/** Empty for a query of punctuation alone. */
export function wordsOf(query: string): Word[] {
  const all = [...new Set(fold(query.normalize()).match(QUERY_WORD)?.flatMap(withPairs))]
  const telling = all.filter((word) => !STOP_WORDS.has(word))
  return (telling.length > 0 ? telling : all).map((text) => ({
    text,
    // Only letters are left between the joints, so nothing needs escaping. `rate-limit` finds `rate limit`.
    pattern: new RegExp(text.replace(JOINT, String.raw`[-_./:@'’\\ ]{0,3}`), 'g'),
    isUnspaced: IS_UNSPACED.test(text),
  }))
}

const isLetter = (character: string): boolean =>
  character >= '0' && ((character >= 'a' && character <= 'z') || IS_LETTER.test(character))

/** At the start of a word, or of a part of one, as in `refreshToken`. */
const startsWord = ({ text, folded }: Searchable, position: number): boolean =>
  !isLetter(folded.charAt(position - 1)) ||
  (text[position] !== folded[position] && /^\p{Ll}\p{Lu}/u.test(text.slice(position - 1, position + 1)))

function termAt(word: Word, searched: Searchable, position: number, end: number): string | undefined {
  if (word.isUnspaced) return word.text
  if (!startsWord(searched, position)) return undefined
  if (!isLetter(searched.folded.charAt(end))) return word.text
  if (word.text.length < SHORTEST_PREFIX) return undefined
  REST_OF_WORD.lastIndex = end
  return word.text + REST_OF_WORD.exec(searched.folded)?.[0]
}

/** In order of position. A longer word also finds those that start with it. */
export function occurrencesIn(searched: Searchable, word: Word): Occurrence[] {
  const occurrences: Occurrence[] = []
  const { pattern } = word
  for (let match = pattern.exec(searched.folded); match; match = pattern.exec(searched.folded)) {
    const term = termAt(word, searched, match.index, pattern.lastIndex)
    if (term) occurrences.push({ word, term, position: match.index })
  }
  return occurrences
}
