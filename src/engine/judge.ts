import { judgeRequests } from './judge-requests.ts'
import { judgeTurnEnd, type TurnEnd } from './judge-turn-end.ts'
import { type Hearing, judgeWork } from './judge-work.ts'
import { findRequests } from './requests.ts'
import { surveySubagents } from './subagents.ts'
import { lastAt, lastEventAt, type Session, type Thread, type Turn } from './thread.ts'
import { Deadlines, HOUR, MINUTE } from './time.ts'
import { type Circumstances, callEvidence, type Verdict, verdict } from './verdict.ts'

const EXPIRY = 12 * HOUR
/** Whoever started a headless run shorter than this has watched it finish. */
const LONG_HEADLESS_RUN = MINUTE

export interface Judgement {
  verdict: Verdict
  /** With no new event or presence, the verdict stands at least until then. */
  validUntil: number
}

/** Some agents log nothing when the user stops a turn, and only report that they are idle. */
function endOf(turn: Turn, main: Thread, circumstances: Circumstances): TurnEnd | undefined {
  const activity = circumstances.activityOf(main)
  if (turn.end || activity?.kind !== 'idle' || activity.since <= lastAt(main)) return turn.end
  const event = main.last ?? turn.start
  if (turn.mayBeOver) return { event, outcome: 'completed' }
  return { event: activity.foundSo ? event : { ...event, at: activity.since }, outcome: 'interrupted' }
}

function hear(session: Session, circumstances: Circumstances, now: number): Hearing {
  const deadlines = new Deadlines(now, circumstances.sleeps)
  const subagents = surveySubagents(session, circumstances, deadlines)
  return { session, subagents, circumstances, deadlines }
}

const requestsIn = ({ session, subagents, circumstances, deadlines }: Hearing) =>
  findRequests(session.main, subagents.working, circumstances, deadlines)

function wasWorking(turn: Turn, end: TurnEnd | undefined, atDeath: Hearing): boolean {
  if (requestsIn(atDeath).length > 0 || atDeath.circumstances.isIllegible(atDeath.session.main)) return false
  return end ? end.outcome === 'completed' && atDeath.subagents.working.length > 0 : !turn.mayBeOver
}

function judgeGone(turn: Turn, end: TurnEnd | undefined, hearing: Hearing): Verdict {
  const { session, circumstances } = hearing
  const { main } = session
  const { wasSeenAlive, deliberateExit, goneAt = circumstances.now } = circumstances.record
  if (!wasSeenAlive) return verdict('closed', lastEventAt(session))
  if (!deliberateExit && wasWorking(turn, end, hear(session, circumstances, goneAt))) {
    const [open] = main.openCalls.values()
    const evidence = { call: open && callEvidence(open.call), first: turn.start, last: main.last }
    return verdict('died', goneAt, { evidence, cause: 'process', mark: `died@${lastEventAt(session)}` })
  }
  const tookLong =
    end?.outcome === 'completed' && end.event.at - (main.promptedAt ?? turn.start.at) > LONG_HEADLESS_RUN
  const isWorthTelling = main.facts.headless && end && (end.outcome === 'failed' || tookLong)
  if (!isWorthTelling) return verdict('closed', goneAt)
  // Nothing that it started in the background can wake it any more.
  return judgeTurnEnd({ ...turn, jobs: new Map() }, end, {
    ...hearing,
    subagents: { working: [], doneAt: 0 },
  })
}

function applyRules(turn: Turn, hearing: Hearing): Verdict {
  const { session, circumstances, deadlines } = hearing
  const { owner } = circumstances.record
  const end = endOf(turn, session.main, circumstances)
  const expiresAt = lastEventAt(session) + EXPIRY
  const expired =
    !circumstances.hasUnseenAlarm && deadlines.reached(expiresAt) && verdict('expired', expiresAt)
  if (owner === 'gone') {
    const gone = judgeGone(turn, end, hearing)
    return expired && gone.reason !== 'closed' ? expired : gone
  }
  if (expired && owner !== 'alive') return expired

  const wasStopped = end !== turn.end
  const pending = !wasStopped && judgeRequests(requestsIn(hearing), session.main, circumstances, deadlines)
  return pending || expired || (end ? judgeTurnEnd(turn, end, hearing) : judgeWork(turn, hearing))
}

/** The first rule that holds for a session. docs/verdicts.md lists them in order. */
export function judge(session: Session, circumstances: Circumstances): Judgement {
  const hearing = hear(session, circumstances, circumstances.now)
  const { turn } = session.main
  const found = turn ? applyRules(turn, hearing) : verdict('unknown', lastEventAt(session))
  return { verdict: found, validUntil: hearing.deadlines.next }
}
