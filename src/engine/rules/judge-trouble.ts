/** The rules for an agent that is at work but getting nowhere. Each looks at one thread. */

import type { Failure, FailureKind } from '../events/events.ts'
import { overdueAfter } from '../state/durations.ts'
import { goesOn, type Repetition, repetitions } from '../state/runs.ts'
import { stuckAfter } from '../state/silence.ts'
import type { OpenCall, Thread } from '../state/thread.ts'
import { awakeBetween, type Deadlines, MINUTE } from '../time.ts'
import type { Cause } from '../view/snapshot.ts'
import { callEvidence, type Verdict, verdict } from './verdict.ts'

const RETRIES = 3
const RETRY_SPAN = 2 * MINUTE
const SAME_ERRORS = 4
const ANY_ERRORS = 5
const SAME_CALLS = 5
const CYCLE_ROUNDS = 3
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

export function judgeFailing({ runs: { failures, recent } }: Thread): Verdict | undefined {
  const latest = recent.at(-1)
  if (!failures || !latest || (failures.attempts < ANY_ERRORS && failures.sameErrors < SAME_ERRORS))
    return undefined
  const { calls: count, first } = failures
  const { call, result } = latest
  return verdict('failing', first.at, {
    enteredAt: result.at,
    evidence: { count, call: callEvidence(call), error: result.text, first, last: result },
    cause: 'task',
    mark: `failures@${first.at}`,
  })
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

function canBeOverdue({ call, mayBeOver, hasNested }: OpenCall, { openCalls }: Thread): boolean {
  if (mayBeOver || call.role === 'poll' || call.role === 'delegate') return false
  return !hasNested || ![...openCalls.values()].some((open) => open.call.parentId === call.id)
}

/** `notBefore`: until then these calls may have been queued or awaiting approval. */
export function judgeOverdue(
  thread: Thread,
  running: Iterable<OpenCall>,
  notBefore: number,
  deadlines: Deadlines,
): Verdict | undefined {
  for (const open of running) {
    if (!canBeOverdue(open, thread)) continue
    const since = Math.max(open.runningSince, notBefore)
    const limitMs = overdueAfter(thread.durations, open.durationKey)
    const enteredAt = deadlines.afterAwake(since, limitMs)
    if (!deadlines.reached(enteredAt)) continue
    return verdict('tool-overdue', since, {
      enteredAt,
      evidence: { limitMs, call: callEvidence(open.call), first: open.started, last: open.started },
      cause: 'tool',
      mark: `${open.call.id}@${open.started.at}`,
    })
  }
  return undefined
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
