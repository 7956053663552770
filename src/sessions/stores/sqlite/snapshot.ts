import { closeSync, constants, fstatSync, openSync, readSync, statSync } from 'node:fs'
import { codeOf } from '../../../util/errors.ts'
import { WriteAheadLog } from './write-ahead-log.ts'

/** Checking this much of the write-ahead log takes a few milliseconds. */
const SCAN_BYTES = 2 * 1024 * 1024
/** Where the database's header says that it has a write-ahead log. */
const FORMAT_VERSIONS = { start: 18, end: 20 }

/** One committed state of a database, as the bytes of a plain file. */
export interface Snapshot {
  size: number
  /** Fills `target` from within one page, and tells whether all the bytes were there. */
  read(target: Uint8Array, position: number): boolean
}

/** `behind`: more of the write-ahead log must be indexed first. `disturbed`: the writer got in the way. */
export type Attempt<Result> = { result: Result } | 'behind' | 'disturbed'

export function withFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    if (!fstatSync(descriptor).isFile()) throw new Error('not a regular file')
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function withFileIfAny<Result>(path: string, use: (descriptor: number | undefined) => Result): Result {
  let isOpen = false
  try {
    return withFile(path, (descriptor) => {
      isOpen = true
      return use(descriptor)
    })
  } catch (error) {
    if (isOpen || codeOf(error) !== 'ENOENT') throw error
    return use(undefined)
  }
}

/**
 * Takes snapshots of a live database with `open`, `stat` and `read` alone. No lock holds the writer
 * back, so each attempt checks afterwards that nothing it read has changed.
 */
export class Snapshots {
  readonly #path: string
  #log?: WriteAheadLog

  /** `path` is no link: SQLite keeps the write-ahead log beside the real file. */
  constructor(path: string) {
    this.#path = path
  }

  /** What `use` returns or throws counts only if the writer left the snapshot alone. */
  attempt<Result>(use: (snapshot: Snapshot) => Result): Attempt<Result> {
    return withFile(this.#path, (database) =>
      withFileIfAny(`${this.#path}-wal`, (logFile) => {
        const modifiedAt = () => fstatSync(database, { bigint: true }).mtimeNs
        const before = modifiedAt()
        if (!this.#catchUp(logFile)) return 'behind'
        const pagesRead = new Set<number>()
        const isIntact = () =>
          this.#log ? this.#isLogIntact(this.#log, pagesRead) : !this.#hasJournal() && modifiedAt() === before
        try {
          const result = use(this.#snapshot(database, logFile, pagesRead))
          return isIntact() ? { result } : 'disturbed'
        } catch (error) {
          if (isIntact()) throw error
          return 'disturbed'
        }
      }),
    )
  }

  #catchUp(logFile: number | undefined): boolean {
    if (logFile === undefined) this.#log = undefined
    else if (!this.#log?.describes(logFile)) this.#log = WriteAheadLog.open(logFile)
    return logFile === undefined || !this.#log || this.#log.scan(logFile, SCAN_BYTES)
  }

  #snapshot(database: number, logFile: number | undefined, pagesRead: Set<number>): Snapshot {
    const log = this.#log
    const locate = (position: number): [descriptor: number, offset: number] => {
      if (!log || logFile === undefined) return [database, position]
      const page = Math.floor(position / log.pageSize) + 1
      const offset = log.offsetOf(page)
      if (offset !== undefined) return [logFile, offset + (position % log.pageSize)]
      pagesRead.add(page)
      return [database, position]
    }
    return {
      size: log?.pageCount ? log.pageCount * log.pageSize : fstatSync(database).size,
      read(target, position) {
        const [descriptor, offset] = locate(position)
        const count = readSync(descriptor, target, 0, target.length, offset)
        target.fill(0, count)
        // The log is already applied, so SQLite must not look for one.
        if (position === 0) target.fill(1, FORMAT_VERSIONS.start, FORMAT_VERSIONS.end)
        return count === target.length
      },
    }
  }

  /** A checkpoint may have copied a newly committed page over one that was read, and a restart overwrites frames. */
  #isLogIntact(log: WriteAheadLog, pagesRead: ReadonlySet<number>): boolean {
    // Opened again, because the writer deletes the file when it closes the database.
    return withFileIfAny(`${this.#path}-wal`, (logFile) => {
      if (logFile === undefined || !log.describes(logFile)) return false
      let isOvertaken = false
      log.scan(logFile, Infinity, (page) => {
        isOvertaken ||= pagesRead.has(page)
      })
      // A restart during the scan would have hidden commits from it.
      return !isOvertaken && log.describes(logFile)
    })
  }

  /** Without a write-ahead log, a rollback journal means that the file is half written. */
  #hasJournal(): boolean {
    return Boolean(statSync(`${this.#path}-journal`, { throwIfNoEntry: false })?.size)
  }
}
