import { RecentMap } from '../../util/recent-map.ts'
import { type EventOf, type EventRef, refOf, type ToolCall } from '../events/events.ts'
import { quote, quoteError } from './quotes.ts'
import type { PointOf, Spine } from './spine.ts'

const MAX_OPEN = 100

/** Puts one agent's approvals, questions and runs of failures on the spine, and completes them as they unfold. */
export class Decisions {
  readonly #spine: Spine
  readonly #approvals = new RecentMap<string, PointOf<'approval'>>(MAX_OPEN)
  readonly #questions = new RecentMap<string, PointOf<'question' | 'plan'>>(MAX_OPEN)
  #failures: { first: EventRef; point?: PointOf<'failures'> } | undefined

  constructor(spine: Spine) {
    this.#spine = spine
  }

  asked(event: EventOf<'approval-asked'>, call: ToolCall | undefined): void {
    const tool = quote(call?.tool ?? event.tool ?? '')
    const subject = quote(call?.subject ?? '')
    this.#approvals.set(
      event.id,
      this.#spine.add({ kind: 'approval', tool, subject, answer: 'pending', ref: refOf(event) }),
    )
  }

  decided({ id, allowed }: EventOf<'approval-decided'>): void {
    const point = this.#approvals.get(id)
    if (point) point.answer = allowed ? 'allowed' : 'denied'
    this.#approvals.delete(id)
  }

  declined(call: ToolCall, ref: EventRef): void {
    this.#spine.add({ kind: 'declined', tool: quote(call.tool), subject: quote(call.subject), ref })
  }

  called({ id, role, subject }: ToolCall, ref: EventRef): void {
    if (role !== 'question' && role !== 'plan') return
    this.#questions.set(id, this.#spine.add({ kind: role, subject: quote(subject), ref }))
  }

  returned(call: ToolCall, result: EventOf<'result'>): void {
    const question = this.#questions.get(call.id)
    if (question && result.outcome === 'ok') question.answer = quote(result.text)
    this.#questions.delete(call.id)
    if (call.role === 'poll' || call.role === 'todo') return
    if (result.outcome === 'failed') this.#failed(call, result)
    else this.#failures = undefined
  }

  #failed(call: ToolCall, result: EventOf<'result'>): void {
    const run = this.#failures
    if (!run) {
      this.#failures = { first: refOf(result) }
      return
    }
    const latest = { tool: quote(call.tool), subject: quote(call.subject), error: quoteError(result.text) }
    if (run.point) Object.assign(run.point, latest, { count: run.point.count + 1 })
    else run.point = this.#spine.add({ kind: 'failures', count: 2, ...latest, ref: run.first })
  }

  turnOver(): void {
    for (const point of this.#approvals.values()) point.answer = 'unanswered'
    this.#approvals.clear()
    this.#failures = undefined
  }
}
