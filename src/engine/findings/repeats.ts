import type { EventOf, EventRef, ToolCall } from '../events/events.ts'
import { callKey } from '../state/sameness.ts'
import { levelOf, type Reporter } from './findings.ts'
import { quote } from './quotes.ts'
import { resemblance } from './similarity.ts'
import type { Finding, FindingEvidence, FindingOptions, FindingRule, Thresholds } from './types.ts'

const MAX_PERIOD = 4

interface Step {
  call: ToolCall
  key: number
  ref: EventRef
  result?: EventOf<'result'>
  /** It is like the call before it, but aims at something else. */
  isRetargeted?: boolean
}

interface Run {
  start: Step
  /** In calls. */
  length: number
  finding?: Finding
}

const describe = ({ call }: Step): FindingEvidence => ({ tool: call.tool, subject: quote(call.subject) })

/** An edit or a silent command does its work without a new result to show for it. */
const gotSomewhere = (
  call: ToolCall,
  { outcome, text }: EventOf<'result'>,
  before?: { text: string },
): boolean => outcome === 'ok' && (call.role === 'write' || !text.trim() || text !== before?.text)

/** Follows one agent's calls for identical ones, near-identical ones and cycles. */
export class Repeats {
  readonly #options: FindingOptions
  readonly #reporter: Reporter
  #recent: Step[] = []
  /** By period: the stretch in which each call equals the one that many before it. Period 1 is plain repetition. */
  readonly #periodic = new Map<number, Run>()
  #similar: Run | undefined

  constructor(options: FindingOptions, reporter: Reporter) {
    this.#options = options
    this.#reporter = reporter
  }

  get similarRun(): number {
    return this.#similar?.length ?? 0
  }

  /** The findings whose run is still unbroken. */
  current(): Finding[] {
    return [...this.#periodic.values(), this.#similar].flatMap((run) => run?.finding ?? [])
  }

  break(): void {
    this.#recent = []
    this.#periodic.clear()
    this.#similar = undefined
  }

  add(call: ToolCall, ref: EventRef): void {
    const step = { call, key: callKey(call), ref }
    for (let period = 1; period <= MAX_PERIOD; period++) this.#followPeriod(period, step)
    this.#followSimilar(step)
    this.#recent.push(step)
    if (this.#recent.length > MAX_PERIOD) this.#recent.shift()
  }

  /** Paging through a file or working down a list looks alike from call to call, but each gets somewhere. */
  returned(result: EventOf<'result'>): void {
    const step = this.#recent.at(-1)
    if (step?.call.id !== result.callId) return
    step.result = result
    if (step.isRetargeted && gotSomewhere(step.call, result, this.#recent.at(-2)?.result)) {
      this.#similar = { start: step, length: 1 }
    }
  }

  #followPeriod(period: number, step: Step): void {
    const earlier = this.#recent.at(-period)
    if (earlier?.key !== step.key) {
      this.#periodic.delete(period)
      return
    }
    const run = this.#periodic.get(period) ?? { start: earlier, length: period }
    this.#periodic.set(period, run)
    run.length++
    if (period === 1) {
      this.#report('identical-calls', run, run.length, this.#options.identicalCalls, step, () =>
        describe(step),
      )
    } else if (!this.#hasShorterPeriod(period)) {
      const rounds = Math.floor(run.length / period)
      // A cycle is first reported as a round ends, so these calls are in the order of a round.
      const round = [...this.#recent.slice(1 - period), step]
      this.#report('cycle', run, rounds, this.#options.cycleRounds, step, () => ({
        cycle: round.map(({ call }) => quote(call.subject || call.tool, 80)),
      }))
    }
  }

  /** A, B, A, B is a cycle of two, and not also one of four. */
  #hasShorterPeriod(period: number): boolean {
    return [...this.#periodic].some(
      ([shorter, run]) => shorter < period && period % shorter === 0 && run.length >= period,
    )
  }

  #followSimilar(step: Step): void {
    const run = this.#similar
    const previous = this.#recent.at(-1)
    const likeness =
      previous?.key === step.key ? 'reworded' : previous && resemblance(previous.call, step.call)
    step.isRetargeted = likeness === 'retargeted'
    // Calls that are sent together, before any result, are a batch and not attempts.
    if (!run || !likeness || (step.isRetargeted && !previous?.result)) {
      this.#similar = { start: step, length: 1 }
      return
    }
    run.length++
    const allIdentical = this.#periodic.get(1)?.length === run.length
    if (!allIdentical) {
      this.#report('similar-calls', run, run.length, this.#options.similarCalls, step, () => describe(step))
    }
  }

  #report(
    rule: FindingRule,
    run: Run,
    count: number,
    thresholds: Thresholds,
    last: Step,
    evidence: () => FindingEvidence,
  ): void {
    const level = levelOf(count, thresholds)
    if (!level) return
    const progress = { level, count, last: last.ref }
    run.finding = run.finding
      ? this.#reporter.grow(run.finding, progress)
      : this.#reporter.raise(rule, run.start.ref, progress, evidence())
  }
}
