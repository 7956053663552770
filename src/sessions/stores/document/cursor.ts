import { readFileSync, statSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import type { Row } from '../../../agents/agent.ts'
import { asRow, asRows, parseJson } from '../../../agents/shared/fields.ts'
import { SECOND } from '../../../engine/time.ts'
import { versionOf } from '../../../store/json-file.ts'
import type { CursorSink, Fault, RowCursor } from '../../store.ts'
import { MAX_UNIT_BYTES } from '../../tail/framing.ts'

/** A file that still does not parse after this time is damaged, not half-written. */
const LONGEST_REWRITE = 10 * SECOND

const keyOf = (row: Row): number => crc32(JSON.stringify(row))

/**
 * Follows a JSON object that is written anew at every change. Its first row, at position 0, is the object
 * without its list. The items of the list follow, and each one's position is its number, counted from 1.
 */
export class DocumentCursor implements RowCursor {
  readonly watchPaths: readonly string[]
  readonly #file: string
  readonly #listName: string
  readonly #sink: CursorSink
  /** The checksum of each row that was handed over. */
  #keys: number[] = []
  #readVersion?: string
  #fault?: Fault

  constructor(file: string, listName: string, sink: CursorSink) {
    this.watchPaths = [file]
    this.#file = file
    this.#listName = listName
    this.#sink = sink
  }

  get offset(): number {
    return this.#keys.length
  }

  get end(): number {
    return this.#keys.length
  }

  hasChanged(): boolean {
    return this.#readVersion === undefined || this.#readVersion !== versionOf(this.#file)
  }

  /** Reads all of it, as no part of a JSON object can be parsed alone. */
  async readSlice(): Promise<boolean> {
    if (!this.hasChanged()) return false
    this.#readVersion = undefined
    const version = versionOf(this.#file)
    const stats = statSync(this.#file)
    if (!stats.isFile()) throw new Error('not a regular file')
    if (stats.size > MAX_UNIT_BYTES) this.#report('oversized')
    else {
      // Trimming takes a byte order mark.
      const { [this.#listName]: list, ...header } = asRow(parseJson(readFileSync(this.#file, 'utf8').trim()))
      if (Array.isArray(list)) this.#handOver(header, asRows(list))
      else if (Math.abs(Date.now() - stats.mtimeMs) < LONGEST_REWRITE) return false
      else this.#report('corrupt')
    }
    this.#readVersion = version
    return false
  }

  #report(fault: Fault): void {
    if (fault !== this.#fault) this.#sink.fault(fault, this.offset)
    this.#fault = fault
  }

  /** The last item may be updated. A change to an earlier one has everything read again. */
  #handOver(header: Row, items: Row[]): void {
    const rows = [header, ...items]
    const keys = rows.map(keyOf)
    const isRewritten =
      keys.length < this.#keys.length || this.#keys.slice(1, -1).some((key, i) => key !== keys[i + 1])
    if (isRewritten || this.#fault) {
      this.#keys = []
      this.#fault = undefined
      this.#sink.restart()
    }
    const before = this.#keys
    this.#keys = keys
    for (const [position, row] of rows.entries()) {
      const isUpdatedHeader = position === 0 && before.length > 0
      if (keys[position] !== before[position] && !isUpdatedHeader) this.#sink.row(row, position)
    }
    if (before.length > 0 && keys[0] !== before[0]) this.#sink.row(header, items.length)
  }
}
