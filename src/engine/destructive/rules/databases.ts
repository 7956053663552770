import { byName, linesOf, type Rule, UNKNOWN } from '../call.ts'
import { readOptions } from '../options.ts'
import { readParameters } from '../parameters.ts'
import { isDisposable } from '../paths.ts'
import { destructiveSql } from './sql.ts'

const firstDestructive = (texts: readonly (string | undefined)[]): string | false =>
  texts.map((text) => destructiveSql(text ?? '')).find(Boolean) ?? false

/** A client that runs the SQL in `options`, or else what it reads. */
const sqlClient =
  (options: string, valued = ''): Rule =>
  ({ args, input }) => {
    const given = readOptions(args, { valued: `${options} ${valued}` }).values(options)
    return firstDestructive(given.length > 0 ? given : [input])
  }

const sqlite: Rule = ({ args, input, scope }) => {
  const { operands, values } = readOptions(args, { valued: 'cmd c s init separator newline nullvalue' })
  const [file = ':memory:', ...statements] = operands
  if (file === ':memory:' || isDisposable(file, scope) || args.some((word) => /^--?readonly$/.test(word)))
    return false
  return firstDestructive([...values('cmd c s'), ...statements, input])
}

const FLUSH = /^\s*flush(?:all|db)\b/i

const redis: Rule = ({ args, input }) => {
  const valued = 'h p a n u s r i d t user pass pattern cacert cert key sni eval rdb'
  const [command, ...rest] = readOptions(args, { valued, leading: true }).operands
  if (command === undefined) return linesOf(input ?? '').find((line) => FLUSH.test(line)) ?? false
  // Keys that `xargs` takes from a scan.
  if (/^(?:del|unlink)$/i.test(command)) return rest.some((key) => key.startsWith(`${UNKNOWN}/`))
  if (command === 'call' && args.includes('--cluster')) return FLUSH.test(rest[1] ?? '')
  return (
    FLUSH.test(command) || (/^eval$/i.test(command) && /call\(\s*['"]flush(?:all|db)/i.test(rest[0] ?? ''))
  )
}

const JAVASCRIPT_INERT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?|\/\/.*/g
const MONGO_FLUSH =
  /\.(?:dropDatabase|drop)\s*\(|\.(?:deleteMany|updateMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[,)]|Command\(\s*\{\s*drop(?:Database)?\s*:/

const mongo: Rule = ({ args, input }) =>
  [...readOptions(args, { valued: 'eval' }).values('eval'), input ?? ''].some((script) =>
    MONGO_FLUSH.test(script.replace(JAVASCRIPT_INERT, '""')),
  )

/** MySQL's `-p` takes a value only when it is attached, and its letters are no options. */
const withoutPassword = (args: readonly string[]): string[] => args.filter((word) => !word.startsWith('-p'))
const mysql = sqlClient('e execute', 'h u P D S')

const CONNECTION = 'h host P port u U user username S socket'

export const DATABASE_RULES = byName<Rule>({
  'psql pgcli usql vsql ysqlsh': sqlClient('c command', 'h p U d f v o P F'),
  'mysql mariadb mycli cockroach cqlsh': (call) => mysql({ ...call, args: withoutPassword(call.args) }),
  'sqlcmd osql clickhouse-client clickhouse snowsql': sqlClient('Q q query', 'S U P d i'),
  'trino presto spark-sql hive beeline': sqlClient('e execute'),
  'sqlplus cypher-shell': ({ args, input }) => firstDestructive([args.at(-1), input]),
  'invoke-sqlcmd': ({ args }) => {
    const { values, positional } = readParameters(args, 'query')
    return firstDestructive([...values('query'), ...positional])
  },
  'sqlite3 sqlite duckdb litecli': sqlite,
  // Inline programs report a driver's or an ORM's wipe as a `dropdb`.
  dropdb: ({ args }) => readOptions(args, { valued: `${CONNECTION} p` }).operands.length > 0,
  'mysqladmin mariadb-admin': ({ args }) =>
    readOptions(withoutPassword(args), { valued: CONNECTION }).operands[0] === 'drop',
  'redis-cli valkey-cli keydb-cli': redis,
  'mongo mongosh': mongo,
  'mongorestore mongoimport': ({ args }) => args.includes('--drop'),
  pg_restore: ({ args }) => {
    const { has } = readOptions(args, { valued: 'd dbname h p U f j n t F' })
    // Without a database it only prints a script.
    return has('c clean') && has('d dbname') && !has('l list')
  },
  pg_dropcluster: ({ args }) => args.length > 0,
})
