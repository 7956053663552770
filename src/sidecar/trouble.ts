import { MINUTE, SECOND } from '../engine/time.ts'
import type { TroubleKind } from '../text/notes/words.ts'

const FIRST_PAUSE_MS = 30 * SECOND
const LONGEST_PAUSE_MS = 10 * MINUTE
/** One lost note is not worth a word. */
const FAILURES_WORTH_TELLING = 3

/** Why a request gave no note. */
export class Trouble extends Error {
  constructor(
    readonly kind: TroubleKind,
    /** The endpoint's or the system's own words. */
    readonly detail = '',
    /** `refusal`: all that the endpoint said against the request's body. It is never shown. */
    readonly more: { retryAfterMs?: number; mayBeBilled?: boolean; refusal?: string } = {},
  ) {
    super(`${kind} ${detail}`)
  }
}

/** `stop`: until the settings or the key change. `rest`: the user must act, perhaps elsewhere. `retry`: it may pass by itself. */
const REMEDIES: Record<TroubleKind, 'stop' | 'rest' | 'retry' | 'none'> = {
  noKey: 'stop',
  keyRefused: 'stop',
  redirected: 'stop',
  noModel: 'rest',
  refused: 'rest',
  // The next answer would most likely be paid for and cut off too.
  cutOff: 'rest',
  // Each request is held against the budget anyway, at no cost.
  budget: 'none',
  busy: 'retry',
  unreachable: 'retry',
  badAnswer: 'retry',
}

/** Keeps requests away from an endpoint that is failing. */
export class Breaker {
  #failures = 0
  #closedUntil = 0

  allows(now: number): boolean {
    return now >= this.#closedUntil
  }

  succeed(): void {
    this.#failures = 0
  }

  /** Returns whether the user should be told. */
  fail({ kind, more }: Trouble, now: number): boolean {
    const remedy = REMEDIES[kind]
    if (remedy === 'retry') this.#failures++
    const isLasting = this.#failures >= FAILURES_WORTH_TELLING
    const backOff = Math.min(FIRST_PAUSE_MS * 2 ** (this.#failures - 1), LONGEST_PAUSE_MS)
    const retry = more.retryAfterMs ?? (kind === 'badAnswer' && !isLasting ? 0 : backOff)
    const pause = { stop: Infinity, rest: LONGEST_PAUSE_MS, retry, none: 0 }[remedy]
    this.#closedUntil = Math.max(this.#closedUntil, now + pause)
    return remedy !== 'retry' || isLasting || pause >= LONGEST_PAUSE_MS
  }
}
