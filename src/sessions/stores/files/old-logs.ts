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
  /** By folder, those that need no check, as its watch would hear them grow. */
  readonly #watched = new Map<string, Set<LogFile>>()
  #sweptAt?: number

  get count(): number {
    return [...this.#watched.values()].reduce((sum, { size }) => sum + size, this.unwatchedCount)
  }

  get unwatchedCount(): number {
    return this.#unsorted.length + this.#newer.members.size + this.#older.members.size
  }

  get all(): LogFile[] {
    return this.unwatched.concat(...Array.from(this.#watched.values(), (logs) => [...logs]))
  }

  get unwatched(): LogFile[] {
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
    this.#watched.get(log.folder.path)?.delete(log)
  }

  /** For a log whose size was checked while its folder was watched. */
  addAsWatched(log: LogFile): void {
    const { path } = log.folder
    this.#watched.set(path, (this.#watched.get(path) ?? new Set<LogFile>()).add(log))
  }

  leaveToWatch(log: LogFile): void {
    if (this.#newer.members.delete(log) || this.#older.members.delete(log)) this.addAsWatched(log)
  }

  noteWatchEnded(folder: string): void {
    for (const log of this.#watched.get(folder) ?? []) this.add(log)
    this.#watched.delete(folder)
  }

  /** A short history is swept more often than a long one. */
  get #interval(): number {
    return Math.min(Math.max(this.unwatchedCount * INTERVAL_PER_LOG, SHORTEST_INTERVAL), LONGEST_INTERVAL)
  }

  isDue(now: number): boolean {
    return Math.abs(now - (this.#sweptAt ?? now)) >= this.#interval
  }

  takeDue(now: number, share: number): LogFile[] {
    this.#sort()
    const interval = this.#interval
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
