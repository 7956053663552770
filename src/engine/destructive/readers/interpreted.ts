import { MAX_TEXT } from '../budget.ts'
import { callOf, type Interpreter, type Reading, type Script, sqlCall, UNKNOWN } from '../call.ts'
import { FRESH_TEMP } from '../paths.ts'
import { LANGUAGES } from './interpreted-languages.ts'

const MAX_CALL = 1000
/** Fills the inside of a string, and is no part of any name. */
const FILLER = '·'
const STRING = /"·*"/g
const QUOTES = /^(?:"""|'''|["'`]|(?:%|q)[qwx]?[^\w\s])/
const MAKES_TEMP = /mkdtemp|mktemp|TemporaryDirectory|tmpdir|tempdir|makeTempDir|sys_get_temp_dir/i
const NAMES_TEMP = /["'`](?:\/private)?(?:\/var)?\/tmp\b/
const RUNS_SQL =
  /(?:\.|::|->)(?:execute|executescript|exec|query|raw|unsafe|statement|\$(?:execute|query)Raw(?:Unsafe)?|prepare)\s*\(\s*(?:text\(|sql(?="))?|(?:\bsql|\$(?:execute|query)Raw)(?=")/g
const OPENS_DATABASE =
  /sqlite|psycopg|asyncpg|postgres|mysql|sqlalchemy|duckdb|prisma|knex|drizzle|sequelize|neon|django|ActiveRecord|\bDB::|\bPDO\b|\b(?:pg|db|pool)\b/i

/** A script beside a copy of it in which comments are blank and every string is `"···"`. */
interface Source {
  text: string
  code: string
}

const unquoted = (string: string): string => {
  const opening = QUOTES.exec(string)?.[0] ?? '"'
  const body = string.slice(opening.length, /^(?:"""|''')/.test(opening) ? -3 : -1)
  return body
    .replace(/\\(["'\\n])/g, (_, letter: string) => (letter === 'n' ? '\n' : letter))
    .replace(/#\{/g, '${')
}

const blanked = (inert: string): string =>
  QUOTES.test(inert) && inert.length > 1 ? `"${FILLER.repeat(inert.length - 2)}"` : ' '.repeat(inert.length)

const slice = ({ text, code }: Source, from: number, to?: number): Source => ({
  text: text.slice(from, to),
  code: code.slice(from, to),
})

/** The comma-separated items that `source` starts with, up to a closing bracket or the statement's end. */
function itemsOf(source: Source): Source[] {
  const items: Source[] = []
  let depth = 0
  let from = 0
  for (const { 0: mark, index } of `${source.code};`.matchAll(/[()[\]{},;\n]/g)) {
    if ('([{'.includes(mark)) depth++
    else if (depth > 0) depth -= ')]}'.includes(mark) ? 1 : 0
    else if (mark !== '\n' || source.code.slice(from, index).trim()) {
      items.push(slice(source, from, index))
      from = index + 1
      if (mark !== ',') break
    }
  }
  return items
}

/** For a variable, the expression that it was first given. */
function resolved(expression: Source, script: Source): Source {
  const name = /^\s*(\$?\w+)\s*$/.exec(expression.code)?.[1]?.replace('$', '\\$')
  const assigned = name && new RegExp(`(?<![\\w.])${name}\\s*=(?!=)`).exec(script.code)
  if (!assigned) return expression
  const start = assigned.index + assigned[0].length
  return itemsOf(slice(script, start, start + MAX_CALL))[0] ?? expression
}

/** What an expression comes to, as far as its strings tell. */
function textOf(expression: Source, script: Source): string {
  const { text, code } = resolved(expression, script)
  if (MAKES_TEMP.test(code)) return FRESH_TEMP
  const strings = [...code.matchAll(STRING)].map(({ 0: string, index }) =>
    unquoted(text.slice(index, index + string.length)),
  )
  const startsWithString = /^\s*(?:[\w.]+\(\s*)*[a-z]{0,2}"/i.test(code) && !strings[0]?.match(/^\$?\{/)
  // A path that is computed in a script that works in a temp folder most likely lies there.
  const computed = MAKES_TEMP.test(script.code) || NAMES_TEMP.test(script.text) ? FRESH_TEMP : UNKNOWN
  if (!startsWithString) return computed
  const value = strings.join(code.includes('(') ? '/' : '').replace(/\$?\{[\w.]+\}|%s/g, computed)
  return value.endsWith(' ') ? value + computed : value
}

/** The words of a command that is given as arguments, lists of them, or both. Options such as `shell=True` are left out. */
function wordsOf(args: Source[], script: Source): string[] {
  return args
    .filter(({ code }) => !/^\s*(?:\{|\w+\s*[=:]|\(.*=>|function\b|$)/s.test(code))
    .slice(0, 20)
    .map((arg) => resolved(arg, script))
    .flatMap((arg) => (/^\s*\[/.test(arg.code) ? itemsOf(slice(arg, arg.code.indexOf('[') + 1)) : arg))
    .slice(0, 20)
    .map((word) => textOf(word, script))
}

function* callsOf(pattern: RegExp | undefined, script: Source, reading: Reading) {
  for (const { 0: head, index } of pattern ? script.code.matchAll(pattern) : []) {
    if (!reading.budget.spend(script.code.length * 4 + MAX_CALL * 10)) return
    const start = index + head.length
    const args = itemsOf(slice(script, start, start + MAX_CALL))
    const end = args.reduce((at, { text }) => at + text.length + 1, start)
    const receiver = /[\w.]*$/.exec(script.code.slice(Math.max(0, index - 40), index))?.[0] ?? ''
    yield { args, source: script.text.slice(index - receiver.length, end) }
  }
}

function statementAround({ text, code }: Source, index: number, length: number): string {
  const start = Math.max(code.lastIndexOf(';', index), code.lastIndexOf('\n', index)) + 1
  const rest = code.slice(index + length).search(/[;\n]|$/)
  return text.slice(start, index + length + rest)
}

/** Finds the calls in a one-liner or a here-document that delete trees, run commands, or wipe a database. */
export function readInterpreted(
  { language, text: whole, scope }: Script & { language: Interpreter },
  reading: Reading,
): void {
  const { inert, removesTree, wipes, deletesAt, runs, runsNeeds, shellString } = LANGUAGES[language]
  const text = whole.slice(0, MAX_TEXT)
  if (text !== whole) reading.budget.skip()
  if (!reading.budget.spendOnParsing(text)) return
  const script = { text, code: text.replace(inert, blanked) }
  const shell = (command: string): Script => ({ language: 'bash', text: command, scope })

  for (const [string] of shellString ? text.matchAll(inert) : [])
    if (shellString?.test(string)) reading.meet(shell(unquoted(string)), string)
  for (const {
    args: [path],
    source,
  } of callsOf(removesTree, script, reading))
    if (path?.code.trim()) reading.meet(callOf(['rm', '-r', '--', textOf(path, script)], scope), source)
  for (const { args, source } of callsOf(
    runsNeeds?.test(text) === false ? undefined : runs,
    script,
    reading,
  )) {
    const words = wordsOf(args, script)
    reading.meet(/\s/.test(words[0] ?? '') ? shell(words[0] ?? '') : callOf(words, scope), source)
  }
  for (const {
    args: [address],
    source,
  } of callsOf(deletesAt, script, reading))
    if (address && /\.delete\b|['"]delete['"]/i.test(source))
      reading.meet(callOf(['http', 'DELETE', textOf(address, script)], scope), source)
  if ([/:memory:/, MAKES_TEMP, NAMES_TEMP].some((sign) => sign.test(text))) return
  for (const { 0: call, index } of wipes ? script.code.matchAll(wipes) : [])
    reading.meet(callOf(['dropdb', UNKNOWN], scope), statementAround(script, index, call.length))
  for (const {
    args: [query],
    source,
  } of callsOf(OPENS_DATABASE.test(text) ? RUNS_SQL : undefined, script, reading))
    if (query && /^\s*[fr]?"·*"\s*$/.test(query.code))
      reading.meet(sqlCall(textOf(query, script), scope), source)
}
