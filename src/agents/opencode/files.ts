import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { homeOf } from '../../sessions/roots.ts'
import { Database } from '../../sessions/stores/sqlite/database.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { opencode } from './index.ts'
import { TextLog } from './text-log.ts'

/** The same file holds tokens in `account`, `control_account`, `credential` and `session_share`. */
const SESSION_TABLES = ['session', 'message', 'part', 'session_v2', 'session_message']

/** `OPENCODE_DB` moves the database, but not the text log. */
function textLogFolderOf(database: string): string {
  const beside = join(dirname(database), 'log')
  const isInAHome = opencode.otherSessionFiles?.test(basename(database)) && existsSync(beside)
  return isInAHome ? beside : join(homeOf(opencode), 'log')
}

/** A root is a data folder, or one database that `OPENCODE_DB` has moved. A relative name is in the data folder. */
export function databasesIn(root: string): string[] {
  if (statSync(root).isFile()) return [root]
  const names = readdirSync(root).filter((name) => opencode.otherSessionFiles?.test(name))
  const chosen = process.env.OPENCODE_DB
  if (chosen && root === homeOf(opencode) && existsSync(join(root, chosen))) names.push(chosen)
  return [...new Set(names.map((name) => join(root, name)))]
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
    log: new TextLog(textLogFolderOf(path)),
  }
  opened.set(path, files)
  return files
}
