import type { Turn } from '../state/thread.ts'
import { MINUTE } from '../time.ts'
import { GRACE } from './judge-requests.ts'
import { causeOf } from './judge-trouble.ts'
import { type JudgeContext, judgeSubagents } from './judge-work.ts'
import { type Verdict, verdict } from './verdict.ts'

/** A dev server never ends, so a background command holds the hand-back only this long. */
const JOB_PATIENCE = 2 * MINUTE
/** How long the agent's word that it is still busy outweighs a log whose turn is over. */
const BUSY_PATIENCE = 10 * MINUTE

export type TurnEnd = NonNullable<Turn['end']>

function awaitedJobs(turn: Turn, limit: number): { until: number; stillRunning?: string } {
  let until = 0
  let stillRunning: string | undefined
  for (const { label, wakes, endedAt } of turn.jobs.values()) {
    if (endedAt === undefined) stillRunning = label
    if (wakes) until = Math.max(until, Math.min(endedAt ?? limit, limit))
  }
  return { until, stillRunning }
}

export function judgeTurnEnd(turn: Turn, end: TurnEnd, context: JudgeContext): Verdict {
  const { session, subagents, input, deadlines } = context
  const { event, failure } = end
  const startedAt = session.main.promptedAt ?? turn.start.at
  const range = { first: turn.start, last: event, turnMs: event.at - startedAt }
  const mark = `turn@${event.at}`
  if (end.outcome === 'interrupted') return verdict('interrupted', event.at)
  if (end.outcome === 'failed') {
    return verdict('turn-failed', event.at, {
      evidence: { failure, ...range },
      cause: causeOf(failure),
      mark,
    })
  }

  const subagent = subagents.working[0]?.label ?? subagents.unseenLabel
  if (subagent !== undefined) {
    return judgeSubagents(context) ?? verdict('background', startedAt, { evidence: { subagent } })
  }
  const { until, stillRunning: job } = awaitedJobs(turn, deadlines.afterAwake(event.at, JOB_PATIENCE))
  if (!deadlines.reached(until)) return verdict('background', startedAt, { evidence: { job } })
  const isBusy = input.activityOf(session.main)?.kind === 'busy'
  if (isBusy && !deadlines.reached(deadlines.afterAwake(event.at, BUSY_PATIENCE)))
    return verdict('working', startedAt)

  const since = Math.max(event.at, until, subagents.doneAt)
  if (!deadlines.reached(since + GRACE)) return verdict('working', startedAt)
  const evidence = { reply: turn.reply, job, ...range }
  return verdict('handed-back', since, { enteredAt: since + GRACE, evidence, mark })
}
