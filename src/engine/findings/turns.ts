import { keepRecent } from '../../util/samples.ts'
import { type AgentEvent, refOf } from '../events/events.ts'
import type { Turn } from '../state/thread.ts'
import { quoteProse, quoteReply } from './quotes.ts'
import type { Spine } from './spine.ts'
import type { TurnSummary } from './types.ts'

const MAX_TURNS = 1000
const NOTHING_YET = { prompt: '', reply: '', toolCalls: 0, failures: 0, filesChanged: 0, tokens: 0 }

/** Sums up each turn of a session's own agent. */
export class Turns {
  /** Oldest first. */
  readonly #kept: TurnSummary[] = []
  /** The turn that the latest summary is of. */
  #turn?: Turn
  /** The latest turn's last reply, whole: most are superseded before anyone asks, so it is quoted late. */
  #reply = ''

  constructor(private readonly spine: Spine) {}

  get latest(): TurnSummary | undefined {
    return this.#kept.at(-1)
  }

  list(): TurnSummary[] {
    this.#quoteReply()
    const failed = this.#turn?.failedRequest
    if (!failed || this.latest?.outcome !== 'open') return this.#kept
    // No retry has followed so far, so the turn stands as failed.
    const failure = { ...failed.failure, message: quoteProse(failed.failure.message) }
    return this.#kept.with(-1, { ...this.latest, outcome: 'failed', failure, last: refOf(failed) })
  }

  /** The turn under way at a time, or the last one before it. */
  at(time: number): TurnSummary | undefined {
    return this.#kept.findLast(({ first }) => first.at <= time)
  }

  /** `turn` is the thread's, once the event has been folded. One event can end a turn and begin the next. */
  add(event: AgentEvent, turn: Turn | undefined): void {
    this.#update()
    if (turn && turn !== this.#turn) this.#begin(turn)
    if (event.kind === 'text' && event.text.trim()) this.#reply = event.text
    if (event.kind !== 'prompt' || !this.latest) return
    const text = quoteProse(event.text)
    this.latest.prompt ||= text
    this.spine.add({ kind: 'prompt', text, ref: refOf(event) })
  }

  #begin(turn: Turn): void {
    // What follows a gap in the log is added to the turn that was open before the gap.
    if (this.latest?.outcome !== 'open') {
      this.#quoteReply()
      const number = (this.latest?.number ?? 0) + 1
      keepRecent(
        this.#kept,
        { number, first: turn.start, last: turn.start, outcome: 'open', ...NOTHING_YET },
        MAX_TURNS,
      )
    }
    this.#turn = turn
    this.#update()
  }

  #update(): void {
    const summary = this.latest
    if (summary?.outcome !== 'open' || !this.#turn) return
    const { end, lastStep } = this.#turn
    summary.last = end?.event ?? lastStep ?? summary.last
    if (!end) return
    summary.outcome = end.outcome
    if (end.failure) summary.failure = { ...end.failure, message: quoteProse(end.failure.message) }
    this.spine.add({ kind: 'turn-end', turn: summary, ref: end.event })
  }

  #quoteReply(): void {
    if (this.latest && this.#reply) this.latest.reply = quoteReply(this.#reply)
    this.#reply = ''
  }
}
