import { RecentMap } from '../../util/recent-map.ts'
import { type AgentEvent, refOf, type ToolCall } from '../events/events.ts'
import { type FinishedCall, isFinished, type Thread, type TrackedCall } from '../state/thread.ts'
import { quote, quoteError, quoteProse } from './quotes.ts'
import type { PointOf, Spine } from './spine.ts'

const MAX_PENDING = 100

const describe = ({ tool, subject }: Pick<ToolCall, 'tool' | 'subject'>) => ({
  tool: quote(tool),
  subject: quote(subject),
})

/** Puts one agent's approvals, questions and runs of failures on the spine, and completes them as they unfold. */
export class Decisions {
  readonly #approvals = new RecentMap<string, PointOf<'approval'>>(MAX_PENDING)
  readonly #questions = new WeakMap<object, PointOf<'question' | 'plan'>>()
  readonly #failures = new WeakMap<object, PointOf<'failures'>>()
  readonly #thread: Thread
  readonly #spine: Spine

  constructor(thread: Thread, spine: Spine) {
    this.#thread = thread
    this.#spine = spine
  }

  add(event: AgentEvent, tracked: TrackedCall | undefined): void {
    if (event.kind === 'approval-asked' && this.#thread.facts.approvals !== 'never') {
      const call = describe(tracked?.call ?? { tool: event.tool ?? '', subject: '' })
      this.#approvals.set(
        event.id,
        this.#spine.add({ kind: 'approval', ...call, answer: 'pending', ref: refOf(event) }),
      )
    } else if (event.kind === 'approval-decided') {
      const point = this.#approvals.take(event.id)
      if (point) point.answer = event.allowed ? 'allowed' : 'denied'
    } else if (event.kind === 'turn-end' || event.kind === 'resumed') {
      for (const point of this.#approvals.values()) point.answer = 'unanswered'
      this.#approvals.clear()
    } else if (tracked && isFinished(tracked) && !tracked.hasNested) {
      this.#finished(tracked)
    } else if (tracked && event.kind === 'call') {
      const { role, subject } = event.call
      if (role === 'question' || role === 'plan')
        this.#questions.set(
          tracked,
          this.#spine.add({ kind: role, subject: quoteProse(subject), ref: tracked.started }),
        )
    }
  }

  #finished(finished: FinishedCall): void {
    const { call, result, approval } = finished
    const question = this.#questions.get(finished)
    if (question && result.outcome === 'ok') question.answer = quoteProse(result.text)
    if (result.outcome === 'denied' && !approval)
      this.#spine.add({ kind: 'declined', ...describe(call), ref: refOf(result) })

    const run = this.#thread.runs.failures
    if (!run || run.calls < 2 || call.role === 'todo') return
    const latest = { count: run.calls, ...describe(call), error: quoteError(result.text) }
    const point = this.#failures.get(run)
    if (point) Object.assign(point, latest)
    else this.#failures.set(run, this.#spine.add({ kind: 'failures', ...latest, ref: run.first }))
  }
}
