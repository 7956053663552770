import { goesOn, haveSameResult, type Repetition, repetitions } from '../state/runs.ts'
import { type FinishedCall, isWaiting, type Thread } from '../state/thread.ts'
import { levelOf, type Reporter } from './findings.ts'
import { quote } from './quotes.ts'
import { resembles } from './similarity.ts'
import type { Finding, FindingEvidence, FindingOptions } from './types.ts'

const describe = ({ call }: FinishedCall): FindingEvidence => ({
  tool: call.tool,
  subject: quote(call.subject),
})

/** Paging through a file or working down a list looks alike from call to call, but each call gets somewhere. */
function isVariation(previous: FinishedCall, finished: FinishedCall): boolean {
  const { call, result } = finished
  if (isWaiting(call)) return false
  if (previous.key === finished.key) return haveSameResult(previous, finished)
  // An edit or a silent command does its work without a new result to show for it.
  const didWork = call.role === 'write' || !result.text.trim() || !haveSameResult(previous, finished)
  return !(result.outcome === 'ok' && didWork) && resembles(previous.call, call)
}

/** Raises findings on a thread's runs of identical calls and cycles, and on its near-identical calls. */
export class Repeats {
  /** By the run that each is about. */
  readonly #findings = new WeakMap<object, Finding>()
  #similar?: { first: FinishedCall; last: FinishedCall; length: number; isIdentical: boolean }
  readonly #thread: Thread
  readonly #options: FindingOptions
  readonly #reporter: Reporter

  constructor(thread: Thread, options: FindingOptions, reporter: Reporter) {
    this.#thread = thread
    this.#options = options
    this.#reporter = reporter
  }

  /** The run of near-identical calls that the thread is in. */
  get similar() {
    return this.#similar?.last === this.#thread.runs.recent.at(-1) ? this.#similar : undefined
  }

  /** The findings whose run is still unbroken. */
  current(): Finding[] {
    const unbroken = repetitions(this.#thread.runs).filter((repetition) => goesOn(repetition, this.#thread))
    return [...unbroken.map(({ run }) => run), this.similar].flatMap(
      (run) => (run && this.#findings.get(run)) ?? [],
    )
  }

  /** Call this for each call that enters the thread's runs. */
  add(finished: FinishedCall): void {
    for (const repetition of repetitions(this.#thread.runs)) this.#addRepetition(repetition, finished)
    this.#addSimilar(finished)
  }

  #addRepetition({ run, rounds: count, calls }: Repetition, finished: FinishedCall): void {
    const isCycle = run.cycle > 1
    const level = levelOf(count, isCycle ? this.#options.cycleRounds : this.#options.identicalCalls)
    if (!level || calls.some(({ call }) => isWaiting(call))) return
    const progress = { level, count, last: finished.started }
    const known = this.#findings.get(run)
    if (known) this.#reporter.grow(known, progress)
    else if (isCycle) {
      const cycle = calls.map(({ call }) => quote(call.subject || call.tool, 80))
      this.#findings.set(run, this.#reporter.raise('cycle', run.first, progress, { cycle }))
    } else
      this.#findings.set(
        run,
        this.#reporter.raise('identical-calls', run.first, progress, describe(finished)),
      )
  }

  #addSimilar(finished: FinishedCall): void {
    const run = this.#similar
    const previous = this.#thread.runs.recent.at(-2)
    if (
      !run ||
      run.last !== previous ||
      previous.batch === finished.batch ||
      !isVariation(previous, finished)
    ) {
      this.#similar = { first: finished, last: finished, length: 1, isIdentical: true }
      return
    }
    run.last = finished
    run.isIdentical &&= previous.key === finished.key
    const level = levelOf(++run.length, this.#options.similarCalls)
    if (!level || run.isIdentical) return
    const progress = { level, count: run.length, last: finished.started }
    const known = this.#findings.get(run)
    if (known) this.#reporter.grow(known, progress)
    else
      this.#findings.set(
        run,
        this.#reporter.raise('similar-calls', run.first.started, progress, describe(finished)),
      )
  }
}
