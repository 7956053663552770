/** The rules for an agent that will go on by itself. docs/unattended.md explains them. */

import { addressesUser, type Job, sinceUsersTurn, type Timer } from '../state/unfinished.ts'
import { MINUTE } from '../time.ts'
import { servesOrWatches, sleepLength } from './job-commands.ts'
import type { JudgeContext } from './judge-work.ts'
import { type Verdict, verdict } from './verdict.ts'

const JOB_PATIENCE = 10 * MINUTE
/** A server never ends, but one that fails to start wakes the agent within this. */
const SERVER_PATIENCE = 2 * MINUTE
/** How late the notice of a job with a known end may be. */
const EXPIRY_PATIENCE = MINUTE
const TIMER_PATIENCE = 10 * MINUTE
/** Agents spread their timers over as much as half an hour, and do not always log by how much. */
const ESTIMATE_PATIENCE = 35 * MINUTE

/** A turn that is over. `askedAt` is when the work that it belongs to was asked for. */
export interface EndedTurn {
  startedAt: number
  endedAt: number
  askedAt: number
}

export interface Outlook {
  /** Present while something stands in for the hand-back. */
  verdict?: Verdict
  /** When the last job or timer stopped holding the hand-back. */
  heldUntil: number
  /** The command of a job that still runs. */
  job?: string
}

function knownEnd({ endsBy, label, at }: Job): number | undefined {
  const sleepMs = sleepLength(label)
  return endsBy ?? (sleepMs && at + sleepMs)
}

/** When the hand-back stops waiting for a job that has not ended. */
function patienceFor(job: Job, turn: EndedTurn, { session, subagents, deadlines }: JudgeContext): number {
  const isForUser = addressesUser(session.main.unfinished)
  const endsAt = knownEnd(job)
  if (endsAt)
    return isForUser ? 0 : deadlines.afterAwake(turn.endedAt, endsAt + EXPIRY_PATIENCE - turn.endedAt)
  if (job.runsSubagents) return deadlines.afterAwake(Math.max(turn.endedAt, subagents.doneAt), JOB_PATIENCE)
  const isFromThisTurn = job.at >= turn.startedAt
  if (isForUser || servesOrWatches(job.label))
    return isFromThisTurn ? deadlines.afterAwake(turn.endedAt, SERVER_PATIENCE) : 0
  return isFromThisTurn || turn.endedAt - job.at < JOB_PATIENCE
    ? deadlines.afterAwake(turn.endedAt, JOB_PATIENCE)
    : 0
}

function judgeJobs(turn: EndedTurn, context: JudgeContext): Outlook {
  const { unfinished } = context.session.main
  const jobs = sinceUsersTurn(unfinished.jobs, unfinished)
  let heldUntil = 0
  let longest: Job | undefined
  for (const job of jobs) {
    const until = job.wakes ? Math.min(job.endedAt ?? Infinity, patienceFor(job, turn, context)) : 0
    if (until > heldUntil) [heldUntil, longest] = [until, job]
  }
  const job = jobs.findLast(({ endedAt }) => endedAt === undefined)?.label
  if (!longest || context.deadlines.reached(heldUntil)) return { heldUntil, job }
  const evidence = { job: longest.label, goesOnAt: knownEnd(longest) }
  const reason = sleepLength(longest.label) ? 'scheduled' : 'background'
  return { heldUntil, verdict: verdict(reason, turn.askedAt, { evidence }) }
}

/** The timers that were still to fire when the turn ended, soonest first. */
export function timersAfter(turn: Omit<EndedTurn, 'askedAt'>, { session }: JudgeContext): Timer[] {
  const { unfinished } = session.main
  if (unfinished.timers.size === 0 || addressesUser(unfinished)) return []
  return sinceUsersTurn(unfinished.timers, unfinished)
    .filter(({ dueAt, endedAt = Infinity }) => dueAt > turn.startedAt && endedAt > turn.endedAt)
    .sort((a, b) => a.dueAt - b.dueAt)
}

function judgeTimers(turn: EndedTurn, context: JudgeContext): Outlook {
  const { session, deadlines } = context
  const { ownerSince = 0 } = context.input
  const timers = timersAfter(turn, context).map((timer) =>
    timer.endsWithProcess && ownerSince > turn.endedAt ? { endedAt: ownerSince, ...timer } : timer,
  )
  let heldUntil = 0
  for (const timer of timers.filter(({ endedAt }) => endedAt === undefined)) {
    // A timer fires only between turns, and only while a process has the session open.
    const dueAt = Math.max(timer.dueAt, turn.endedAt, session.main.resumedAt ?? 0)
    const lateAt = deadlines.afterAwake(dueAt, timer.isEstimate ? ESTIMATE_PATIENCE : TIMER_PATIENCE)
    const evidence = { goesOnAt: timer.dueAt, first: timer, last: timer }
    if (!deadlines.reached(lateAt))
      return { heldUntil, verdict: verdict('scheduled', turn.askedAt, { evidence }) }
    if (!timer.isEstimate) {
      const details = { enteredAt: lateAt, evidence, cause: 'process', mark: `timer@${timer.dueAt}` } as const
      return { heldUntil, verdict: verdict('wake-overdue', dueAt, details) }
    }
    heldUntil = Math.max(heldUntil, lateAt)
  }
  // Between turns only the user can cancel a timer or resume the session, and needs no telling.
  const cancelledAt = Math.max(0, ...timers.map(({ endedAt = 0 }) => endedAt))
  return { heldUntil, verdict: cancelledAt > 0 ? verdict('interrupted', cancelledAt) : undefined }
}

export function judgeUnfinished(turn: EndedTurn, context: JudgeContext): Outlook {
  const timers = judgeTimers(turn, context)
  if (timers.verdict && timers.verdict.state !== 'idle') return timers
  const jobs = judgeJobs(turn, context)
  return {
    job: jobs.job,
    verdict: jobs.verdict ?? timers.verdict,
    heldUntil: Math.max(jobs.heldUntil, timers.heldUntil),
  }
}
