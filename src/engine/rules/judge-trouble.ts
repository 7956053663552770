/** The rules for an agent that is at work but getting nowhere. Each looks at one thread. */

import type { Failure, FailureKind } from '../events/events.ts'
import { overdueAfter } from '../state/durations.ts'
import { failingRun, findLoop } from '../state/runs.ts'
import { stuckAfter } from '../state/silence.ts'
import type { OpenCall, Thread } from '../state/thread.ts'
import { awakeBetween, type Deadlines, MINUTE } from '../time.ts'
import type { Cause } from '../view/snapshot.ts'
import { callEvidence, type Verdict, verdict } from './verdict.ts'

const RETRIES = 3
const RETRY_SPAN = 2 * MINUTE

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

export function judgeFailing({ runs }: Thread): Verdict | undefined {
  const run = failingRun(runs)
  const latest = runs.recent.at(-1)
  if (!run || !latest) return undefined
  const { length: count, first } = run
  return verdict('failing', first.at, {
    enteredAt: latest.ended.at,
    evidence: { count, call: callEvidence(latest.call), error: latest.text, first, last: latest.ended },
    cause: 'task',
    mark: `failures@${first.at}`,
  })
}

/** `servedAt`: when a sub-agent last worked for it. Polling for one is healthy however long that takes. */
export function judgeLoop(
  { runs, openCalls }: Thread,
  servedAt: number,
  deadlines: Deadlines,
): Verdict | undefined {
  const loop = findLoop(runs, servedAt, deadlines.sleeps)
  const latest = loop?.calls.at(-1)
  if (!loop || !latest) return undefined
  const breaksOut = ({ call, key }: OpenCall) =>
    call.role !== 'todo' && !loop.calls.some((repeated) => repeated.key === key)
  if ([...openCalls.values()].some((open) => !open.hasNested && breaksOut(open))) return undefined
  const { rounds: count, cycle, first } = loop
  return verdict('loop', first.at, {
    enteredAt: latest.ended.at,
    evidence: { count, cycle, call: callEvidence(latest.call), first, last: latest.ended },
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
