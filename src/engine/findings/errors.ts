import { type EventRef, refOf } from '../events/events.ts'
import { errorKey } from '../state/runs.ts'
import type { Batch, FinishedCall } from '../state/thread.ts'
import { levelOf, type Reporter } from './findings.ts'
import { quote, quoteError } from './quotes.ts'
import type { Finding, FindingOptions } from './types.ts'

const MIN_CALLS_FOR_RATE = 10

/** One error, for as long as it stays in the window. */
interface Recurrence {
  key: number
  inWindow: number
  finding?: Finding
}

interface Failed {
  /** Which of the agent's calls it was, from 1. */
  position: number
  ref: EventRef
  batch: Batch
  error: Recurrence
}

/** Follows the outcomes of one agent's latest calls, for a recurring error and for a high error rate. */
export class ErrorWindow {
  readonly #options: FindingOptions
  readonly #reporter: Reporter
  #calls = 0
  readonly #failed: Failed[] = []
  readonly #errors = new Map<number, Recurrence>()
  #highRate: { finding: Finding; position: number } | undefined

  constructor(options: FindingOptions, reporter: Reporter) {
    this.#options = options
    this.#reporter = reporter
  }

  get #size(): number {
    return Math.min(this.#calls, this.#options.window)
  }

  get rate(): number {
    return this.#size === 0 ? 0 : this.#failed.length / this.#size
  }

  get topErrorCount(): number {
    return Math.max(0, ...[...this.#errors.values()].map(({ inWindow }) => inWindow))
  }

  /** The findings that the window still bears out, at the level and count that it now has. */
  current(): Finding[] {
    const current = [...this.#errors.values()].flatMap(({ finding, inWindow }) => {
      const level = levelOf(inWindow, this.#options.sameError)
      return finding && level ? [{ ...finding, level, count: inWindow }] : []
    })
    const level = levelOf(this.rate, this.#options.errorRate)
    const finding = this.#highRate?.finding
    if (finding && level) {
      const evidence = { ...finding.evidence, outOf: this.#size }
      current.push({ ...finding, level, count: this.#failed.length, evidence })
    }
    return current
  }

  add(finished: FinishedCall): void {
    this.#calls++
    this.#forgetOldest()
    if (finished.result.outcome === 'failed') this.#addFailure(finished)
    this.#checkRate()
  }

  #forgetOldest(): void {
    const [oldest] = this.#failed
    if (!oldest || this.#calls - oldest.position < this.#options.window) return
    this.#failed.shift()
    if (--oldest.error.inWindow === 0) this.#errors.delete(oldest.error.key)
  }

  #addFailure(finished: FinishedCall): void {
    const { call, batch, result } = finished
    const [key, ref] = [errorKey(finished), refOf(result)]
    // The calls of one batch that fail alike have failed once.
    if (this.#failed.some((failed) => failed.batch === batch && failed.error.key === key)) return
    const error = this.#errors.get(key) ?? { key, inWindow: 0 }
    this.#errors.set(key, error)
    error.inWindow++
    this.#failed.push({ position: this.#calls, ref, batch, error })
    const level = levelOf(error.inWindow, this.#options.sameError)
    if (error.finding) {
      const { finding } = error
      this.#reporter.grow(finding, { level: level ?? finding.level, count: finding.count + 1, last: ref })
    } else if (level) {
      const first = this.#failed.find((failed) => failed.error === error)?.ref ?? ref
      const evidence = { tool: call.tool, subject: quote(call.subject), error: quoteError(result.text) }
      error.finding = this.#reporter.raise(
        'same-error',
        first,
        { level, count: error.inWindow, last: ref },
        evidence,
      )
    }
  }

  #checkRate(): void {
    const [first] = this.#failed
    const last = this.#failed.at(-1)
    const level = this.#calls >= MIN_CALLS_FOR_RATE && levelOf(this.rate, this.#options.errorRate)
    if (!level || !first || !last) return
    const now = { level, count: this.#failed.length, last: last.ref }
    // While the window holds a failure that the last finding covered, a rate that dips and rises is still that one.
    if (!this.#highRate || this.#highRate.position < first.position) {
      const finding = this.#reporter.raise('error-rate', first.ref, now, { outOf: this.#size })
      this.#highRate = { finding, position: last.position }
      return
    }
    const { finding } = this.#highRate
    const isPeak = this.rate >= finding.count / (finding.evidence.outOf ?? 1)
    if (isPeak) finding.evidence.outOf = this.#size
    this.#reporter.grow(finding, isPeak ? now : { ...now, count: finding.count })
    this.#highRate.position = last.position
  }
}
