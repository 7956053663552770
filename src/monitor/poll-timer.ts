import { SECOND } from '../engine/time.ts'
import type { Clock, Compartment } from './types.ts'

const POLL_INTERVAL = SECOND
/** Once no log has grown for a while. A resumed session must still be noticed within 2 s. */
export const QUIET_POLL_INTERVAL = 1.8 * SECOND
/** What a watcher would tell of is polled only this often. */
const FULL_POLL_INTERVAL = 8.5 * SECOND
/** A timer can fire a little early by the clock. */
const TIMER_SLACK = 100
/** While every root rests, two of three full polls give way to a quick look. */
const RESTING_POLL_INTERVAL = 3 * FULL_POLL_INTERVAL
/** Whatever ends a rest may be an alarm, which goes first. */
const POLL_AFTER_REST = 100

const untilDue = (roots: readonly Compartment[], now: number): number =>
  Math.min(...roots.map(({ dueAt }) => dueAt - now).filter((ms) => ms > 0))

/** Decides when the monitor polls next, and whether that poll leaves out the roots at rest. */
export class PollTimer {
  #fullPollAt = -Infinity
  /** Every root rests, so the timer is set for several seconds. */
  #isResting = false
  #isStopped = false
  #cancel?: () => void

  constructor(
    private readonly clock: Clock,
    private readonly onDue: () => void,
  ) {}

  /** Tells whether it must be a full poll. */
  beginPoll(now: number, trustsWatches: boolean): boolean {
    this.#isResting = false
    // A slow root must not put off the next poll of the others.
    this.#set(QUIET_POLL_INTERVAL)
    if (trustsWatches && !this.#hasPassed(FULL_POLL_INTERVAL, now)) return false
    this.#fullPollAt = now
    return true
  }

  planNext(
    roots: readonly Compartment[],
    now: number,
    { isQuiet, mayRest }: { isQuiet: boolean; mayRest: boolean },
  ): void {
    this.#isResting = mayRest && roots.every((each) => each.rest(now))
    const whileAwake = isQuiet ? QUIET_POLL_INTERVAL : POLL_INTERVAL
    const untilFull = Math.min(this.#fullPollAt - now, 0) + FULL_POLL_INTERVAL
    const next = Math.min(this.#isResting ? untilFull : whileAwake, untilDue(roots, now))
    if (next !== QUIET_POLL_INTERVAL) this.#set(next)
  }

  /** Tells whether a quick look at each root was enough, in place of the poll that is due. */
  goOnResting(roots: readonly Compartment[], now: number): boolean {
    if (!this.#isResting || this.#hasPassed(RESTING_POLL_INTERVAL, now)) return false
    if (roots.some((each) => each.needsPoll(now))) return false
    this.#set(Math.min(FULL_POLL_INTERVAL, untilDue(roots, now)))
    return true
  }

  endRest(): void {
    if (this.#isResting) this.#set(POLL_AFTER_REST)
    this.#isResting = false
  }

  stop(): void {
    this.#isStopped = true
    this.#cancel?.()
  }

  #hasPassed(interval: number, now: number): boolean {
    return Math.abs(now - this.#fullPollAt) >= interval - TIMER_SLACK
  }

  #set(ms: number): void {
    this.#cancel?.()
    if (!this.#isStopped) this.#cancel = this.clock.after(ms, this.onDue)
  }
}
