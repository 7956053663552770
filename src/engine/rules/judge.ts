import { refOf } from '../events/events.ts'
import { hasNotedExit, lastAt, lastEventAt, type Session, type Turn } from '../state/thread.ts'
import { Deadlines, HOUR, MINUTE, SECOND } from '../time.ts'
import { hadNotStarted } from './inferred-approval.ts'
import { judgeOpenTurn } from './judge-open-turn.ts'
import { latestDeadline } from './judge-overdue.ts'
import { judgeRequests } from './judge-requests.ts'
import { nameTrouble } from './judge-trouble.ts'
import { judgeLastTurn, judgeTurnEnd, type TurnEnd } from './judge-turn-end.ts'
import { timersAfter } from './judge-unfinished.ts'
import { type JudgeContext, judgeWork } from './judge-work.ts'
import { findRequests, mayHideApproval } from './requests.ts'
import { surveySubagents } from './subagents.ts'
import { callEvidence, type JudgeInput, type Verdict, verdict } from './verdict.ts'

const EXPIRY = 12 * HOUR
/** Whoever started a headless run shorter than this has watched it finish. */
const LONG_HEADLESS_RUN = MINUTE
/** An agent reports that it is idle a moment before it logs the end of the turn. */
const END_ROW_DELAY = 3 * SECOND

export interface Judgement {
  verdict: Verdict
  /** With no new event or presence, the verdict stands at least until then. */
  validUntil: number
}

/** Some agents log nothing when they give up on a request, or when the user stops a turn and they fall idle. */
function endOf(turn: Turn, { session: { main }, input, deadlines }: JudgeContext): TurnEnd | undefined {
  const activity = input.activityOf(main)
  const isIdle = activity?.kind === 'idle' && activity.since > lastAt(main)
  const failed = turn.end ? undefined : turn.failedRequest
  if (
    failed &&
    (isIdle || input.record.owner === 'gone' || deadlines.reached(failed.at + failed.endsTurnAfterMs))
  ) {
    return { event: refOf(failed), outcome: 'failed', failure: failed.failure }
  }
  if (turn.end || !isIdle) return turn.end
  const event = main.last ?? turn.start
  if (turn.mayBeOver) return { event, outcome: 'completed' }
  const isSettled = activity.foundSo || input.record.owner === 'gone'
  if (!isSettled && !deadlines.reached(activity.since + END_ROW_DELAY)) return undefined
  return { event: activity.foundSo ? event : { ...event, at: activity.since }, outcome: 'interrupted' }
}

function contextOf(session: Session, input: JudgeInput, now: number): JudgeContext {
  const deadlines = new Deadlines(now, input.sleeps)
  const subagents = surveySubagents(session, input, deadlines)
  return { session, subagents, input, deadlines }
}

const requestsIn = ({ session, subagents, input, deadlines }: JudgeContext) =>
  findRequests(session.main, subagents.working, input, deadlines)

/** A user who closes the terminal at a prompt may do so before the prompt is old enough to be inferred. */
function mayHaveBeenAsking({ session: { main }, subagents, input }: JudgeContext): boolean {
  return [main, ...subagents.working.map(({ thread }) => thread)].some(
    (thread) => mayHideApproval(thread, main, input) && hadNotStarted(thread, input.processesOf?.(thread)),
  )
}

function wasWorking(turn: Turn, end: TurnEnd | undefined, atDeath: JudgeContext): boolean {
  if (requestsIn(atDeath).length > 0 || atDeath.input.isIllegible(atDeath.session.main)) return false
  if (mayHaveBeenAsking(atDeath)) return false
  return end ? end.outcome === 'completed' && atDeath.subagents.working.length > 0 : !turn.mayBeOver
}

function judgeGone(turn: Turn, end: TurnEnd | undefined, context: JudgeContext): Verdict {
  const { session, input } = context
  const { main } = session
  const { wasSeenAlive, deliberateExit, goneAt = input.now } = input.record
  if (!wasSeenAlive) return verdict('closed', lastEventAt(session))
  if (!deliberateExit && wasWorking(turn, end, contextOf(session, input, goneAt))) {
    const [open] = main.openCalls.values()
    const evidence = { call: open && callEvidence(open.call), first: turn.start, last: main.last }
    return verdict('died', goneAt, { evidence, cause: 'process', mark: `died@${lastEventAt(session)}` })
  }
  const tookLong =
    end?.outcome === 'completed' && end.event.at - (main.promptedAt ?? turn.start.at) > LONG_HEADLESS_RUN
  const isWorthTelling = main.facts.headless && end && (end.outcome === 'failed' || tookLong)
  return isWorthTelling ? judgeLastTurn(turn, end, context) : verdict('closed', goneAt)
}

function applyRules(turn: Turn, context: JudgeContext): Verdict {
  const { session, input, deadlines } = context
  const { owner } = input.record
  const end = endOf(turn, context)
  const [timer] = end ? timersAfter({ startedAt: turn.start.at, endedAt: end.event.at }, context) : []
  const goesOnAt = Math.max(timer?.dueAt ?? 0, end?.failure?.resetsAt ?? 0, latestDeadline(session))
  const expiresAt = Math.max(lastEventAt(session), goesOnAt) + EXPIRY
  const expired = !input.hasUnseenAlarm && deadlines.reached(expiresAt) && verdict('expired', expiresAt)
  if (owner === 'gone') {
    const gone = judgeGone(turn, end, context)
    return expired && gone.reason !== 'closed' ? expired : gone
  }
  // A replay follows no owner, but the agent's files may say that its process has left.
  const hasLoggedExit = session.main.facts.exited && !input.activityOf(session.main)
  const hasLeft =
    hasNotedExit(session, input.ownerSince) && deadlines.reached(session.main.facts.exitedAt ?? 0)
  if (owner === 'unknown' && (hasLoggedExit || hasLeft)) return verdict('closed', lastEventAt(session))
  if (expired && owner !== 'alive') return expired

  const wasStopped = end !== turn.end
  const pending = !wasStopped && judgeRequests(requestsIn(context), session.main, input, deadlines)
  return (
    pending ||
    expired ||
    (end ? judgeTurnEnd(turn, end, context) : judgeOpenTurn(judgeWork(turn, context), context))
  )
}

/** The first rule that holds for a session. docs/verdicts.md lists them in order. */
export function judge(session: Session, input: JudgeInput): Judgement {
  const context = contextOf(session, input, input.now)
  const { turn } = session.main
  const found = turn ? applyRules(turn, context) : verdict('unknown', lastEventAt(session))
  return { verdict: nameTrouble(found, session.main), validUntil: context.deadlines.next }
}
