import {
  type Delegation,
  isMidTurn,
  lastAt,
  lastEventAt,
  type Session,
  type Thread,
} from '../state/thread.ts'
import { type Deadlines, MINUTE } from '../time.ts'
import type { JudgeInput } from './verdict.ts'

/** How long a session waits, with no event at all, on a sub-agent that it cannot see into. */
const UNSEEN_PATIENCE = 10 * MINUTE

export interface WorkingSubagent {
  thread: Thread
  label: string
}

export interface Subagents {
  /** Those whose logs show them at work. */
  working: WorkingSubagent[]
  /** Present while one whose log says nothing for sure is taken to be at work. */
  unseenLabel?: string
  /** When the last one stopped counting. */
  doneAt: number
}

const NONE: Subagents = { working: [], doneAt: 0 }

/** Its process has gone, or it had long been silent when the user came back with a new prompt. */
function isFromEarlierRun(thread: Thread, main: Thread, input: JudgeInput): boolean {
  if (lastAt(thread) <= Math.max(main.resumedAt ?? 0, input.ownerSince ?? 0)) return true
  const isAccountedFor = thread.approvals.size > 0 || input.activityOf(thread) !== undefined
  return !isAccountedFor && (main.promptedAt ?? 0) - lastAt(thread) >= UNSEEN_PATIENCE
}

/** The id by which its parent knows a sub-agent. */
const nameOf = ({ facts }: Thread): string => facts.alias ?? facts.id ?? ''

/** Some logs name the session as every sub-agent's parent, so there a nested one is known only by its timing. */
export function worksFor(subagent: Thread, parent: Thread, { main }: Session): boolean {
  if (parent === subagent) return false
  const name = nameOf(subagent)
  if (parent === main || subagent.facts.parentId === parent.facts.id || parent.delegations.has(name))
    return true
  if (subagent.facts.parentId !== main.facts.id || main.delegations.has(name)) return false
  const { startedAt = 0 } = subagent
  return [...parent.openCalls.values()].some(
    ({ call, started }) => call.role === 'delegate' && started.at <= startedAt,
  )
}

/** A sub-agent's log stops mid-turn when it is killed, so its parent's word comes first. */
function isAbandoned(thread: Thread, parent: Thread, delegation: Delegation | undefined): boolean {
  if (delegation) return (thread.turn?.start.at ?? 0) <= (delegation.endedAt ?? -Infinity)
  // Never announced, so it can only be running inside one of the parent's jobs or calls.
  const jobs = [...parent.unfinished.jobs.values()]
  if (jobs.some((job) => job.runsSubagents && job.endedAt === undefined && job.at <= lastAt(thread)))
    return false
  const { turn, openCalls, lastResultAt } = parent
  if (!turn) return false
  const movedOnAt = Math.max(turn.start.at - 1, openCalls.size > 0 ? 0 : lastResultAt)
  return lastAt(thread) <= (turn.end?.event.at ?? movedOnAt)
}

export function surveySubagents(session: Session, input: JudgeInput, deadlines: Deadlines): Subagents {
  const { main, subagents } = session
  if (subagents.length === 0 && main.delegations.size === 0) return NONE
  const survey: Subagents = { working: [], doneAt: 0 }
  const withLog = new Set<string | undefined>()
  let unseenLabel: string | undefined

  for (const thread of subagents) {
    const id = nameOf(thread)
    if (thread.turn) withLog.add(id)
    survey.doneAt = Math.max(survey.doneAt, thread.turn?.end?.event.at ?? 0)
    if (!isMidTurn(thread)) continue
    const parent = subagents.find((other) => worksFor(thread, other, session)) ?? main
    const delegation = parent.delegations.get(id)
    if (isFromEarlierRun(thread, main, input) || isAbandoned(thread, parent, delegation)) continue
    const label = delegation?.label || (thread.facts.title ?? '')
    if (!input.isIllegible(thread) && !thread.turn?.mayBeOver) survey.working.push({ thread, label })
    else if (delegation) unseenLabel = label
  }
  for (const [id, { label, endedAt }] of main.delegations) {
    survey.doneAt = Math.max(survey.doneAt, endedAt ?? 0)
    if (endedAt === undefined && !withLog.has(id)) unseenLabel = label
  }
  if (unseenLabel === undefined) return survey

  const givenUpAt = deadlines.afterAwake(lastEventAt(session), UNSEEN_PATIENCE)
  return deadlines.reached(givenUpAt) ? { ...survey, doneAt: givenUpAt } : { ...survey, unseenLabel }
}
