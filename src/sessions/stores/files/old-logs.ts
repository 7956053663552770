import { SECOND } from '../../../engine/time.ts'
import { Sweep } from '../../../util/sweep.ts'
import type { LogFile } from './folder-tree.ts'

/** A round is two batches, since many `stat` calls together cost a quarter less than the same calls spread out. */
const BATCHES = { turns: 2, least: 20, most: 2500 }
const PER_ROUND = BATCHES.turns * BATCHES.most
/** A round ends within a minute, even if its last batch must wait for a poll of a root at rest. */
const LONGEST_INTERVAL = 25.5 * SECOND
const SHORTEST_INTERVAL = 3 * SECOND
const INTERVAL_PER_LOG = SHORTEST_INTERVAL / (BATCHES.turns * BATCHES.least)

/** The part of its usual pace at which each root may sweep, so that all together cost no more than one. */
export function sweepShare(logCounts: readonly number[]): number {
  const wanted = logCounts.reduce((sum, count) => sum + Math.min(count, 2 * PER_ROUND), 0)
  return Math.min(1, (2 * PER_ROUND) / wanted)
}

/** The logs that are not followed, and which of them are due for a check of their size. */
export class OldLogs {
  /** Not yet in a sweep. A single pass never needs them there. */
  #unsorted: LogFile[] = []
  /** The logs most likely to be resumed have a sweep of their own, which a long history does not slow. */
  readonly #newer = new Sweep<LogFile>(BATCHES)
  readonly #older = new Sweep<LogFile>(BATCHES)
  #sweptAt?: number

  get count(): number {
    return this.#unsorted.length + this.#newer.members.size + this.#older.members.size
  }

  get all(): LogFile[] {
    return this.#unsorted.concat([...this.#newer.members], [...this.#older.members])
  }

  add(log: LogFile): void {
    this.#unsorted.push(log)
  }

  /** For a log that was followed until now. */
  addAsNewer(log: LogFile): void {
    this.#newer.members.add(log)
  }

  delete(log: LogFile): void {
    this.#sort()
    this.#newer.members.delete(log)
    this.#older.members.delete(log)
  }

  /** A short history is swept more often than a long one. */
  due(now: number, share: number): LogFile[] {
    this.#sort()
    const interval = Math.min(Math.max(this.count * INTERVAL_PER_LOG, SHORTEST_INTERVAL), LONGEST_INTERVAL)
    this.#sweptAt = Math.min(this.#sweptAt ?? now, now)
    const batches = Math.floor((now - this.#sweptAt) / interval)
    if (batches === 0) return []
    // A late batch does not put off the next one. More than a round is never made up for.
    this.#sweptAt += batches * interval
    const turns = share * Math.min(batches, BATCHES.turns)
    return this.#newer.nextTurn(turns).concat(this.#older.nextTurn(turns))
  }

  #sort(): void {
    if (this.#unsorted.length === 0) return
    const times = Float64Array.from(this.#unsorted, ({ modifiedAt }) => modifiedAt).sort()
    const threshold = times.at(-PER_ROUND) ?? -Infinity
    for (const log of this.#unsorted) {
      const isNewer = log.modifiedAt >= threshold && this.#newer.members.size < PER_ROUND
      ;(isNewer ? this.#newer : this.#older).members.add(log)
    }
    this.#unsorted = []
  }
}
