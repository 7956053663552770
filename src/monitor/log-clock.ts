import { HOUR, SECOND, type Sleep } from '../engine/time.ts'
import type { SleepDetector } from './sleep-detector.ts'

/** Agents date a row a little before they write it, and a quiet log is checked only every few polls. */
const USUAL_DELAY = 15 * SECOND
/** The monitor reads its clock before it reads a log, so a row may be dated a moment later than that. */
const USUAL_LEAD = 2 * SECOND
/** A new log that is dated earlier than this is a copy, not the work of a machine whose clock is off. */
const LARGEST_ERROR_OF_NEW_LOG = 12 * HOUR

/** Rows that were written while Beckon watched. */
export interface Arrival {
  /** On Beckon's clock: they came between two looks. */
  after: number
  by: number
  /** On the log's clock: the date of the last of them. */
  dated: number
  /** Grows with each arrival, even if the clock is set back. */
  order: number
}

/** Whether a log that has just appeared was written just now, and not copied: all of it spans a few seconds. */
export const isJustBegun = (startedAt: number, { after, by, dated }: Arrival): boolean =>
  dated - startedAt <= by - after + USUAL_DELAY && by - dated < LARGEST_ERROR_OF_NEW_LOG

/**
 * The clock that one session's log is dated by. In WSL or a virtual machine it can be minutes off after a sleep.
 * A session is judged on this clock, so that a row which arrives now has happened now.
 */
export class LogClock {
  readonly #time: SleepDetector
  /** Like `behindBy`, but as if Beckon's clock had never been set back. */
  #error: number
  #latest?: Arrival

  constructor(time: SleepDetector) {
    this.#time = time
    this.#error = time.setBackBy
  }

  /** How far it is behind Beckon's clock. Negative where it is ahead. */
  get behindBy(): number {
    return this.#error - this.#time.setBackBy
  }

  get sleeps(): readonly Sleep[] {
    const { behindBy } = this
    const { sleeps } = this.#time
    return behindBy === 0
      ? sleeps
      : sleeps.map(({ from, to }) => ({ from: from - behindBy, to: to - behindBy }))
  }

  /** The date of the latest rows that were seen to arrive. */
  get lastArrivalDated(): number {
    return this.#latest?.dated ?? Infinity
  }

  noteArrival(arrival: Arrival | undefined): void {
    if (!arrival || arrival === this.#latest) return
    this.#latest = arrival
    const { after, by, dated } = arrival
    const isOnTime = dated >= after - USUAL_DELAY && dated <= by + USUAL_LEAD
    this.#error = (isOnTime ? 0 : by - dated) + this.#time.setBackBy
  }

  /**
   * A log that is dated in the future is of unknown age, so it counts as just past. One whose clock `wasBehindBy`
   * before a restart still is, as far as its last event allows.
   */
  noteFirstSight(lastEventAt: number, now: number, wasBehindBy: number): void {
    if (this.#latest) return
    const age = now - lastEventAt
    const behindBy = age < -USUAL_DELAY ? age - USUAL_DELAY : Math.max(0, Math.min(wasBehindBy, age))
    this.#error = behindBy + this.#time.setBackBy
  }

  /** The agent's own report is dated so. If that is ahead of this clock, a row was only written late. */
  noteReport(since: number, now: number): void {
    const mostBehind = Math.max(0, now - since)
    if (this.behindBy > mostBehind) this.#error = mostBehind + this.#time.setBackBy
  }
}
