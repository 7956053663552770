import { SECOND, type Sleep } from '../engine/time.ts'
import { keepRecent } from '../util/samples.ts'

/** A busy machine has been seen to delay a timer by 29 s. */
const SHORTEST_SLEEP = 45 * SECOND
const SLEEPS_KEPT = 50

/**
 * Notices sleep from the gaps between looks at the clock, since the system's own signals are both missed
 * and invented. A clock that is set forward looks the same, and is best treated the same.
 */
export class SleepDetector {
  readonly sleeps: Sleep[] = []
  /** How far the clock has been set back in all. */
  setBackBy = 0
  #previous: number

  constructor(private readonly readClock: () => number) {
    this.#previous = readClock()
  }

  get wokeAt(): number | undefined {
    return this.sleeps.at(-1)?.to
  }

  now(): number {
    const now = this.readClock()
    if (now - this.#previous >= SHORTEST_SLEEP)
      keepRecent(this.sleeps, { from: this.#previous, to: now }, SLEEPS_KEPT)
    if (now < this.#previous) {
      this.setBackBy += this.#previous - now
      while ((this.wokeAt ?? -Infinity) > now) this.sleeps.pop()
    }
    this.#previous = now
    return now
  }
}
