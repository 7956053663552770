import type { Thread, Turn } from '../state/thread.ts'
import { type Deadlines, MINUTE } from '../time.ts'
import { GRACE } from './judge-requests.ts'
import { causeOf } from './judge-trouble.ts'
import { judgeUnfinished } from './judge-unfinished.ts'
import { type JudgeContext, judgeSubagents } from './judge-work.ts'
import { type Verdict, verdict } from './verdict.ts'

/** How long the agent's word that it is still busy outweighs a log whose turn is over. */
const BUSY_PATIENCE = 10 * MINUTE
/** A program's turn that takes longer than this is probably a task that a person waits for. */
const SHORT_TURN = MINUTE

export type TurnEnd = NonNullable<Turn['end']>

const askedAt = (turn: Turn, main: Thread): number => main.promptedAt ?? turn.start.at

const rangeOf = (turn: Turn, { event }: TurnEnd, main: Thread) => ({
  first: turn.start,
  last: event,
  turnMs: event.at - askedAt(turn, main),
})

/** The verdict on a turn that nothing can follow. Undefined where the turn completed for a user. */
function judgeOutcome(turn: Turn, end: TurnEnd, main: Thread): Verdict | undefined {
  const { event, failure, outcome } = end
  if (outcome === 'interrupted') return verdict('interrupted', event.at)
  if (end.unattended || (main.facts.drivenByProgram && event.at - turn.start.at < SHORT_TURN))
    return verdict('unattended', event.at)
  if (outcome !== 'failed') return undefined
  const evidence = { failure, ...rangeOf(turn, end, main) }
  return verdict('turn-failed', event.at, { evidence, cause: causeOf(failure), mark: `turn@${event.at}` })
}

/** No agent goes on by itself when its usage limit resets, so that moment is an alarm of its own. */
function judgeLimitReset(stopped: Verdict, deadlines: Deadlines): Verdict | undefined {
  const resetsAt = stopped.evidence.failure?.resetsAt ?? 0
  if (resetsAt <= stopped.since || !deadlines.reached(resetsAt)) return undefined
  const mark = `reset@${resetsAt}`
  const evidence = { ...stopped.evidence, hasReset: true }
  return { ...stopped, since: resetsAt, enteredAt: resetsAt, evidence, mark, trouble: mark }
}

/** `since`: when the last thing that held the hand-back let go. `job`: a command that still runs. */
function handBack(turn: Turn, end: TurnEnd, context: JudgeContext, since: number, job?: string): Verdict {
  const { main } = context.session
  if (!context.deadlines.reached(since + GRACE)) return verdict('working', askedAt(turn, main))
  const evidence = {
    reply: turn.reply,
    noReply: turn.reply ? undefined : true,
    job,
    ...rangeOf(turn, end, main),
  }
  return verdict('handed-back', since, { enteredAt: since + GRACE, evidence, mark: `turn@${end.event.at}` })
}

/** For an agent whose process has gone, so that no job or timer can wake it. */
export const judgeLastTurn = (turn: Turn, end: TurnEnd, context: JudgeContext): Verdict =>
  judgeOutcome(turn, end, context.session.main) ?? handBack(turn, end, context, end.event.at)

export function judgeTurnEnd(turn: Turn, end: TurnEnd, context: JudgeContext): Verdict {
  const { session, subagents, input, deadlines } = context
  const { main } = session
  const outcome = judgeOutcome(turn, end, main)
  if (outcome) return judgeLimitReset(outcome, deadlines) ?? outcome

  const ended = { startedAt: turn.start.at, endedAt: end.event.at, askedAt: askedAt(turn, main) }
  const subagent = subagents.working[0]?.label ?? subagents.unseenLabel
  if (subagent !== undefined)
    return judgeSubagents(context) ?? verdict('background', ended.askedAt, { evidence: { subagent } })
  const { verdict: held, heldUntil, job } = judgeUnfinished(ended, context)
  if (held) return held
  const isBusy = input.activityOf(main)?.kind === 'busy' && !main.facts.staysBusy
  if (isBusy && !deadlines.reached(deadlines.afterAwake(ended.endedAt, BUSY_PATIENCE)))
    return verdict('working', ended.askedAt)
  return handBack(turn, end, context, Math.max(ended.endedAt, heldUntil, subagents.doneAt), job)
}
