import type { SessionFacts } from '../../engine/events/events.ts'
import type { Query } from '../../sessions/stores/sqlite/database.ts'
import { messageOf } from '../../util/errors.ts'
import { UnknownFormatError } from '../agent.ts'
import { asNumber, asRows, asText, parseJson } from '../shared/fields.ts'
import type { Schema, Session } from './entries.ts'
import { v1 } from './v1/messages.ts'
import { v2 } from './v2/messages.ts'

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-/

/** The versions whose tables are in this database. An upgrade to version 2 leaves those of version 1 behind. */
export function schemasIn(query: Query): Schema[] {
  const tables = query("select name from sqlite_master where type = 'table'").map(({ name }) => String(name))
  const schemas = [v1, v2].filter(({ sessionTable }) => tables.includes(sessionTable))
  // The list of migrations comes first in a new database.
  const isNew = tables.every((name) => name.includes('migration'))
  if (schemas.length === 0 && !isNew) throw new UnknownFormatError('no session table')
  return schemas
}

/** A table of sessions that a later version would have added. */
export const newerSessionTable = (query: Query): string | undefined =>
  asText(query("select name from sqlite_master where type = 'table' and name glob 'session_v[3-9]'")[0]?.name)

/** Runs queries, and reports a missing table or column as an unknown format. */
export const expectingKnownTables =
  <Result>(use: (query: Query) => Result) =>
  (query: Query): Result => {
    try {
      return use(query)
    } catch (error) {
      const [missing] = /no such (table|column): \S+/.exec(messageOf(error)) ?? []
      throw missing ? new UnknownFormatError(missing) : error
    }
  }

/** A session that is in both versions' tables is read from those in which it was used last, else from the original. */
export function findSession(query: Query, id: string): { schema: Schema; session: Session } | undefined {
  const copies = schemasIn(query).flatMap((schema) =>
    query(
      `select parent_id, directory, title, version, permission, time_created, time_updated
       from ${schema.sessionTable} where id = ?`,
      id,
    ).map((row) => ({ schema, session: { id, createdAt: asNumber(row.time_created) ?? 0, row } })),
  )
  return copies.sort((a, b) => Number(b.session.row.time_updated) - Number(a.session.row.time_updated))[0]
}

export function factsOf({ id, row }: Session, { approvals }: Schema): SessionFacts {
  const title = asText(row.title)
  const parentId = asText(row.parent_id)
  const rules = asRows(parseJson(asText(row.permission) ?? ''))
  // `opencode run` takes the question tool away from its session.
  const cannotAsk = rules.some(({ permission, action }) => permission === 'question' && action === 'deny')
  return {
    id,
    parentId,
    cwd: asText(row.directory),
    title: title && !PLACEHOLDER_TITLE.test(title) ? title : undefined,
    version: asText(row.version),
    headless: cannotAsk && parentId === undefined,
    approvals,
  }
}
