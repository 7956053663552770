import { type Database, DatabaseBusyError, type Query } from './database.ts'

/** After this many polls in a row that the writer disturbed, the database counts as unreadable. */
const BUSY_POLLS = 5

/** Remembers which state of a database one reader has seen, so that a poll with no change runs no query. */
export class ChangeReader {
  readonly database: Database
  #seenStamp?: string
  /** The first read is never put off: a command that reads only once must be able to say why it failed. */
  #patience = 0

  constructor(database: Database) {
    this.database = database
  }

  /** True also for a database that cannot be looked at, so that the read says why. */
  hasChanged(): boolean {
    try {
      return this.database.stamp() !== this.#seenStamp
    } catch {
      return true
    }
  }

  /** Takes the database's present state as seen, without reading it. */
  skip(): void {
    this.#seenStamp = this.database.stamp()
  }

  /** Undefined if the read is put off to the next poll. */
  async read<Result>(use: (query: Query) => Result): Promise<Result | undefined> {
    this.#seenStamp = undefined
    const stamp = this.database.stamp()
    try {
      const result = await this.database.read(use)
      this.#seenStamp = stamp
      this.#patience = BUSY_POLLS
      return result
    } catch (error) {
      if (error instanceof DatabaseBusyError && this.#patience-- > 0) return undefined
      throw error
    }
  }
}
