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

/** What can be made again from its definition, unless `CASCADE` takes columns along. */
const DROPS_DEFINITION =
  /^drop\s+(?:temporary|prepare|index|view|materialized|trigger|policy|rule|constraint|(?:function|procedure|type|extension)(?!.*\bcascade\b))\b/is
const DROPS = /^(?:drop\s+\w+\s+\S|truncate\s+[^\s(])/i
const DROPS_COLUMN =
  /^alter\s+table\b.*\b(?:drop\s+(?!(?:constraint|default|not|index|key|primary|foreign|check|identity|expression)\b)\w|truncate\s+partition)/is
const CHANGES_ROWS = /^(?:with\b.*\)\s*)?(?:delete\s+\S|update\s.{0,300}?\bset\s)/is
const NARROWS = /\b(?:where\b(?!\s+(?:1\s*=\s*1|true|1)\s*(?:$|returning\b))|limit\b|top\b|join\b)/i
/** In Cypher, a node with neither a property nor a condition. */
const DELETES_NODES = /^match\s*\([\w:]+\)\s*(?:detach\s+)?delete\b/i

/** A shell variable after the table's name, or after the last value, may hold the condition. */
const MAY_NARROW = /\bfrom\s+\S+\s+\$|[^=\s]\s+\$\S+$/i

/** A table or column that the same text makes holds nothing yet. */
const MAKES_NEW =
  /^(?:create\s+temp(?:orary)?\s+table|create\s+table(?=\s+#)|alter\s+table\b.*?\badd(?:\s+column)?)\s+(?:if\s+not\s+exists\s+)?([\w#.]+)/is
const TABLE =
  /^(?:drop\s+table(?:\s+if\s+exists)?|truncate(?:\s+table)?|delete\s+from|update)\s+([\w#.]+)(?![\w#.]|\s*,)/i
const ONLY_COLUMN = /^update\s+\S+\s+set\s+(\w+)\s*=(?!.*,\s*\w+\s*=)/is

const OPENS_BODY = /^create\s+(?:trigger|procedure)\b[^$]*\bbegin\b(?![^$]*\bend$)/i
/** How much of a statement is searched for names. */
const MAX_HEAD = 500

const isRehearsal = (code: string): boolean =>
  /^\s*(?:begin|start transaction)\b/i.test(code) &&
  /;\s{0,20}rollback[\s;]{1,20}$/i.test(code) &&
  !/\bcommit\b/i.test(code)

/** The condition of a subquery does not narrow the statement around it. */
function withoutSubqueries(code: string): string {
  let depth = 0
  return code.replace(/[()]|[^()]+/g, (piece) => {
    if (piece === '(') depth++
    else if (piece === ')') depth--
    else if (depth > 0) return ''
    return piece
  })
}

function destroys(code: string): boolean {
  if (DROPS.test(code)) return !DROPS_DEFINITION.test(code)
  if (DROPS_COLUMN.test(code) || DELETES_NODES.test(code)) return true
  if (!/^(?:with|delete|update)\b/i.test(code)) return false
  const outer = withoutSubqueries(code)
  return CHANGES_ROWS.test(outer) && !NARROWS.test(outer) && !MAY_NARROW.test(outer)
}

const blanked = (inert: string): string => (/^['"`$]/.test(inert) ? '_' : ' ').repeat(inert.length)

/** The first statement that drops something, or deletes or changes every row. */
export function destructiveSql(text: string): string | undefined {
  const code = `${text.replace(INERT, blanked)};`
  if (isRehearsal(code)) return undefined
  const newNames = new Set<string | undefined>()
  let from = 0
  let isInBody = false
  for (const { 0: end, index } of code.matchAll(END)) {
    const statement = code.slice(from, index).trimStart()
    const written = text.slice(index - statement.length, index).trim()
    const head = written.slice(0, MAX_HEAD).replace(/["`]/g, '')
    const nameIn = (pattern: RegExp) => pattern.exec(head)?.[1]?.toLowerCase()
    const isNew = [TABLE, ONLY_COLUMN].some((pattern) => newNames.has(nameIn(pattern) ?? ''))
    newNames.add(nameIn(MAKES_NEW))
    // The statements in a trigger's or a procedure's body do not run now.
    isInBody = isInBody ? !/^end\s*$/i.test(statement) : OPENS_BODY.test(head)
    if (!isNew && !isInBody && destroys(statement.trimEnd().replace(/\s+/g, ' '))) return written
    from = index + end.length
  }
  return undefined
}
