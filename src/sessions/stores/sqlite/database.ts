import { readSync, realpathSync, statSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { Snapshots, withFile } from './snapshot.ts'

/** A larger value is never loaded. Agents have been seen to write rows of 450 MB. */
export const MAX_VALUE_BYTES = 8 * 1024 * 1024
const MAGIC = 'SQLite format 3\0'
const ATTEMPTS = 8
/** Two commits within one tick can leave the same size and time, so a stamp that young changes once more. */
const FILE_CLOCK_TICK_MS = 20

/** Runs one `select`, with a value for each `?` in it. */
export type Query = (sql: string, ...values: (string | number)[]) => Record<string, unknown>[]

/** The writer disturbed every attempt at a read. Nothing is wrong: read again at the next poll. */
export class DatabaseBusyError extends Error {}

/** SQL for a column's value, or for null where the value is too large. Its size is known without loading it. */
export const unlessOversized = (column: string): string =>
  `iif(octet_length(${column}) <= ${MAX_VALUE_BYTES}, ${column}, null)`

/** Whether the file starts as a SQLite database does. This loads nothing. */
export function isDatabase(path: string): boolean {
  const start = Buffer.alloc(MAGIC.length)
  withFile(path, (descriptor) => readSync(descriptor, start))
  return start.toString('latin1') === MAGIC
}

function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
  if (!stats) return ''
  const mayChangeUnseen = Math.abs(Date.now() - Number(stats.mtimeMs)) < FILE_CLOCK_TICK_MS
  return `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}:${mayChangeUnseen}`
}

/**
 * Reads a SQLite database that another program is writing. It takes no lock, writes and creates
 * nothing, and holds no file open between reads.
 */
export class Database {
  readonly #path: string
  readonly #tables: ReadonlySet<string>
  readonly #snapshots: Snapshots

  /** A query of any table but `tables` fails. Throws where there is no file at `path`. */
  constructor(path: string, tables: readonly string[]) {
    this.#path = realpathSync(path)
    this.#tables = new Set(['sqlite_master', ...tables])
    this.#snapshots = new Snapshots(this.#path)
  }

  /** The files that a commit changes. */
  get files(): string[] {
    return [this.#path, `${this.#path}-wal`]
  }

  /** Differs after a commit. It costs two `stat` calls, so ask this before you read again. */
  stamp(): string {
    return this.files.map(stampOf).join(' ')
  }

  /** All queries of one read see the same commit. `use` may run several times, so it must have no side effects. */
  async read<Result>(use: (query: Query) => Result): Promise<Result> {
    const { querySnapshot, sqliteReady } = await import('./engine.ts')
    const sqlite = await sqliteReady
    const limits = { tables: this.#tables, maxValueBytes: MAX_VALUE_BYTES }
    for (let disturbances = 0; disturbances < ATTEMPTS; await setImmediate()) {
      const attempt = this.#snapshots.attempt((snapshot) => querySnapshot(sqlite, snapshot, limits, use))
      if (typeof attempt === 'object') return attempt.result
      if (attempt === 'disturbed') disturbances++
    }
    throw new DatabaseBusyError('the database kept changing while it was read')
  }
}
