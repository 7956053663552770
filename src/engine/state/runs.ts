/** The one detector of repeats and failures. Verdicts and findings set their own thresholds on its runs. */
import { keepRecent } from '../../util/samples.ts'
import type { EventRef } from '../events/events.ts'
import { resultKey } from './sameness.ts'
import type { FinishedCall, Thread } from './thread.ts'

const LONGEST_CYCLE = 4
const SAME_ERRORS = 4
const ANY_ERRORS = 5
const EXIT_CODE_ALONE = /^(?:\(no output\)\s*)?(?:\[?exit code:? -?\d+\]?)?$/i

/** Calls in a row that failed. */
export interface FailureRun {
  first: EventRef
  calls: number
  /** A batch is one attempt: the model sent all its calls before it saw any of them fail. */
  attempts: number
  /** How many of the latest attempts failed with one error. */
  sameErrors: number
  /** When the attempts became too many for chance. */
  tooManyAt?: number
}

/** Calls that were refused because the agent's safety check could not rule on them. */
export interface UncheckedRun {
  first: EventRef
  latest: FinishedCall
  calls: number
}

/** Calls that each repeat the one `cycle` before them, result included. */
export interface RepeatRun {
  first: EventRef
  cycle: number
  /** In calls, the first round included. */
  length: number
}

/** What the latest calls have in common. A run is the same object for as long as it lasts. */
export interface Runs {
  recent: FinishedCall[]
  failures?: FailureRun
  unchecked?: UncheckedRun
  /** By cycle, from 1. */
  repeats: (RepeatRun | undefined)[]
}

export const createRuns = (): Runs => ({ recent: [], repeats: [] })

export function textKeyOf(finished: FinishedCall): number {
  finished.textKey ??= resultKey(finished.result.text)
  return finished.textKey
}

export const haveSameResult = (a: FinishedCall, b: FinishedCall): boolean =>
  a.result.outcome === b.result.outcome && (a.result.text === b.result.text || textKeyOf(a) === textKeyOf(b))

/** Equal for one error. A `grep` with no match and a failed `test` both print nothing, but share no error. */
export const errorKey = (failed: FinishedCall): number =>
  EXIT_CODE_ALONE.test(failed.result.text.trim()) ? failed.key : textKeyOf(failed)

function extendFailures({ failures, recent }: Runs, failed: FinishedCall): FailureRun {
  const previous = recent.at(-1)
  if (!failures || !previous) return { first: failed.started, calls: 1, attempts: 1, sameErrors: 1 }
  failures.calls++
  if (previous.batch === failed.batch) return failures
  failures.attempts++
  failures.sameErrors = errorKey(previous) === errorKey(failed) ? failures.sameErrors + 1 : 1
  if (failures.attempts >= ANY_ERRORS || failures.sameErrors >= SAME_ERRORS)
    failures.tooManyAt ??= failed.result.at
  return failures
}

function extendUnchecked({ unchecked, recent }: Runs, latest: FinishedCall): UncheckedRun | undefined {
  if (latest.result.unchecked)
    return { first: unchecked?.first ?? latest.started, latest, calls: (unchecked?.calls ?? 0) + 1 }
  // Reading and waiting need no ruling, so a few such calls do not show that the check is back.
  const needsNoRuling = latest.call.role === 'read' || latest.call.role === 'poll'
  return unchecked && needsNoRuling && recent.includes(unchecked.latest) ? unchecked : undefined
}

function extendRepeats({ repeats, recent }: Runs, cycle: number, finished: FinishedCall) {
  const earlier = recent.at(-cycle)
  if (earlier?.key !== finished.key || !haveSameResult(earlier, finished)) return undefined
  const run = repeats[cycle - 1] ?? { first: earlier.started, cycle, length: cycle }
  // A script that runs one command five times has asked for it once.
  if (earlier.batch !== finished.batch) run.length++
  return run
}

export function addToRuns(runs: Runs, finished: FinishedCall): void {
  runs.failures = finished.result.outcome === 'failed' ? extendFailures(runs, finished) : undefined
  runs.unchecked = extendUnchecked(runs, finished)
  for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++)
    runs.repeats[cycle - 1] = extendRepeats(runs, cycle, finished)
  keepRecent(runs.recent, finished, LONGEST_CYCLE)
}

export interface Repetition {
  run: RepeatRun
  rounds: number
  /** The latest round, oldest first. */
  calls: FinishedCall[]
}

/** A, B, A, B is a cycle of two, and not also one of four. */
const hasShorterCycle = (calls: readonly FinishedCall[]): boolean =>
  calls.some((_, shift) => shift > 0 && calls.every(({ key }, i) => key === calls.at(i - shift)?.key))

/** The runs of repeats, shortest cycle first. */
export const repetitions = ({ repeats, recent }: Runs): Repetition[] =>
  repeats
    .filter((run) => run !== undefined)
    .map((run) => ({ run, rounds: Math.floor(run.length / run.cycle), calls: recent.slice(-run.cycle) }))
    .filter(({ calls }) => !hasShorterCycle(calls))

/** A repetition is over as soon as another call begins. */
export const goesOn = ({ calls }: Repetition, { openCalls }: Thread): boolean =>
  [...openCalls.values()].every(
    ({ call, key, hasNested }) => hasNested || call.role === 'todo' || calls.some((done) => done.key === key),
  )
