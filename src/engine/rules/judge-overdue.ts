/** Every open call raises an alarm in bounded time, unless a sub-agent is working for it. */
import type { CallRole, ToolCall } from '../events/events.ts'
import { usualLimit } from '../state/durations.ts'
import type { OpenCall, Session, Thread } from '../state/thread.ts'
import { HOUR, MINUTE } from '../time.ts'
import type { JudgeContext } from './judge-work.ts'
import { activityFor } from './requests.ts'
import { judgeEditor, postponeWhileBusy } from './running-commands.ts'
import { isServed, lastHeardFrom } from './served.ts'
import { callEvidence, type Verdict, verdict } from './verdict.ts'

const LONGEST_LIMIT = 2 * HOUR
/** An agent stops a call at its timeout, so one that is open well after it hangs. */
const PAST_TIMEOUT = 10 * MINUTE
/** The same, for a call whose earlier runs were all quick. */
const JUST_PAST_TIMEOUT = MINUTE

/** For a call that declares no timeout and has too few earlier runs. */
const LIMIT_OF_ROLE: Record<CallRole, number> = {
  read: 5 * MINUTE,
  write: 5 * MINUTE,
  todo: 5 * MINUTE,
  web: 5 * MINUTE,
  other: 5 * MINUTE,
  shell: 30 * MINUTE,
  // These three count only once the user has answered.
  question: 30 * MINUTE,
  plan: 30 * MINUTE,
  permission: 30 * MINUTE,
  poll: HOUR,
  // A sub-agent whose log cannot be found may be working all the while.
  delegate: LONGEST_LIMIT,
}

const waitsOnOthers = ({ role }: ToolCall): boolean => role === 'poll' || role === 'delegate'

function limitOf(open: OpenCall, { durations }: Thread): number {
  const { call, hasNested } = open
  // How long a wait took before says nothing about this one.
  const usual = waitsOnOthers(call) ? undefined : usualLimit(durations, open)
  const { timeoutMs } = call
  if (timeoutMs === undefined)
    return Math.min(usual ?? LIMIT_OF_ROLE[hasNested ? 'shell' : call.role], LONGEST_LIMIT)
  if (usual === undefined) return timeoutMs + PAST_TIMEOUT
  return Math.max(Math.min(usual, LONGEST_LIMIT), timeoutMs + JUST_PAST_TIMEOUT)
}

/** The last timeout that an open call declares. A session that sleeps for 12 h has not expired. */
export function latestDeadline({ main, subagents }: Session): number {
  let latest = 0
  for (const { openCalls } of [main, ...subagents])
    for (const { call, runningSince } of openCalls.values())
      latest = Math.max(latest, runningSince + (call.timeoutMs ?? 0))
  return latest
}

/** The calls that are surely not queued behind another. A script is spoken for by its open nested calls. */
function callsUnderWay(thread: Thread): OpenCall[] {
  const all = [...thread.openCalls.values()]
  const own = all.filter(
    ({ call, hasNested }) => !hasNested || !all.some((open) => open.call.parentId === call.id),
  )
  // A log without approvals lists a reply's calls at once, and not when each began to run.
  return thread.facts.approvals === 'logged' ? own : own.filter(({ isRunning }, i) => i === 0 || isRunning)
}

/** When a sub-agent last worked for the call: `Infinity` while one does. */
function servedAt({ call, started }: OpenCall, thread: Thread, context: JudgeContext): number {
  // A tool of no known kind may have started a sub-agent without saying so.
  const mayHaveStarted = (subagent: Thread) => (subagent.startedAt ?? 0) >= started.at
  const isWaiting =
    waitsOnOthers(call) || (call.role === 'other' && context.session.subagents.some(mayHaveStarted))
  if (!isWaiting) return 0
  return isServed(thread, context) ? Infinity : lastHeardFrom(thread, context.session)
}

/** `idle` / `unknown` where the call's result may be in rows that could not be read. */
export function judgeOverdue(thread: Thread, context: JudgeContext): Verdict | undefined {
  if (thread.openCalls.size === 0) return undefined
  const { session, input, deadlines } = context
  const processes = input.processesOf?.(thread)
  const inEditor = judgeEditor(thread, processes, deadlines)
  if (inEditor) return inEditor
  // Until the last result and the last approval, a call may have been queued or pending.
  const queuedUntil =
    thread.facts.approvals === 'logged'
      ? 0
      : Math.max(thread.lastResultAt, activityFor(thread, session.main, input)?.since ?? 0)
  for (const open of callsUnderWay(thread)) {
    // A call that the model has gone on without, as when its result was never logged, holds nothing up.
    const passedByAt = open.batch === thread.batch ? 0 : (thread.turn?.lastStep?.at ?? 0)
    const since = Math.max(open.runningSince, queuedUntil, passedByAt, servedAt(open, thread, context))
    const limitMs = limitOf(open, thread)
    const enteredAt = postponeWhileBusy(open, deadlines.afterAwake(since, limitMs), processes)
    if (!deadlines.reached(enteredAt)) continue
    if (open.mayBeOver || input.isIllegible(thread)) return verdict('unknown', since)
    return verdict('tool-overdue', since, {
      enteredAt,
      evidence: { limitMs, call: callEvidence(open.call), first: open.started, last: open.started },
      cause: 'tool',
      mark: `${open.call.id}@${open.started.at}`,
    })
  }
  return undefined
}
