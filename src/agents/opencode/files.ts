import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { homeOf } from '../../sessions/roots.ts'
import { Database } from '../../sessions/stores/sqlite/database.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { opencode } from './index.ts'
import { TextLog } from './text-log.ts'

/** The same file holds tokens in `account`, `control_account`, `credential` and `session_share`. */
const SESSION_TABLES = ['session', 'message', 'part', 'session_v2', 'session_message']

/** `OPENCODE_DB` moves the database, but not the text log. */
function movedDatabase(): string | undefined {
  const chosen = process.env.OPENCODE_DB
  return chosen ? resolve(homeOf(opencode), chosen) : undefined
}

export const homeOfDatabase = (path: string): string =>
  path === movedDatabase() ? homeOf(opencode) : dirname(path)

export function databasesIn(home: string): string[] {
  const names = readdirSync(home).filter((name) => opencode.otherSessionFiles?.test(name))
  const moved = movedDatabase()
  const isUsed = moved !== undefined && homeOfDatabase(moved) === home && existsSync(moved)
  return [...new Set([...names.map((name) => join(home, name)), ...(isUsed ? [moved] : [])])]
}

export const sourceOf = (path: string, sessionId: string): string => `${path}#${sessionId}`

export function splitSource(source: string): { path: string; sessionId: string } {
  const mark = source.lastIndexOf('#')
  return { path: source.slice(0, mark), sessionId: source.slice(mark + 1) }
}

/** All sessions of a database share one index of its write-ahead log, and one reading of its text log. */
const opened = new RecentMap<string, { database: Database; log: TextLog }>(16)

export function openFiles(path: string): { database: Database; log: TextLog } {
  const files = opened.get(path) ?? {
    database: new Database(path, SESSION_TABLES),
    log: new TextLog(join(homeOfDatabase(path), 'log')),
  }
  opened.set(path, files)
  return files
}
