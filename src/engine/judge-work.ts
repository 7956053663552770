import { judgeFailing, judgeLoop, judgeOverdue, judgeRetrying, judgeSilent } from './judge-trouble.ts'
import { activityFor, mayHideApproval } from './requests.ts'
import type { Subagents } from './subagents.ts'
import { headOfQueue, lastAt, type OpenCall, type Session, type Thread, type Turn } from './thread.ts'
import type { Deadlines } from './time.ts'
import { type Circumstances, callEvidence, type Verdict, verdict } from './verdict.ts'

/** One judging of one session. */
export interface Hearing {
  session: Session
  subagents: Subagents
  circumstances: Circumstances
  deadlines: Deadlines
}

/** A call that only waits on a sub-agent does not own the silence. */
function latestToolCall({ openCalls }: Thread): OpenCall | undefined {
  let latest: OpenCall | undefined
  for (const open of openCalls.values()) if (open.call.role !== 'delegate') latest = open
  return latest
}

function judgeOpenCalls(thread: Thread, { session, circumstances, deadlines }: Hearing): Verdict | undefined {
  if (thread.openCalls.size === 0 || mayHideApproval(thread, session.main, circumstances)) return undefined
  if (thread.facts.approvals === 'logged')
    return judgeOverdue(thread, thread.openCalls.values(), 0, deadlines)
  // Such a log lists a reply's calls at once, and not when each began to run. Only the first surely has,
  // and that was after the last result and the last approval.
  const first = headOfQueue(thread)
  const busySince = activityFor(thread, session.main, circumstances)?.since ?? 0
  return first && judgeOverdue(thread, [first], Math.max(thread.lastResultAt, busySince), deadlines)
}

const worksFor = (subagent: Thread, thread: Thread, { main }: Session): boolean =>
  thread === main || subagent.facts.parentId === thread.facts.id

function isServed(thread: Thread, { session, subagents }: Hearing): boolean {
  const { working, unseenLabel } = subagents
  return unseenLabel !== undefined || working.some((other) => worksFor(other.thread, thread, session))
}

function lastHeardFrom(thread: Thread, session: Session): number {
  let latest = 0
  for (const other of session.subagents)
    if (worksFor(other, thread, session)) latest = Math.max(latest, lastAt(other))
  return latest
}

function judgeRepetition(thread: Thread, hearing: Hearing): Verdict | undefined {
  if (!thread.runs.repeats.some(Boolean)) return undefined
  const servedAt = isServed(thread, hearing) ? Infinity : lastHeardFrom(thread, hearing.session)
  return judgeLoop(thread, servedAt, hearing.deadlines)
}

function judgeModelSilence(thread: Thread, hearing: Hearing): Verdict | undefined {
  if (thread.openCalls.size > 0 && (latestToolCall(thread) || isServed(thread, hearing))) return undefined
  return judgeSilent(thread, lastHeardFrom(thread, hearing.session), hearing.deadlines)
}

/** A silence is a stall only if the log would have shown anything else. */
function isSilenceCertain(thread: Thread, { session, circumstances }: Hearing): boolean {
  if (thread.mayHaveAdvanced || circumstances.isIllegible(thread)) return false
  if (thread.turn?.mayBeOver && activityFor(thread, session.main, circumstances)?.kind !== 'busy')
    return false
  // It waits on a sub-agent that has left no trace, and may well be at work.
  const hasLeftTrace = ({ started }: OpenCall) =>
    session.subagents.some((other) => lastAt(other) >= started.at)
  return [...thread.openCalls.values()].every(hasLeftTrace)
}

export function judgeSubagents(hearing: Hearing): Verdict | undefined {
  for (const { thread, label } of hearing.subagents.working) {
    const silent = judgeModelSilence(thread, hearing)
    const trouble =
      judgeRetrying(thread, hearing.deadlines) ??
      judgeRepetition(thread, hearing) ??
      judgeOpenCalls(thread, hearing) ??
      (silent && isSilenceCertain(thread, hearing) ? silent : undefined)
    if (trouble) return { ...trouble, evidence: { ...trouble.evidence, subagent: label } }
  }
  return undefined
}

/** The main agent's turn is open, and nothing is pending. */
export function judgeWork(turn: Turn, hearing: Hearing): Verdict {
  const { session, circumstances, deadlines } = hearing
  const { main } = session
  const trouble = circumstances.isIllegible(main)
    ? undefined
    : (judgeRetrying(main, deadlines) ??
      judgeFailing(main) ??
      judgeRepetition(main, hearing) ??
      judgeOpenCalls(main, hearing) ??
      judgeSubagents(hearing))
  if (trouble) return trouble

  const silent = judgeModelSilence(main, hearing)
  if (silent) return isSilenceCertain(main, hearing) ? silent : verdict('unknown', silent.since)
  const since = main.promptedAt ?? turn.start.at
  const [delegating] = main.openCalls.values()
  const open = latestToolCall(main) ?? delegating
  if (!open) return verdict('working', since)
  return verdict('tool', since, { evidence: { call: callEvidence(open.call), first: open.started } })
}
