/** Finds what a session is asking of its user: an approval, an answer or a look at a plan. */
import type { CallRole, EventRef, ToolCall } from '../events/events.ts'
import type { Activity } from '../events/presence.ts'
import { isMidTurn, lastAt, type OpenCall, type Thread } from '../state/thread.ts'
import { type Deadlines, SECOND } from '../time.ts'
import { hasStartedSince, inferApproval } from './inferred-approval.ts'
import { callsAskedAbout } from './reported-prompt.ts'
import type { WorkingSubagent } from './subagents.ts'
import type { JudgeInput } from './verdict.ts'

export interface Request {
  reason: 'approval' | 'question' | 'plan'
  basis: 'exact' | 'inferred'
  askedAt: number
  /** When it could first be known. */
  knownAt: number
  mark: string
  formerMark?: string
  /** The calls that it may be for. A hole stands for one that is not on disk. */
  candidates: (ToolCall | undefined)[]
  event?: EventRef
  subagent?: string
}

/** The main agent, which has no label, or a sub-agent. */
export type Asker = { thread: Thread; label?: string }

export const ASKING: Partial<Record<CallRole, Request['reason']>> = {
  question: 'question',
  plan: 'plan',
  permission: 'approval',
}

/** The agent reports a prompt a moment before or after it logs the call. */
const REPORT_SKEW = SECOND

/** Only the first of a thread's own calls can be awaiting an approval. */
function firstOpenCall({ openCalls }: Thread): OpenCall | undefined {
  for (const open of openCalls.values()) if (open.call.role !== 'delegate' && !open.hasNested) return open
  return undefined
}

const markOf = ({ call, started }: OpenCall): string => `${call.id}@${started.at}`

function loggedRequests(
  { thread, label: subagent }: Asker,
  activity: Activity | undefined,
  deadlines: Deadlines,
): Request[] {
  const requests: Request[] = []
  const add = (
    reason: Request['reason'],
    mark: string,
    event: EventRef,
    call?: ToolCall,
    doubt?: Partial<Request>,
  ) => {
    const times = { askedAt: event.at, knownAt: event.at }
    requests.push({ reason, basis: 'exact', ...times, mark, candidates: [call], event, subagent, ...doubt })
  }
  for (const asked of thread.approvals.values()) {
    // A plug-in also sees the answer, so its list replaces what the log says about calls.
    if (activity?.prompts && asked.callId !== undefined) continue
    const knownAt = asked.at + (asked.settlesAfterMs ?? 0)
    if (knownAt > asked.at && !deadlines.reached(knownAt)) continue
    const call = thread.openCalls.get(asked.callId ?? '')?.call
    add('approval', `${asked.id}@${asked.at}`, asked, call, {
      knownAt,
      basis: asked.mayBeAnswered ? 'inferred' : 'exact',
    })
  }
  for (const open of thread.openCalls.values()) {
    const reason = ASKING[open.call.role]
    const isAnswered = activity?.kind === 'busy' && activity.since > open.started.at && !activity.foundSo
    if (reason && !isAnswered) add(reason, markOf(open), open.started, open.call)
    // Some providers use a call's id again, so an older prompt is not this call's.
    const prompt = activity?.prompts?.find(
      ({ callId, at }) => callId === open.call.id && at >= open.started.at - REPORT_SKEW,
    )
    if (reason || !prompt) continue
    const times = { askedAt: prompt.at, knownAt: prompt.at + (activity?.settlesAfterMs ?? 0) }
    if (deadlines.reached(times.knownAt)) add('approval', markOf(open), open.started, open.call, times)
  }
  const end = thread.turn?.end
  if (end?.outcome === 'plan' && subagent === undefined) add('plan', `plan@${end.event.at}`, end.event)
  return requests
}

const isOnlyDelegating = (thread: Thread): boolean => thread.openCalls.size > 0 && !firstOpenCall(thread)

/** Those who may be asking. One that has made its call, or gone on working, only since the prompt opened is not. */
function possibleAskers(activity: Activity, asker: Asker, covered: readonly WorkingSubagent[]): Asker[] {
  if (covered.length === 0) return [asker]
  // Only the main agent's reply can be held back from the log while its prompt is open.
  const mayBeAsker = isMidTurn(asker.thread) && !isOnlyDelegating(asker.thread)
  const all = [...(mayBeAsker ? [asker] : []), ...covered.filter(({ thread }) => firstOpenCall(thread))]
  const readyAt = ({ thread }: Asker) =>
    firstOpenCall(thread)?.started.at ?? Math.max(thread.lastResultAt, thread.turn?.start.at ?? 0)
  const inTime = all.filter((actor) => readyAt(actor) <= activity.since + REPORT_SKEW)
  return inTime.length > 0 ? inTime : all
}

