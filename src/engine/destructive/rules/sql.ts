const MAX_SQL = 200_000

/** Comments, strings, quoted names, function bodies and rows given to `COPY`. */
const INERT =
  /--.*|^#.*|\/\*[\s\S]*?(?:\*\/|$(?!\n))|'[^'\\]*(?:\\[^'][^'\\]*|\\'(?![,);])[^'\\]*)*\\?'?|"[^"]*"?|`[^`]*`?|(?<=\bas\s{1,8})(\$\w{0,20}\$)[\s\S]*?(?:\1|$(?!\n))|\bfrom stdin;[\s\S]*?(?:^\\\.|$(?!\n))/gim
/** A statement ends at a semicolon, a batch separator or a line that is meant for the client. */
const END = /;|^[ \t]{0,20}(?:go[ \t]*$|[\\.][a-z].*)|\bdo\s{1,8}\$\w{0,20}\$\s{0,20}begin\b/gim

const DROPS = /^(?:drop\s+(?!temporary\b|prepare\b)\w+\s+\S|truncate\s+[^\s(])/i
const DROPS_DATA = /^alter\s+table\b.*\bdrop\s+(?:column|partition)\b/is
const DELETES = /^delete\s+\S|^with\b.*\)\s*delete\s+from\b/is
const NARROWS = /\b(?:where\b(?!\s+(?:1\s*=\s*1|true|1)\s*$)|limit\b|top\b|join\b)/i

const destroys = (code: string): boolean =>
  DROPS.test(code) || DROPS_DATA.test(code) || (DELETES.test(code) && !NARROWS.test(code))

const blanked = (inert: string): string => (/^['"`$]/.test(inert) ? '_' : ' ').repeat(inert.length)

/** The first statement that drops or empties something. */
export function destructiveSql(whole: string): string | undefined {
  const text = whole.slice(0, MAX_SQL)
  // A statement that was cut short gets no end, since its WHERE may be what is missing.
  const code = text.replace(INERT, blanked) + (text === whole ? ';' : '')
  let from = 0
  for (const { 0: end, index } of code.matchAll(END)) {
    const statement = code.slice(from, index).trimStart()
    if (destroys(statement.trimEnd())) return text.slice(index - statement.length, index).trim()
    from = index + end.length
  }
  return undefined
}
