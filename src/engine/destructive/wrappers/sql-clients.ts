import { byName, sqlCall, type Wrapper } from '../call.ts'
import { readOptions } from '../options.ts'

/** A tool whose `subcommand` runs SQL: from one of `options`, from a later operand, or from its input. */
const runsSql =
  (subcommand: RegExp, options = ''): Wrapper =>
  ({ args, input, scope }) => {
    const { operands, values, has } = readOptions(args, { valued: options })
    const start = operands.findIndex((word) => subcommand.test(word))
    if (start < 0 || has('dry_run')) return []
    return [...values(options), ...operands.slice(start + 1), input ?? ''].map((text) => sqlCall(text, scope))
  }

/** Tools that have an SQL client built in. */
export const SQL_CLIENT_WRAPPERS = byName<Wrapper>({
  'wrangler prisma': runsSql(/^execute$/, 'command'),
  heroku: runsSql(/^(?:pg:)?psql$/, 'c command'),
  'fly flyctl railway': runsSql(/^connect$/, 'c command'),
  'supabase bq wp typeorm sqlite-utils': runsSql(/^query$/),
  'turso pscale': runsSql(/^shell$/),
  snow: runsSql(/^sql$/, 'q query'),
  drush: runsSql(/^(?:sql[:-]query|sqlq)$/),
  console: runsSql(/^(?:doctrine:query:sql|dbal:run-sql)$/),
  'manage.py django-admin rails': runsSql(/^(?:dbshell|dbconsole|db)$/, 'c e'),
  gcloud: runsSql(/^(?:execute-sql|ddl)$/, 'sql ddl'),
  aws: runsSql(/^(?:execute-statement|start-query-execution)$/, 'sql statement query-string'),
})
