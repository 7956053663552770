import type { Failure, TurnOutcome } from '../../../engine/events/events.ts'
import type { Row } from '../../agent.ts'
import { asNumber, isRow } from '../../shared/fields.ts'
import type { Send } from '../../shared/open-calls.ts'
import type { Calls } from './calls.ts'
import { failureOf } from './failure.ts'
import type { Replies } from './replies.ts'

/** Where turns begin and end, and what is said in them. */
export class Turns {
  /** Early releases log neither the start nor the end of a turn that completes. */
  marked = false
  private open = false
  private hasPlan = false
  private endsOnReply = false
  /** From a row of its own, which some releases write just before the turn's end. */
  private failure: Failure | undefined

  constructor(
    private readonly send: Send,
    private readonly calls: Calls,
    private readonly replies: Replies,
  ) {}

  start(payload: Row): void {
    // The turn before was never closed, so the process that ran it was killed.
    if (this.open && this.marked) {
      this.calls.dropAll()
      this.send({ kind: 'resumed' })
    }
    this.reset()
    this.marked = true
    this.open = true
    const contextWindow = asNumber(payload.model_context_window)
    if (contextWindow) this.send({ kind: 'facts', facts: { contextWindow } })
    this.send({ kind: 'turn-start' })
  }

  /** With a turn open, the next one's start tells whether that was cut off. */
  resume(): void {
    if (!this.open) this.send({ kind: 'resumed' })
  }

  prompt(text: string): void {
    if (!this.marked && this.open) this.end(this.endsOnReply ? 'completed' : 'interrupted')
    if (!this.marked) this.open = true
    this.hasPlan = false
    this.send({ kind: 'prompt', text })
  }

  reply(text: string, { phase, delivery }: Row): void {
    this.modelSpoke()
    // A question that does not block is filed as a final answer too.
    const isFinal = phase === 'final_answer' && delivery !== 'async'
    this.endsOnReply = isFinal || (!this.marked && phase !== 'commentary')
    this.send({ kind: 'text', text, mayEndTurn: this.endsOnReply })
  }

  plan(text: string): void {
    this.hasPlan = true
    this.reply(text, { phase: 'final_answer' })
  }

  modelSpoke(): void {
    this.endsOnReply = false
    this.failure = undefined
    this.replies.begin()
  }

  error(payload: Row): void {
    this.failure = failureOf(payload)
  }

  complete({ error }: Row): void {
    this.marked = true
    const failure = isRow(error) ? failureOf(error) : this.failure
    if (failure) this.end('failed', failure)
    else this.end(this.hasPlan ? 'plan' : 'completed')
  }

  abort({ error }: Row): void {
    if (isRow(error)) this.end('failed', failureOf(error))
    else this.end('interrupted')
  }

  reset(): void {
    this.open = false
    this.hasPlan = false
    this.endsOnReply = false
    this.failure = undefined
    this.calls.dropOpen()
    this.replies.abandon()
  }

  private end(outcome: TurnOutcome, failure?: Failure): void {
    this.reset()
    this.send(failure ? { kind: 'turn-end', outcome, failure } : { kind: 'turn-end', outcome })
  }
}
