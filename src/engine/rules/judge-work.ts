import { lastAt, type OpenCall, type Session, type Thread, type Turn } from '../state/thread.ts'
import type { Deadlines } from '../time.ts'
import { judgeOverdue } from './judge-overdue.ts'
import {
  judgeFailing,
  judgeLoop,
  judgeRetrying,
  judgeSilent,
  judgeSpinning,
  judgeUnchecked,
  nameTrouble,
} from './judge-trouble.ts'
import { activityFor } from './requests.ts'
import { isServed, lastHeardFrom } from './served.ts'
import type { Subagents } from './subagents.ts'
import { callEvidence, type JudgeInput, type Verdict, verdict } from './verdict.ts'

/** One judging of one session. */
export interface JudgeContext {
  session: Session
  subagents: Subagents
  input: JudgeInput
  deadlines: Deadlines
}

/** A call that only waits on a sub-agent does not own the silence. */
function latestToolCall({ openCalls }: Thread): OpenCall | undefined {
  let latest: OpenCall | undefined
  for (const open of openCalls.values()) if (open.call.role !== 'delegate') latest = open
  return latest
}

function judgeRepetition(thread: Thread, context: JudgeContext): Verdict | undefined {
  if (!thread.runs.repeats.some(Boolean)) return undefined
  const servedAt = isServed(thread, context) ? Infinity : lastHeardFrom(thread, context.session)
  return judgeLoop(thread, servedAt, context.deadlines)
}

function judgeModelSilence(thread: Thread, context: JudgeContext): Verdict | undefined {
  if (thread.openCalls.size > 0 && (latestToolCall(thread) || isServed(thread, context))) return undefined
  return judgeSilent(thread, lastHeardFrom(thread, context.session), context.deadlines)
}

/** A silence is a stall only if the log would have shown anything else. */
function isSilenceCertain(thread: Thread, { session, input }: JudgeContext): boolean {
  if (thread.mayHaveAdvanced || thread.facts.hidesInterrupts || input.isIllegible(thread)) return false
  if (thread.turn?.mayBeOver && activityFor(thread, session.main, input)?.kind !== 'busy') return false
  // It waits on a sub-agent that has left no trace, and may well be at work.
  const hasLeftTrace = ({ started }: OpenCall) =>
    session.subagents.some((other) => lastAt(other) >= started.at)
  return [...thread.openCalls.values()].every(hasLeftTrace)
}

export function judgeSubagents(context: JudgeContext): Verdict | undefined {
  for (const { thread, label } of context.subagents.working) {
    const silent = judgeModelSilence(thread, context)
    const trouble =
      judgeRetrying(thread, context.deadlines) ??
      judgeUnchecked(thread, context.deadlines) ??
      judgeRepetition(thread, context) ??
      judgeSpinning(thread) ??
      judgeOverdue(thread, context) ??
      (silent && isSilenceCertain(thread, context) ? silent : undefined)
    if (trouble && trouble.state !== 'idle')
      return { ...nameTrouble(trouble, thread), evidence: { ...trouble.evidence, subagent: label } }
  }
  return undefined
}

/** The main agent's turn is open, and nothing is pending. */
export function judgeWork(turn: Turn, context: JudgeContext): Verdict {
  const { session, input, deadlines } = context
  const { main } = session
  const loop = judgeRepetition(main, context)
  const trouble = input.isIllegible(main)
    ? judgeOverdue(main, context)
    : (judgeRetrying(main, deadlines) ??
      judgeFailing(main, loop !== undefined, deadlines) ??
      judgeUnchecked(main, deadlines) ??
      loop ??
      judgeSpinning(main) ??
      judgeOverdue(main, context) ??
      judgeSubagents(context))
  if (trouble) return trouble

  const silent = judgeModelSilence(main, context)
  if (silent) return isSilenceCertain(main, context) ? silent : verdict('unknown', silent.since)
  const since = main.promptedAt ?? turn.start.at
  const [delegating] = main.openCalls.values()
  const open = latestToolCall(main) ?? delegating
  if (!open) return verdict('working', since)
  return verdict('tool', since, { evidence: { call: callEvidence(open.call), first: open.started } })
}
