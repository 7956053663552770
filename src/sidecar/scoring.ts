import type { AgentEvent } from '../engine/events/events.ts'
import type { Guess, Score } from '../engine/view/notes.ts'
import { isRealCall, type RecentSteps } from './recent-steps.ts'
import { describeCall } from './target.ts'

const normalise = (target: string): string =>
  target
    .replaceAll('\\', '/')
    .replace(/["'`…]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^cd \S+ && |^\.\//, '')

/** The same, the same file by a longer path, or the same command with more arguments. A program's name alone is too easy. */
function targetsMatch(a: string, b: string): boolean {
  const [shorter = '', longer = ''] = [normalise(a), normalise(b)].sort((x, y) => x.length - y.length)
  if (shorter === longer) return true
  if (shorter.includes(' ')) return longer.startsWith(`${shorter} `)
  return shorter !== '' && !longer.includes(' ') && longer.endsWith(`/${shorter}`)
}

export function scoreOf(guess: Guess | undefined, actual: Guess): number {
  if (guess?.tool.toLowerCase() !== actual.tool.toLowerCase()) return 0
  return targetsMatch(guess.target, actual.target) ? 1 : 0.5
}

/**
 * Holds a request's prediction against the first call that the request did not tell of. That call
 * often comes before the answer does, so either may be first.
 */
export class Prediction {
  readonly #previous?: Guess
  #predicted?: Guess
  #next?: (Guess & { at: number }) | 'cancelled'

  constructor(
    recentSteps: RecentSteps,
    private readonly onScore: (score: Score) => void,
  ) {
    const last = recentSteps.steps.at(-1)
    this.#previous = last && describeCall(last.call)
  }

  predict(guess: Guess): void {
    this.#predicted = guess
    this.#settle()
  }

  add(event: AgentEvent): void {
    if (this.#next) return
    if (event.kind === 'prompt' || event.kind === 'lost') this.cancel()
    if (!isRealCall(event)) return
    this.#next = { ...describeCall(event.call), at: event.at }
    this.#settle()
  }

  cancel(): void {
    this.#next ??= 'cancelled'
  }

  #settle(): void {
    const next = this.#next
    if (!this.#predicted || typeof next !== 'object') return
    this.onScore({
      at: next.at,
      hit: scoreOf(this.#predicted, next),
      baseline: scoreOf(this.#previous, next),
    })
  }
}
