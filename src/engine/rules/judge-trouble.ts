/** The rules for an agent that is at work but getting nowhere. Each looks at one thread. */

import type { Failure, FailureKind } from '../events/events.ts'
import type { Rounds } from '../state/rounds.ts'
import { goesOn, type Repetition, repetitions } from '../state/runs.ts'
import { stuckAfter } from '../state/silence.ts'
import type { Thread } from '../state/thread.ts'
import { awakeBetween, type Deadlines, MINUTE, SECOND } from '../time.ts'
import type { Cause, Evidence } from '../view/snapshot.ts'
import { callEvidence, type Verdict, verdict } from './verdict.ts'

const RETRIES = 3
const RETRY_SPAN = 2 * MINUTE
/** Quick probes fail one after another too, but one of them soon succeeds. */
export const FAILING_PATIENCE = 30 * SECOND
const UNCHECKED_CALLS = 3
const UNCHECKED_SPAN = 2 * MINUTE
const SAME_CALLS = 5
const CYCLE_ROUNDS = 3
const SAME_REPLIES = 5
const SAME_COMPACTIONS = 3
const POLL_PATIENCE = 30 * MINUTE

const CAUSE_OF_FAILURE: Record<FailureKind, Cause> = {
  quota: 'capacity',
  'rate-limit': 'capacity',
  overloaded: 'capacity',
  network: 'capacity',
  access: 'access',
  context: 'context',
  'output-limit': 'context',
  other: 'model',
}

export const causeOf = (failure: Failure | undefined): Cause => CAUSE_OF_FAILURE[failure?.kind ?? 'other']

/** The retries themselves must span the time: a quick burst and then a long think is a healthy request. */
export function judgeRetrying({ retries }: Thread, deadlines: Deadlines): Verdict | undefined {
  if (!retries || retries.count < RETRIES || retries.isAnswering) return undefined
  const { count, first, last, until, failure } = retries
  if (awakeBetween(deadlines.sleeps, first.at, until) < RETRY_SPAN) return undefined
  const spannedAt = deadlines.afterAwake(first.at, RETRY_SPAN)
  if (!deadlines.reached(spannedAt)) return undefined
  return verdict('retrying', first.at, {
    enteredAt: Math.max(spannedAt, last.at),
    evidence: { count, failure, first, last },
    cause: failure ? causeOf(failure) : 'capacity',
    mark: `retries@${first.at}`,
  })
}

/** `isLoop`: the failing calls also repeat, so they are no probes and no success is waited for. */
export function judgeFailing(
  { runs: { failures, recent }, openCalls }: Thread,
  isLoop: boolean,
  deadlines: Deadlines,
): Verdict | undefined {
  const latest = recent.at(-1)
  if (failures?.tooManyAt === undefined || !latest) return undefined
  const dueAt = deadlines.afterAwake(failures.tooManyAt, isLoop ? 0 : FAILING_PATIENCE)
  const maySucceedInTime = [...openCalls.values()].some(({ started }) => started.at < dueAt)
  // A loop waits for no clock, and rows can be dated a moment after it was read.
  if (maySucceedInTime || !(isLoop || deadlines.reached(dueAt))) return undefined
  const { calls: count, first } = failures
  const { call, result } = latest
  return verdict('failing', first.at, {
    enteredAt: Math.max(dueAt, result.at),
    evidence: { count, call: callEvidence(call), error: result.text, first, last: result },
    cause: 'task',
    mark: `failures@${first.at}`,
  })
}

/** The agent's own safety check is down, so it refuses every call that it would have to rule on. */
export function judgeUnchecked({ runs: { unchecked } }: Thread, { sleeps }: Deadlines): Verdict | undefined {
  if (!unchecked || unchecked.calls < UNCHECKED_CALLS) return undefined
  const { calls: count, first, latest } = unchecked
  const { call, result } = latest
  if (awakeBetween(sleeps, first.at, result.at) < UNCHECKED_SPAN) return undefined
  return verdict('failing', first.at, {
    enteredAt: result.at,
    evidence: { count, call: callEvidence(call), error: result.text, first, last: result },
    cause: 'capacity',
    mark: `unchecked@${first.at}`,
  })
}

