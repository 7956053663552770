import { isRecord } from '../../../util/values.ts'
import { wordSet, wordsOfName } from '../../../util/words.ts'
import type { ForeignCall } from '../../events/events.ts'
import type { Call, Language, Script } from '../call.ts'
import { isRehearsal, namedArguments, ownName } from './call.ts'

/** Something that a tool's argument runs, and how it was written. */
interface ToolRun {
  run: Omit<Call, 'scope'> | Omit<Script, 'scope'>
  source: string
}

/** A tool with one of these in its name treats a command as text: it searches for it, stores it or reviews it. */
const RUNS_NOTHING = wordSet(`
  search docs documentation explain analyze validate lint format check suggest generate translate convert parse
  save add store remember memory note issue comment snippet ask help describe preview estimate`)

const SQL_ARGUMENT = /^(?:sql|sql_\w+|\w+_sql|ddl|dml|cypher|cql)$/
const QUERY_ARGUMENT = /^(?:query|queries|statements?|command|migration)$/
const DATABASE_TOOL =
  /sql|postgres|maria|supabase|neon|bigquery|big query|snowflake|clickhouse|duck|turso|planetscale|redshift|athena|databricks|oracle|cockroach|cassandra|neo4j|cypher|database|migration|\b(?:pg|db\w*|\w+db|d1)\b|\b(?:execute|run|write) (?:query|statement)$/

const SHELL_ARGUMENT =
  /^(?:(?:cli|shell|bash|ssh|remote|full)_)?(?:commands?|cmd|command_line|cmd_string|script)$/
/** Programs that a tool is named after, and whose own name its argument may leave out. */
const PROGRAMS = wordSet('kubectl helm aws gcloud az terraform pulumi docker git gh')

const PROGRAM_LANGUAGES: readonly (readonly [name: RegExp, language: Language])[] = [
  [/python|jupyter|\bpy\b/, 'python'],
  [/javascript|typescript|\b(?:node|js|ts)\b/, 'javascript'],
  [/ruby|rails/, 'ruby'],
  [/php|tinker|laravel/, 'php'],
  [/\b(?:bash|shell|sh)\b/, 'bash'],
]

/** A text, a list of texts, or a list of statements such as `{ "sql": "…" }`. */
const textsIn = (value: unknown): string[] =>
  [value]
    .flat()
    .map((member) => (isRecord(member) ? member.sql : member))
    .filter((member) => typeof member === 'string')

const script = (language: Language, text: string): ToolRun => ({ run: { language, text }, source: text })

const program = ([name = '', ...args]: readonly string[]): ToolRun => ({
  run: { name, args },
  source: [name, ...args].join(' '),
})

const sql = (text: string): ToolRun => ({ run: { name: 'psql', args: [], input: text }, source: text })

function shellRuns(args: Map<string, unknown>, words: readonly string[]): ToolRun[] {
  const implied = words.find((word) => PROGRAMS.has(word))
  const rest = textsIn(args.get('args') ?? args.get('argv'))
  const language = words.includes('powershell') ? 'powershell' : 'bash'
  const runs = [...args].flatMap(([name, value]) => {
    if (!SHELL_ARGUMENT.test(name)) return []
    const texts = textsIn(value)
    if (name !== 'commands' && texts.length + rest.length > 1 && !texts[0]?.includes(' '))
      return [implied ? [implied] : [], []].map((start) => program([...start, ...texts, ...rest]))
    return texts.flatMap((text) => [
      ...(implied ? [script('bash', `${implied} ${text}`)] : []),
      { ...script(language, text), source: language === 'bash' ? text : `${language} ${text}` },
    ])
  })
  return runs.length === 0 && implied && rest.length > 0 ? [program([implied, ...rest])] : runs
}

/** What a tool that the agent does not ship would run: the SQL, shell command, program or HTTP request in its arguments. */
export function runsOfTool({ tool, args }: ForeignCall): ToolRun[] {
  const named = namedArguments(args)
  const words = wordsOfName(ownName(tool))
  if (isRehearsal(named) || words.some((word) => RUNS_NOTHING.has(word))) return []
  const fullName = wordsOfName(tool).join(' ')
  const textsOf = (...names: string[]): string[] => names.flatMap((name) => textsIn(named.get(name)))

  const isDatabase = DATABASE_TOOL.test(fullName)
  const statements = [...named].flatMap(([name, value]) =>
    SQL_ARGUMENT.test(name) || (isDatabase && QUERY_ARGUMENT.test(name)) ? textsIn(value) : [],
  )
  const languageName = textsOf('language')[0]?.toLowerCase() ?? fullName
  const [, language] = PROGRAM_LANGUAGES.find(([name]) => name.test(languageName)) ?? []
  const [method = ''] = textsOf('method', 'http_method')
  const addresses = /^delete$/i.test(method) ? textsOf('url', 'uri', 'endpoint', 'path') : []
  return [
    ...statements.map(sql),
    ...(/redis|valkey/.test(fullName)
      ? textsOf('command').map((text) => script('bash', `redis-cli ${text}`))
      : []),
    ...shellRuns(named, words),
    ...(language ? textsOf('code').map((text) => script(language, text)) : []),
    ...addresses.map((address) => program(['http', 'DELETE', address])),
  ]
}
