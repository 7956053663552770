import type { Failure, TurnOutcome } from '../../engine/events/events.ts'
import type { Send } from '../shared/open-calls.ts'

/**
 * - `command`: the prompt is a slash command, which may be answered with no model.
 * - `tick`: a timer has fired, and its prompt may follow.
 * - `asked`: the model has not replied yet.
 * - `maybe-over`: the last block was text, and only a later row can tell whether the turn ended with it.
 */
type Phase = 'none' | 'command' | 'tick' | 'asked' | 'working' | 'maybe-over'

/** Where one conversation's turn stands. No row marks a turn's start, and not every end has one. */
export class Turn {
  phase: Phase = 'none'
  hasGoal = false
  #wasSentBack = false

  constructor(
    private readonly send: Send,
    private readonly on: { unpromptedStart(isTick: boolean): void; end(): void },
  ) {}

  get isOpen(): boolean {
    return this.phase !== 'none'
  }

  /** A final reply goes to a goal's check or a Stop hook first, which may take minutes to send the model back. */
  get awaitsCheck(): boolean {
    return this.hasGoal || this.#wasSentBack
  }

  prompt(text: string): void {
    if (!this.isOpen) this.phase = text.startsWith('/') ? 'command' : 'asked'
    this.send({ kind: 'prompt', text })
  }

  /** Starts a turn that has no prompt, unless one is open. */
  open(phase: 'asked' | 'tick' = 'asked'): void {
    if (this.isOpen) return
    this.phase = phase
    this.send({ kind: 'turn-start' })
    this.on.unpromptedStart(phase === 'tick')
  }

  /** Word from outside starts a turn only once the last is over. */
  wake(phase?: 'tick'): void {
    if (this.phase === 'maybe-over') this.leave()
    this.open(phase)
  }

  request(): void {
    this.open()
    if (this.phase === 'command' || this.phase === 'tick') this.phase = 'asked'
  }

  sendBack(): void {
    this.open()
    this.phase = 'asked'
    this.#wasSentBack = true
    this.send({ kind: 'continuation' })
  }

  end(outcome: TurnOutcome, failure?: Failure): void {
    const wasOpen = this.isOpen
    this.phase = 'none'
    this.#wasSentBack = false
    if (!wasOpen) return
    this.on.end()
    this.send({ kind: 'turn-end', outcome, failure })
  }

  /**
   * Ends a turn that turns out to be over, though no row said so at the time. One that had its answer
   * gets no event: dated now, it would call back a user who is already there.
   */
  leave(): void {
    if (this.phase === 'maybe-over') this.phase = 'none'
    this.end('interrupted')
  }
}