function judgeRounds(
  rounds: Rounds | undefined,
  limit: number,
  restartedBy: Evidence['restartedBy'],
): Verdict | undefined {
  if (!rounds || rounds.count < limit || rounds.hasNews) return undefined
  const { count, first, last } = rounds
  const evidence = { count, restartedBy, first, last }
  return verdict('loop', first.at, { enteredAt: last.at, evidence, cause: 'task', mark: `loop@${first.at}` })
}

/** The model is sent back to work, or loses its context, and each time does nothing that it had not done. */
export function judgeSpinning({ continuations, compactions, turn, openCalls }: Thread): Verdict | undefined {
  const ofTurn = (rounds: Rounds | undefined) => (rounds?.turn === turn ? rounds : undefined)
  const spinning =
    judgeRounds(ofTurn(continuations), SAME_REPLIES, 'continuation') ??
    judgeRounds(ofTurn(compactions), SAME_COMPACTIONS, 'compaction')
  return spinning && [...openCalls.values()].every(({ isRepeat }) => isRepeat) ? spinning : undefined
}

/** `servedAt`: when a sub-agent last worked for it. Polling for one is healthy however long that takes. */
export function judgeLoop(thread: Thread, servedAt: number, { sleeps }: Deadlines): Verdict | undefined {
  const latest = thread.runs.recent.at(-1)
  if (!latest) return undefined
  const isLoop = ({ run, rounds, calls }: Repetition) =>
    rounds >= (run.cycle === 1 ? SAME_CALLS : CYCLE_ROUNDS) &&
    // A round with a poll in it is waiting for something, and checking on it is part of the wait.
    (!calls.some(({ call }) => call.role === 'poll') ||
      awakeBetween(sleeps, Math.max(run.first.at, servedAt), latest.result.at) >= POLL_PATIENCE)
  const loop = repetitions(thread.runs).find(isLoop)
  if (!loop || !goesOn(loop, thread)) return undefined
  const { cycle, first } = loop.run
  return verdict('loop', first.at, {
    enteredAt: latest.result.at,
    evidence: { count: loop.rounds, cycle, call: callEvidence(latest.call), first, last: latest.result },
    cause: 'task',
    mark: `loop@${first.at}`,
  })
}

/** `heartbeatAt`: the latest event of a sub-agent, which restarts the clock too. */
export function judgeSilent(thread: Thread, heartbeatAt: number, deadlines: Deadlines): Verdict | undefined {
  const { start, elapsed, countedTo } = thread.silence
  const limitMs = stuckAfter(thread.silence, thread.facts.streams === true)
  const enteredAt = Math.max(
    deadlines.afterAwake(countedTo, limitMs - elapsed),
    deadlines.afterAwake(heartbeatAt, limitMs),
  )
  if (!start || !deadlines.reached(enteredAt)) return undefined
  const since = Math.max(start.at, heartbeatAt)
  const evidence = { limitMs, failure: thread.retries?.failure, first: start, last: thread.last }
  return verdict('silent', since, { enteredAt, evidence, cause: 'model', mark: `silence@${since}` })
}

/** Adds the name that a trouble keeps, whatever form it takes, until the thread makes progress. */
export function nameTrouble(found: Verdict, { progress }: Thread): Verdict {
  if (found.trouble || !found.cause || found.cause === 'process') return found
  // An agent that fails at its task works all the while, so only a success ends that trouble.
  const isOfWork = found.reason === 'loop' || found.reason === 'failing'
  const kind = found.cause === 'tool' ? 'tool' : 'model'
  return { ...found, trouble: isOfWork ? `work@${progress.succeededAt}` : `${kind}@${progress.workedAt}` }
}
