const TEXT_END = String.raw`(?![\s\S])`
/** Comments, strings, quoted names, function bodies and rows given to `COPY`. */
const INERT = new RegExp(
  [
    String.raw`--.*|^#.*|/\*[\s\S]*?(?:\*/|${TEXT_END})`,
    // Dialects differ on `\'`. Taking it for an escape can only hide a statement, never invent one.
    String.raw`'[^'\\]*(?:\\[\s\S][^'\\]*)*'?|"[^"]*"?|\x60[^\x60]*\x60?`,
    // The body of a `DO` block runs at once, so neither of its marks opens a string.
    String.raw`(?<!\b(?:do\s{1,8}|end[;\s]{0,8}))(\$\w{0,20}\$)[\s\S]*?(?:\1|${TEXT_END})`,
    String.raw`(?<=\bfrom stdin;)[\s\S]*?(?=^\\\.|${TEXT_END})`,
  ].join('|'),
  'gim',
)
/** A statement ends at a semicolon, a batch separator or a line that is meant for the client. */
const END = /;|^[ \t]{0,20}(?:go[ \t]*$|[\\.][a-z].*)|\bdo\s{1,8}\$\w{0,20}\$\s{0,20}begin\b/gim

const DROPS = /^(?:drop\s+(?!temporary\b|prepare\b)\w+\s+\S|truncate\s+[^\s(])/i
const DROPS_DATA = /^alter\s+table\b.*\bdrop\s+(?:column|partition)\b/is
const DELETES = /^delete\s+\S|^with\b.*\)\s*delete\s+from\b/is
const NARROWS = /\b(?:where\b(?!\s+(?:1\s*=\s*1|true|1)\s*$)|limit\b|top\b|join\b)/i

/** A shell variable after the table's name may hold the condition. */
const MAY_NARROW = /\bfrom\s+\S+\s+\$/i

const isRehearsal = (code: string): boolean =>
  /^\s*(?:begin|start transaction)\b/i.test(code) &&
  /;\s{0,20}rollback[\s;]{1,20}$/i.test(code) &&
  !/\bcommit\b/i.test(code)

const destroys = (code: string): boolean =>
  DROPS.test(code) ||
  DROPS_DATA.test(code) ||
  (DELETES.test(code) && !NARROWS.test(code) && !MAY_NARROW.test(code))

const blanked = (inert: string): string => (/^['"`$]/.test(inert) ? '_' : ' ').repeat(inert.length)

/** The first statement that drops or empties something. */
export function destructiveSql(text: string): string | undefined {
  const code = `${text.replace(INERT, blanked)};`
  if (isRehearsal(code)) return undefined
  let from = 0
  for (const { 0: end, index } of code.matchAll(END)) {
    const statement = code.slice(from, index).trimStart()
    if (destroys(statement.trimEnd())) return text.slice(index - statement.length, index).trim()
    from = index + end.length
  }
  return undefined
}
