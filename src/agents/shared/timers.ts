import { parseCronExpression } from 'cron-schedule'
import { SECOND } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Send } from './open-calls.ts'

export const TIMERS_KEPT = 64
/** A tick can be logged this long before its time. */
const EARLY_MS = 5 * SECOND

export interface Timer {
  dueAt: number
  isEstimate?: boolean
  /** `offsetMs`: how long after each match of `cron` the job fires. It also absorbs a difference in time zone. */
  repeat?: { cron: string; offsetMs: number; until: number }
}

/** In this machine's time zone. */
export function nextMatch(cron: string, after: number): number | undefined {
  try {
    return parseCronExpression(cron).getNextDate(new Date(after)).getTime()
  } catch {
    return undefined
  }
}

/** One session's pending timers, of which it tells the engine. No log gives a cron job's later times. */
export class Timers {
  readonly #timers = new RecentMap<string, Timer>(TIMERS_KEPT)

  /** A resume does not bring them back. */
  protected readonly endsWithProcess: boolean = false

  constructor(private readonly send: Send) {}

  get pending(): ReadonlyMap<string, Timer> {
    return this.#timers
  }

  dueBy(at: number): string[] {
    return [...this.#timers].filter(([, { dueAt }]) => dueAt <= at + EARLY_MS).map(([id]) => id)
  }

  /** With no time, the timer ends. */
  set(id: string, timer: Timer): void {
    const { dueAt, isEstimate } = timer
    if (dueAt > 0) {
      this.#timers.set(id, timer)
      this.send({ kind: 'timer-set', id, dueAt, isEstimate, endsWithProcess: this.endsWithProcess })
    } else {
      this.end(id)
    }
  }

  /** A tick sets a repeating job again, and uses up any other timer. */
  fire(id: string, at: number): void {
    const timer = this.#timers.get(id)
    const repeat = timer?.repeat
    const match = repeat && at < repeat.until && nextMatch(repeat.cron, at + EARLY_MS - repeat.offsetMs)
    if (repeat && match) this.set(id, { ...timer, dueAt: match + repeat.offsetMs })
    else this.end(id)
  }

  end(id: string): void {
    if (this.#timers.delete(id)) this.send({ kind: 'timer-end', id })
  }
}