/** The agent says that it is asking, but not for which call. */
function reportedRequest(activity: Activity, asker: Asker, covered: readonly WorkingSubagent[]): Request {
  const actors = possibleAskers(activity, asker, covered)
  const opens = actors.map(({ thread }) => firstOpenCall(thread))
  const [only] = opens.length === 1 ? opens : []
  const shown = activity.call ?? only?.call ?? activity.displayedCall
  const askedAt = activity.foundSo ? (only?.started.at ?? lastAt(asker.thread)) : activity.since
  const formerMark = `asked@${askedAt}`
  return {
    reason: activity.kind === 'question' ? 'question' : ((shown && ASKING[shown.role]) ?? 'approval'),
    basis: 'exact',
    askedAt,
    knownAt: askedAt,
    mark: only ? markOf(only) : formerMark,
    formerMark,
    candidates: shown || opens.length === 0 ? [shown] : opens.map((open) => open?.call),
    event: only?.started,
    subagent: actors.length === 1 ? actors[0]?.label : undefined,
  }
}

function hookedRequest(
  { thread, label }: Asker,
  activity: Activity | undefined,
  input: JudgeInput,
  deadlines: Deadlines,
): Request | undefined {
  const found =
    activity?.kind === 'asked' && callsAskedAbout(thread, activity, input.processesOf?.(thread), deadlines)
  const [first] = found ? found.calls : []
  if (!found || !first) return undefined
  const times = { askedAt: activity.since, knownAt: found.knownAt }
  const evidence = { candidates: found.calls.map(({ call }) => call), event: first.started, subagent: label }
  return {
    reason: 'approval',
    basis: found.isExact ? 'exact' : 'inferred',
    ...times,
    mark: markOf(first),
    ...evidence,
  }
}

function inferredRequest(
  { thread, label }: Asker,
  input: JudgeInput,
  deadlines: Deadlines,
): Request | undefined {
  const found = inferApproval(thread, input.processesOf?.(thread), deadlines)
  if (!found) return undefined
  const { open, askedAt, knownAt } = found
  const evidence = { candidates: [open.call], event: open.started, subagent: label }
  return { reason: 'approval', basis: 'inferred', askedAt, knownAt, mark: markOf(open), ...evidence }
}

/** The agent's exact word on this thread: its own, or the main agent's where that covers it. */
export function activityFor(thread: Thread, main: Thread, input: JudgeInput): Activity | undefined {
  const own = input.activityOf(thread)
  if (own || thread === main) return own
  const shared = input.activityOf(main)
  return shared?.coversSubagents ? shared : undefined
}

export function mayHideApproval(thread: Thread, main: Thread, input: JudgeInput): boolean {
  const approvals = thread.facts.approvals ?? main.facts.approvals ?? 'unlogged'
  const activity = activityFor(thread, main, input)
  return approvals === 'unlogged' && (!activity || activity.kind === 'asked')
}

/** A killed agent leaves its last report behind. With no living owner to vouch for one, the log may disprove it. */
function isDisproved(activity: Activity, thread: Thread, isAlone: boolean, { record }: JudgeInput): boolean {
  if (record.owner === 'alive' || activity.foundSo || !isAlone) return false
  const movedOnAt = Math.max(
    thread.turn?.end?.event.at ?? 0,
    thread.promptedAt ?? 0,
    firstOpenCall(thread)?.started.at ?? 0,
  )
  return movedOnAt > activity.since + 5 * REPORT_SKEW
}

/** Some agents report that they ask, but never that they were answered. The command's start shows it. */
function hasCommandStarted(activity: Activity, thread: Thread, input: JudgeInput): boolean {
  const open = activity.coversSubagents ? undefined : firstOpenCall(thread)
  return open !== undefined && hasStartedSince(open, activity.since, input.processesOf?.(thread))
}

/** The log can show an approved call running a moment before the agent takes its report back. */
function isReportBehindLog(activity: Activity, thread: Thread, deadlines: Deadlines): boolean {
  const open = firstOpenCall(thread)
  if (!open?.isRunning || open.runningSince <= activity.since) return false
  // A report that stays is about another call, which waits beside this one.
  return !deadlines.reached(open.runningSince + 5 * REPORT_SKEW)
}

export function findRequests(
  main: Thread,
  working: readonly WorkingSubagent[],
  input: JudgeInput,
  deadlines: Deadlines,
): Request[] {
  const requests: Request[] = []
  for (const actor of [{ thread: main }, ...working]) {
    const { thread } = actor
    const activity = input.activityOf(thread)
    const logged = loggedRequests(actor, activityFor(thread, main, input), deadlines)
    const isAsking =
      activity?.kind === 'question' ||
      (activity?.kind === 'approval' &&
        !hasCommandStarted(activity, thread, input) &&
        !isReportBehindLog(activity, thread, deadlines))
    if (isAsking && !isDisproved(activity, thread, working.length === 0, input)) {
      requests.push(reportedRequest(activity, actor, activity.coversSubagents ? working : []))
    } else if (logged.length > 0) {
      requests.push(...logged)
    } else if (mayHideApproval(thread, main, input) && !input.isIllegible(thread)) {
      const unlogged =
        hookedRequest(actor, input.activityOf(main), input, deadlines) ??
        inferredRequest(actor, input, deadlines)
      if (unlogged) requests.push(unlogged)
    }
  }
  return requests
}
