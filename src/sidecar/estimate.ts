import { type AgentEvent, isActivity } from '../engine/events/events.ts'
import { MINUTE } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import type { LogIdentity } from '../sessions/identify.ts'
import { LogReader } from '../sessions/log-reader.ts'
import type { Settings } from '../store/settings-schema.ts'
import type { Language } from '../text/language.ts'
import { estimateTokens } from './cost.ts'
import { RecentSteps } from './recent-steps.ts'
import { type PreviousNote, questionOf } from './request.ts'
import { Scheduler } from './scheduler.ts'

/** A longer gap between two events is a break, and no working time. */
const LONGEST_GAP_MS = 5 * MINUTE

/** No model is asked, so a note with texts of the longest length that is asked for stands in for its answers. */
const FIFTEEN_WORDS = 'words '.repeat(15)
const PREVIOUS_NOTE: PreviousNote = {
  now: FIFTEEN_WORDS,
  because: FIFTEEN_WORDS,
  predict: { tool: 'tool', target: FIFTEEN_WORDS, intent: FIFTEEN_WORDS },
  fork: null,
}

export interface Usage {
  workingMs: number
  requests: number
  inputTokens: number
  problems: Problem[]
}

function workingTime(times: number[]): number {
  const gaps = times.sort((a, b) => a - b).map((at, i) => at - (times[i - 1] ?? at))
  return gaps.reduce((sum, gap) => (gap <= LONGEST_GAP_MS ? sum + gap : sum), 0)
}

/** What the sidecar would have sent for one session, had every answer come at once. `logs` are its own, then its sub-agents'. */
export async function estimateSession(
  logs: readonly LogIdentity[],
  { sidecar, shellTools }: Settings,
  language: Language,
): Promise<Usage> {
  const usage: Usage = { workingMs: 0, requests: 0, inputTokens: 0, problems: [] }
  const recentSteps = new RecentSteps()
  const scheduler = new Scheduler(sidecar)
  const times: number[] = []
  let now = 0

  function askIfDue(): void {
    if (!scheduler.takeMoment(now)) return
    scheduler.asked(now)
    const previous = usage.requests++ > 0 ? PREVIOUS_NOTE : undefined
    usage.inputTokens += estimateTokens(questionOf(recentSteps, previous, language))
  }
  function add(event: AgentEvent): void {
    // Events of one moment reach the disk together.
    if (event.at > now) askIfDue()
    now = Math.max(now, event.at)
    recentSteps.add(event)
    scheduler.add(event, recentSteps)
  }
  for (const log of logs) {
    const onEvent = (event: AgentEvent) => {
      if (isActivity(event) && event.at !== times.at(-1)) times.push(event.at)
      if (log === logs[0] && event.subagentId === undefined) add(event)
    }
    const reader = new LogReader({ ...log, shellTools, onEvent })
    await reader.readToEnd()
    usage.problems.push(...reader.problems())
  }
  askIfDue()
  return { ...usage, workingMs: workingTime(times) }
}
