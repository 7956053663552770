/** Secrets that are known by the name that they are given, as in `DB_PASSWORD_PROD=…` or `--api-key …`. */
import { wordSet, wordsOfName } from '../../util/words.ts'
import { CONTINUATION, GAP, looksRandom, masked, VALUE } from './values.ts'

const SECRET_WORD =
  /(?:pass(?:word|wort|wd|phrase|code)|secret|token|(?:api|access|secret|private|auth|account|master|signing|encryption|license)key)\d*$|^(?:passe?|pwd|pw|pat|auth|credentials?|creds|requirepass|sshpass)\d*$/
/** `key` alone says little. After one of these it names a secret, or else plainly does not. */
const SECRET_KEYS = wordSet(
  'api access secret private auth account master signing encryption license admin client',
)
const PLAIN_KEYS = wordSet(
  'primary foreign sort partition cache public pub publishable idempotency row hash range object s3',
)
/** After the telling word, one of these makes it a fact about the secret: `TOKEN_FILE`, `password_min_length`. */
const ABOUT = wordSet(`
  file path dir url uri endpoint host name id arn type kind mode method provider header prefix field env var stdin fd
  length len size count limit budget usage max min ttl timeout expiry expires expiration lifetime at rate ratio
  enabled required policy version algorithm format user username email domain region sock store backend`)

/** `sure`: any value is a secret. `maybe`: only one that looks random. */
function tellingOf(name: string): 'sure' | 'maybe' | undefined {
  const words = wordsOfName(name)
  const isKey = (word: string): boolean => /^key\d*$/.test(word)
  const index = words.findLastIndex((word) => SECRET_WORD.test(word) || isKey(word))
  const [word = '', before = '', after = []] = [words[index], words[index - 1], words.slice(index + 1)]
  if (index < 0 || after.some((each) => ABOUT.has(each)) || /^(?:OLD)?PWD$/.test(name)) return undefined
  const isVariable = name === name.toUpperCase()
  if (isKey(word) && !SECRET_KEYS.has(before)) {
    if (index === 0 || PLAIN_KEYS.has(before)) return undefined
    return isVariable ? 'sure' : 'maybe'
  }
  if (/^(?:auth|cred|pw$)/.test(word) && !name.startsWith('_')) return 'maybe'
  return isVariable || after.every((each) => /^(?:\d+|base)$/.test(each)) ? 'sure' : 'maybe'
}

export const isSecretName = (name: string): boolean => tellingOf(name) !== undefined

/** A whole name with a telling part. `tellingOf` then takes a closer look. */
const NAME = /(?<![\w.-])(?=[\w.-]{0,60}?(?:pass|pw|pat|secret|token|key|auth|cred))[\w.-]{2,100}(?![\w.-])/gi

const QUOTE = String.raw`\\?["']`
const PADDING = String.raw`(?:[ \t]|${CONTINUATION}){0,40}`

interface Binding {
  /** What must come just before the name. */
  before?: RegExp
  /** Matches what follows the name up to its value, and then the value. */
  pattern: RegExp
  /** Whether even a plain word is a secret here: `always`, only when `quoted`, or `never`, since it may be prose or code. */
  wordCounts: 'always' | 'quoted' | 'never'
}

const binding = (
  between: string,
  wordCounts: Binding['wordCounts'],
  before?: RegExp,
  value = VALUE,
): Binding => ({
  before,
  pattern: new RegExp(`(${between})(${value})`, 'y'),
  wordCounts,
})

/** The ways in which a name is given a value. The first that matches counts. */
const BINDINGS: readonly Binding[] = [
  // TOKEN=abc, and ${TOKEN:-abc}
  binding(`=(?![=>])(?:${CONTINUATION})?`, 'always'),
  binding(':[-=]', 'always', /\$\{$/, String.raw`[^\s}]{1,4096}`),
  // "token": "abc", env["TOKEN"] = "abc", token: str = "abc"
  binding(
    String.raw`(?:${QUOTE})?\]?(?:: ?\w{3,9})?${PADDING}(?::=|=>|=(?!=)|:(?![:/]|\d+:))${PADDING}`,
    'quoted',
  ),
  // --token abc
  binding(String.raw`${GAP}(?!["']?-|(?:flag|option|is|and|or|to)\s)`, 'always', /^-/),
  // setenv("TOKEN", "abc")
  binding(`${QUOTE}, {0,4}(?=${QUOTE})`, 'never', /\(\\?["']$/),
  // ENV TOKEN abc, config set token abc
  binding(GAP, 'never', /(?:\b(?:ENV|set|setx|setenv|export|config|add)|\s-[glUx]{1,3}) $|^aws_|^_auth/),
  // The two lines of a Kubernetes variable
  binding(String.raw`["']?,?\s{1,40}"?value"?: {0,4}`, 'always', /name"?: ["']?$/),
  binding('>', 'always', /<$/, '[^<\\s]{1,4096}(?=</)'),
  binding(' (?:is|was):? [`*]{0,2}', 'never'),
]

/** The end of a name's value, and the text up to there with the value masked. */
function maskValueOf(
  name: string,
  text: string,
  start: number,
): [end: number, replacement: string] | undefined {
  const telling = tellingOf(name)
  if (!telling) return undefined
  const lead = text.slice(Math.max(0, start - 12), start)
  for (const { before, pattern, wordCounts } of BINDINGS) {
    if (before && !before.test(lead) && !before.test(name)) continue
    pattern.lastIndex = start + name.length
    const [, between, value] = pattern.exec(text) ?? []
    if (value === undefined) continue
    const isSecret = (body: string, isQuoted: boolean): boolean => {
      const anyWord = wordCounts === 'always' || (wordCounts === 'quoted' && isQuoted)
      // `--- PASS: TestParse2` is a test's result.
      if (/^pass$/i.test(name) && between?.startsWith(':')) return false
      return (telling === 'sure' && anyWord) || looksRandom(body)
    }
    return [pattern.lastIndex, name + between + masked(value, isSecret)]
  }
  return undefined
}

export function maskNamedValues(text: string): string {
  let result = ''
  let from = 0
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const [end, replacement] = (index >= from && maskValueOf(name, text, index)) || []
    if (end === undefined) continue
    // A quoted value that stays is searched too, since it may hold a name and a secret of its own.
    if (replacement === text.slice(index, end) && /["']/.test(replacement ?? '')) continue
    result += text.slice(from, index) + replacement
    from = end
  }
  return result + text.slice(from)
}
