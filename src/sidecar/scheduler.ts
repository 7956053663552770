import type { AgentEvent } from '../engine/events/events.ts'
import { isFinished } from '../engine/state/thread.ts'
import type { SidecarSettings } from '../store/settings-schema.ts'
import type { RecentSteps } from './recent-steps.ts'

type Limits = Pick<SidecarSettings, 'intervalMs' | 'minNewEvents' | 'urgentFailStreak'>

const NEWS: ReadonlySet<AgentEvent['kind']> = new Set(['prompt', 'reasoning', 'text', 'call', 'result'])

/** When one session is worth a request. It sets no timer: a moment that is not used is gone. */
export class Scheduler {
  #askedAt = -Infinity
  #newEvents = 0
  #failStreak = 0
  #moment?: 'turn-start' | 'step-end'

  constructor(private readonly limits: Limits) {}

  /** `recentSteps` already holds the event. */
  add(event: AgentEvent, recentSteps: RecentSteps): void {
    if (NEWS.has(event.kind)) this.#newEvents++
    if (event.kind === 'prompt') {
      this.#failStreak = 0
      this.#moment = 'turn-start'
    } else if (
      event.kind === 'result' &&
      recentSteps.steps.some((step) => isFinished(step) && step.result === event)
    ) {
      this.#failStreak = event.outcome === 'failed' ? this.#failStreak + 1 : 0
      if (recentSteps.steps.every((step) => recentSteps.outcomeOf(step) !== 'running'))
        this.#moment ??= 'step-end'
    } else if (event.kind === 'turn-end') {
      this.#moment = undefined
    }
  }

  /** Whether the latest events call for a request. Asking uses the moment up. */
  takeMoment(now: number): boolean {
    const moment = this.#moment
    this.#moment = undefined
    const { intervalMs, minNewEvents, urgentFailStreak } = this.limits
    // A new goal is news enough.
    const hasNews = moment === 'turn-start' || (moment === 'step-end' && this.#newEvents >= minNewEvents)
    // A clock that was set back must not silence the session until it has caught up.
    const hasRested = Math.abs(now - this.#askedAt) >= intervalMs
    return hasNews && (hasRested || this.#failStreak >= urgentFailStreak)
  }

  /** The streak starts anew too, or every failure of a long run would be urgent. */
  asked(now: number): void {
    this.#askedAt = now
    this.#newEvents = this.#failStreak = 0
  }
}
