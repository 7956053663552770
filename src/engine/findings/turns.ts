import { type AgentEvent, type EventOf, type EventRef, refOf, type TurnOutcome } from '../events/events.ts'
import { quote, quoteReply } from './quotes.ts'
import type { Spine } from './spine.ts'
import type { TurnSummary } from './types.ts'

const MAX_TURNS = 1000

/** Divides the events of a session's own agent into turns. */
export class Turns {
  /** Oldest first. */
  readonly #kept: TurnSummary[] = []
  readonly #spine: Spine
  /** The model has done something in the open turn. */
  #begun = false
  /** The last thing in the open turn is a reply that may have ended it. */
  #mayBeOver = false
  /** The latest turn's last reply, whole: most are superseded before anyone asks, so it is quoted late. */
  #reply = ''

  constructor(spine: Spine) {
    this.#spine = spine
  }

  get latest(): TurnSummary | undefined {
    return this.#kept.at(-1)
  }

  list(): TurnSummary[] {
    this.#quoteReply()
    return this.#kept
  }

  #quoteReply(): void {
    if (this.latest && this.#reply) this.latest.reply = quoteReply(this.#reply)
    this.#reply = ''
  }

  /** The turn under way at a time, or the last one before it. */
  at(time: number): TurnSummary | undefined {
    return this.#kept.findLast(({ first }) => first.at <= time)
  }

  get #open(): TurnSummary | undefined {
    return this.latest?.outcome === 'open' ? this.latest : undefined
  }

  add(event: AgentEvent): void {
    switch (event.kind) {
      case 'turn-start':
        if (this.#begun) this.#endUnlogged()
        this.#enter(event)
        break
      case 'prompt':
        this.#prompt(event)
        break
      case 'call':
        this.#enter(event)
        this.#advance(event)
        break
      case 'text':
        if (event.text.trim()) this.#reply = event.text
        this.#advance(event, event.mayEndTurn)
        break
      case 'reasoning':
      case 'result':
      case 'retry':
        this.#advance(event)
        break
      case 'resumed':
        this.#endUnlogged()
        break
      case 'turn-end': {
        const turn = this.#open
        if (turn && event.failure) turn.failure = { ...event.failure, message: quote(event.failure.message) }
        this.#end(event.outcome, refOf(event))
      }
    }
  }

  /** A prompt in the middle of a turn steers it, and opens no other. */
  #prompt(event: EventOf<'prompt'>): void {
    if (this.#mayBeOver) this.#endUnlogged()
    const text = quote(event.text)
    this.#enter(event).prompt ||= text
    this.#spine.add({ kind: 'prompt', text, ref: refOf(event) })
  }

  #enter(event: EventRef): TurnSummary {
    if (this.#open) return this.#open
    this.#quoteReply()
    const ref = refOf(event)
    const turn: TurnSummary = {
      number: (this.latest?.number ?? 0) + 1,
      first: ref,
      last: ref,
      outcome: 'open',
      prompt: '',
      reply: '',
      toolCalls: 0,
      failures: 0,
      filesChanged: 0,
      tokens: 0,
    }
    if (this.#kept.push(turn) > MAX_TURNS) this.#kept.shift()
    return turn
  }

  #advance(event: EventRef, mayBeOver = false): void {
    const turn = this.#open
    if (!turn) return
    turn.last = refOf(event)
    this.#begun = true
    this.#mayBeOver = mayBeOver
  }

  /** The log shows only by what follows that the turn is over. */
  #endUnlogged(): void {
    if (this.#open) this.#end(this.#mayBeOver ? 'completed' : 'interrupted', this.#open.last)
  }

  #end(outcome: TurnOutcome, ref: EventRef): void {
    const turn = this.#open
    if (!turn) return
    turn.outcome = outcome
    turn.last = ref
    this.#begun = false
    this.#mayBeOver = false
    this.#spine.add({ kind: 'turn-end', turn, ref })
  }
}
