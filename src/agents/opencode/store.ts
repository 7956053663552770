import { statSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Problem } from '../../engine/view/snapshot.ts'
import type { PollOptions, SessionStore, Source, StoreListener } from '../../sessions/store.ts'
import { FolderWatches } from '../../sessions/stores/folder-watches.ts'
import { ChangeReader } from '../../sessions/stores/sqlite/change-reader.ts'
import type { Query } from '../../sessions/stores/sqlite/database.ts'
import { isAbsence } from '../../util/errors.ts'
import { type AgentRoot, UnknownFormatError } from '../agent.ts'
import { realFolder } from '../shared/processes/find.ts'
import { unreadable } from '../shared/unreadable.ts'
import { databasesIn, openFiles, sourceOf, splitSource } from './files.ts'
import { expectingKnownTables, findSession, newerSessionTable, schemasIn } from './schemas.ts'

/** Every session of a database, newest first. Each costs one lookup in an index of the messages. */
export async function listSessions(path: string): Promise<Source[]> {
  const rows = await openFiles(path).database.read(
    expectingKnownTables((query) =>
      schemasIn(query).flatMap(({ sessionTable, messageTable }) =>
        query(`select id, time_created as createdAt, max(time_updated, ifnull((
            select time_updated from ${messageTable} where session_id = s.id order by time_created desc limit 1
          ), 0)) as modifiedAt from ${sessionTable} s`),
      ),
    ),
  )
  const sources = rows.map(({ id, createdAt, modifiedAt }) => ({
    file: sourceOf(path, String(id)),
    size: Number(modifiedAt) - Number(createdAt),
    modifiedAt: Number(modifiedAt),
  }))
  const oldestFirst = sources.sort((a, b) => a.modifiedAt - b.modifiedAt)
  return [...new Map(oldestFirst.map((source) => [source.file, source])).values()].sort(
    (a, b) => b.modifiedAt - a.modifiedAt,
  )
}

/** A session's own row is updated at every prompt. Messages are never scanned, as they can take gigabytes. */
function surveySessions(query: Query, since: number) {
  const everyRow = schemasIn(query).map(({ sessionTable }) => `select id, time_updated from ${sessionTable}`)
  if (everyRow.length === 0) return { count: 0, recent: [] }
  const sessions = `(${everyRow.join(' union all ')})`
  return {
    count: Number(query(`select count(distinct id) as count from ${sessions}`)[0]?.count),
    recent: query(
      `select id, max(time_updated) as time from ${sessions} where time_updated >= ? group by id`,
      since,
    ),
    unknownTable: newerSessionTable(query),
  }
}

interface Polled {
  changes?: ChangeReader
  /** Its sessions. A database that has not been opened counts as one log. */
  count: number
  /** When each recent session was last updated, by id. */
  recent: Map<unknown, unknown>
  problem?: Problem
}

/** The sessions of every database in one of opencode's data folders. */
export class DatabaseStore implements SessionStore {
  readonly #root: AgentRoot
  readonly #listener: StoreListener
  readonly #watches = new FolderWatches(() => {
    this.isWatched = false
    this.#listener.changed()
  })
  isWatched = false
  #databases = new Map<string, Polled>()
  #folderProblem?: Problem

  constructor(root: AgentRoot, listener: StoreListener) {
    this.#root = root
    this.#listener = listener
  }

  get count(): number {
    return [...this.#databases.values()].reduce((sum, { count }) => sum + count, 0)
  }

  async list(): Promise<Source[]> {
    const sources: Source[][] = []
    for (const [path, polled] of this.#findDatabases()) {
      try {
        const listed = await listSessions(path)
        polled.count = listed.length
        sources.push(listed)
      } catch (error) {
        polled.problem = this.#problemOf(path, error)
      }
    }
    return sources.flat()
  }

  async poll({ now, recentSince, mayWatch }: PollOptions): Promise<void> {
    const watched = mayWatch ? this.#watch(now) : []
    for (const [path, polled] of this.#findDatabases()) {
      try {
        await this.#pollDatabase(path, polled, recentSince)
      } catch (error) {
        polled.problem = this.#problemOf(path, error)
      }
      // A preview channel may have left a database behind that nothing writes any more.
      if (polled.problem?.code === 'unknown-format' && lastWriteTo(path) < recentSince)
        polled.problem = undefined
    }
    this.isWatched =
      mayWatch &&
      watched.every((path) => this.#watches.has(path)) &&
      ![...this.#databases.values()].some(({ changes }) => changes?.hasChanged())
  }

  close(): void {
    this.#watches.closeAll()
  }

  /** SQLite keeps its write-ahead log beside the real file, wherever a link to it lies. */
  #watch(now: number): string[] {
    const paths = [
      this.#root.path,
      ...Array.from(this.#databases.keys(), (path) => dirname(realFolder(path))),
    ]
    this.#watches.open(paths, now)
    return paths
  }

  /** Nothing tells which old sessions opencode has open, so none is ever asked for. */
  async recall(): Promise<void> {}

  async recheck(source: string): Promise<void> {
    const { path, sessionId } = splitSource(source)
    try {
      if (await openFiles(path).database.read((query) => findSession(query, sessionId))) return
    } catch (error) {
      if (!isAbsence(error)) return
    }
    this.#databases.get(path)?.recent.delete(sessionId)
    this.#listener.lost(source)
  }

  /** Every session is reported again when its row changes, so there is nothing to undo. */
  release(): void {}

  problems(): Problem[] {
    return [this.#folderProblem, ...Array.from(this.#databases.values(), ({ problem }) => problem)].flatMap(
      (problem) => problem ?? [],
    )
  }

  #findDatabases(): Map<string, Polled> {
    let paths: string[] = []
    try {
      paths = databasesIn(this.#root.path)
      this.#folderProblem = undefined
    } catch (error) {
      this.#folderProblem = isAbsence(error) ? undefined : this.#problemOf(this.#root.path, error)
    }
    this.#databases = new Map(
      paths.map((path) => [path, this.#databases.get(path) ?? { count: 1, recent: new Map() }]),
    )
    return this.#databases
  }

  async #pollDatabase(path: string, polled: Polled, recentSince: number): Promise<void> {
    if (!polled.changes) {
      polled.changes = new ChangeReader(openFiles(path).database)
      // Like an old log, an old database is not opened until it changes. That saves loading SQLite.
      if (lastWriteTo(path) < recentSince) polled.changes.skip()
    }
    if (!polled.changes.hasChanged()) return
    const survey = await polled.changes.read(
      expectingKnownTables((query) => surveySessions(query, recentSince)),
    )
    if (!survey) return
    const { count, recent, unknownTable } = survey
    for (const { id, time } of recent) {
      if (polled.recent.get(id) !== time) this.#listener.found(sourceOf(path, String(id)))
    }
    polled.count = count
    polled.recent = new Map(recent.map(({ id, time }) => [id, time]))
    polled.problem = unknownTable ? this.#problemOf(path, new UnknownFormatError(unknownTable)) : undefined
  }

  #problemOf(path: string, error: unknown): Problem {
    const problem = unreadable(this.#root.agent, path, error)
    return error instanceof UnknownFormatError ? { ...problem, code: 'unknown-format' } : problem
  }
}

const lastWriteTo = (path: string): number =>
  Math.max(...[path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0))
