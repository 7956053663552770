import type { EventRef, Tokens } from '../events/events.ts'
import { levelOf, type Reporter } from './findings.ts'
import type { Finding, Thresholds } from './types.ts'

/** Follows how full one agent's context window is. Each time it fills is a finding of its own. */
export class ContextUse {
  readonly #thresholds: Thresholds
  readonly #reporter: Reporter
  #full: Finding | undefined

  constructor(thresholds: Thresholds, reporter: Reporter) {
    this.#thresholds = thresholds
    this.#reporter = reporter
  }

  current(): Finding[] {
    return this.#full ? [this.#full] : []
  }

  compacted(): void {
    this.#full = undefined
  }

  /** `window` is in tokens. Most logs do not tell. */
  add({ input, cacheRead, cacheWrite }: Tokens, window: number | undefined, ref: EventRef): void {
    const count = input + cacheRead + cacheWrite
    if (!window || count === 0) return
    const level = levelOf(count / window, this.#thresholds)
    if (!level) {
      this.#full = undefined
    } else if (this.#full?.evidence.outOf === window) {
      this.#reporter.grow(this.#full, { level, count: Math.max(count, this.#full.count), last: ref })
    } else {
      this.#full = this.#reporter.raise('context-used', ref, { level, count, last: ref }, { outOf: window })
    }
  }
}
