import { keepRecent } from '../../util/samples.ts'
import type { CallOutcome, EventRef, ToolCall } from '../events/events.ts'
import { awakeBetween, MINUTE, type Sleep } from '../time.ts'
import { resultKey } from './sameness.ts'

const SAME_ERRORS = 4
const ANY_ERRORS = 5
const SAME_CALLS = 5
const CYCLE_ROUNDS = 3
const LONGEST_CYCLE = 4
const EXIT_CODE_ALONE = /^(?:\(no output\)\s*)?(?:\[?exit code:? -?\d+\]?)?$/i
const POLL_PATIENCE = 30 * MINUTE

export interface FinishedCall {
  call: ToolCall
  key: number
  outcome: CallOutcome
  text: string
  started: EventRef
  ended: EventRef
  /** Worked out on first need, since most results are never compared. */
  textKey?: number
}

/** Consecutive calls with something in common. */
interface Run {
  length: number
  first: EventRef
}

/** What the latest calls have in common. */
export interface Runs {
  recent: FinishedCall[]
  failures?: Run
  sameFailures?: Run
  /** At index n − 1, the calls that each repeat the one n before, the first round included. */
  repeats: (Run | undefined)[]
}

export const createRuns = (): Runs => ({ recent: [], repeats: [] })

export function textKeyOf(finished: FinishedCall): number {
  finished.textKey ??= resultKey(finished.text)
  return finished.textKey
}

const haveSameResult = (a: FinishedCall, b: FinishedCall): boolean =>
  a.outcome === b.outcome && (a.text === b.text || textKeyOf(a) === textKeyOf(b))

/** Searches that find nothing all fail alike, without a word, and that is no error in common. */
const haveSameError = (a: FinishedCall, b: FinishedCall): boolean =>
  haveSameResult(a, b) && (a.key === b.key || !EXIT_CODE_ALONE.test(a.text.trim()))

const extend = (run: Run | undefined, first: EventRef, lengthSoFar = 0): Run => ({
  length: (run?.length ?? lengthSoFar) + 1,
  first: run?.first ?? first,
})

export function addFinishedCall(runs: Runs, finished: FinishedCall): void {
  const previous = runs.recent.at(-1)
  const hasFailed = finished.outcome === 'failed'
  const repeatsError = hasFailed && previous !== undefined && haveSameError(previous, finished)
  runs.failures = hasFailed ? extend(runs.failures, finished.started) : undefined
  runs.sameFailures = hasFailed
    ? extend(repeatsError ? runs.sameFailures : undefined, finished.started)
    : undefined

  for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
    const earlier = runs.recent.at(-cycle)
    const repeats = earlier?.key === finished.key && haveSameResult(earlier, finished)
    runs.repeats[cycle - 1] = repeats ? extend(runs.repeats[cycle - 1], earlier.started, cycle) : undefined
  }
  keepRecent(runs.recent, finished, LONGEST_CYCLE)
}

export function failingRun({ failures, sameFailures }: Runs): Run | undefined {
  if (failures && failures.length >= ANY_ERRORS) return failures
  return sameFailures && sameFailures.length >= SAME_ERRORS ? failures : undefined
}

export interface Loop {
  cycle: number
  rounds: number
  first: EventRef
  /** One round, oldest first. */
  calls: FinishedCall[]
}

export function findLoop(
  { recent, repeats }: Runs,
  servedAt: number,
  sleeps: readonly Sleep[],
): Loop | undefined {
  for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
    const run = repeats[cycle - 1]
    if (!run || run.length < (cycle === 1 ? SAME_CALLS : cycle * CYCLE_ROUNDS)) continue
    const calls = recent.slice(-cycle)
    // A round with a poll in it is waiting for something, and checking on it is part of the wait.
    const isWaiting = calls.some(({ call }) => call.role === 'poll')
    const lasted = awakeBetween(sleeps, Math.max(run.first.at, servedAt), recent.at(-1)?.ended.at ?? 0)
    if (!isWaiting || lasted >= POLL_PATIENCE) {
      return { cycle, rounds: Math.floor(run.length / cycle), first: run.first, calls }
    }
  }
  return undefined
}
