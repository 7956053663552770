/** What a secret's value looks like in a command, a file or JSON, and when one must stay readable. */

export const MASK = '•••'

/** Stops where the shell would, and before a substitution, whose command must stay readable. */
export const BARE = String.raw`(?:[^\s"'\x60;&|<>()\\$]|\$(?!\()|\\[$!&#*@?;|()]){1,4096}`
const QUOTED = String.raw`\\"[^"\\\n]{0,4096}(?:\\")?|"(?:[^"\\\n]|\\.){0,4096}"?|\$?'[^'\n]{0,4096}'?`
export const VALUE = `(?:${QUOTED}|${BARE})`

/** A line break that bash, PowerShell or cmd takes for a space. */
export const CONTINUATION = String.raw`[\\\x60^]\r?\n`
/** Between two words of a command line, which may be written as a list: `"--token", "abc"`. */
export const GAP = String.raw`(?:(?:[ \t]|${CONTINUATION}){1,40}|["'],\s{0,40}(?=["']))`

/** A substitution, a path or a switch gives nothing away, and may be what the reader must see. */
const NO_SECRET = /^(?:\$\{\{|%\w+%$|(?:true|false|null|none)\b|~\/|\.{1,2}\/|$)|\$\(|`/i
const VARIABLE = /^\$\{?[A-Za-z_][\w:]*\}?$/

/** In `echo "token=" && rm -rf "x"`, what seems to be a quoted value lies between two strings. */
const isBetweenStrings = (body: string): boolean =>
  /^\s/.test(body) || (/[;&|]/.test(body) && /\s/.test(body))

/** Whether a value looks made by a machine, and not like a word, a number, a path or a name in code. */
export function looksRandom(body: string): boolean {
  if (body.length < 6 || /^[\d._,-]+$|^[/$]|:\/\/|[\s[{]/.test(body)) return false
  const capitals = body.replace(/[^A-Z]/g, '').length / body.length
  return (
    /[\d!@#%]|^[a-z-]{20}/.test(body) || (/^[A-Za-z]{12,}$/.test(body) && capitals > 0.25 && capitals < 1)
  )
}

/** Masks a value inside its quotes. `isSecret` may spare it, and is told whether it is quoted. */
export function masked(
  value: string,
  isSecret: (body: string, isQuoted: boolean) => boolean = () => true,
): string {
  const [, open = '', quote = '', body = '', close = ''] =
    /^((?:\$(?='))?(\\?["'])|)(.*?)(\2|)$/s.exec(value) ?? []
  // No shell expands a variable between single quotes.
  const isVariable = quote !== "'" && VARIABLE.test(body)
  const stays = isVariable || NO_SECRET.test(body) || (quote !== '' && isBetweenStrings(body))
  return stays || !isSecret(body, quote !== '') ? value : open + MASK + close
}

/** Replacing through a function is slow even where nothing matches, as in most text. */
export const replaced = (text: string, pattern: RegExp, mask: (...groups: string[]) => string): string =>
  text.search(pattern) < 0 ? text : text.replace(pattern, mask)

/** Matches what introduces a secret, which stays, and then the secret. */
export const introduced = (lead: string, value = VALUE, flags = ''): RegExp =>
  new RegExp(`(${lead})(${value})`, `g${flags}`)

export const maskIntroduced = (text: string, patterns: readonly RegExp[]): string =>
  patterns.reduce(
    (rest, pattern) => replaced(rest, pattern, (_, lead = '', value = '') => lead + masked(value)),
    text,
  )
