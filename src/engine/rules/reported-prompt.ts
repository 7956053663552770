/** A hook can report that a prompt has opened, but names no call and may never report the answer. */
import type { Activity, ProcessEvidence } from '../events/presence.ts'
import { resultKey } from '../state/sameness.ts'
import type { OpenCall, Thread } from '../state/thread.ts'
import { type Deadlines, MINUTE, SECOND } from '../time.ts'
import { hasStartedSince } from './inferred-approval.ts'

/** Nothing shows when a call such as an MCP tool's starts, so it counts only once most would have ended. */
const UNSEEN_ANSWER_PATIENCE = MINUTE
/** macOS rounds the start of a process down to the second. */
const START_ROUNDING = SECOND

/** The calls of this thread that the prompt may be for, while it is probably still open. */
export function callsAskedAbout(
  thread: Thread,
  { since, tools, subjectKey, hidesCommands, reportsAnswer }: Activity,
  evidence: ProcessEvidence | undefined,
  deadlines: Deadlines,
): { calls: OpenCall[]; isExact: boolean; knownAt: number } | undefined {
  const open = [...thread.openCalls.values()].filter(({ started }) => started.at <= since)
  // None of a reply's calls runs while a prompt for one of them is open.
  if (open.some((each) => hasStartedSince(each, since - START_ROUNDING, evidence))) return undefined
  const calls = open.filter(
    ({ call }) =>
      (tools ? tools.includes(call.tool) : call.role !== 'delegate' && call.role !== 'read') &&
      (subjectKey === undefined || subjectKey === resultKey(call.subject)) &&
      // An approved command could run for an hour, and look the same.
      (reportsAnswer || !(call.commands && hidesCommands)),
  )
  const isExact =
    reportsAnswer || calls.every(({ call }) => call.commands !== undefined || call.role === 'write')
  const knownAt = isExact ? since : deadlines.afterAwake(since, UNSEEN_ANSWER_PATIENCE)
  return calls.length > 0 && (isExact || deadlines.reached(knownAt)) ? { calls, isExact, knownAt } : undefined
}
