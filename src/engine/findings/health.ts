import { judge } from '../rules/judge.ts'
import { FAILING_PATIENCE } from '../rules/judge-trouble.ts'
import { UNKNOWN_OWNER } from '../state/owner.ts'
import type { Session } from '../state/thread.ts'
import { presentEvidence } from '../view/evidence.ts'
import type { AgentAnalysis } from './agent-analysis.ts'
import { newestFirst } from './findings.ts'
import type { ReportState } from './report-state.ts'
import type { Finding, Health } from './types.ts'

const share = (value: number, full: number): number => Math.min(1, Math.max(0, value / full))

function loopRisk({ repeats, errors }: AgentAnalysis): number {
  const risk =
    0.5 * share((repeats.similar?.length ?? 0) - 1, 5) +
    0.3 * share(errors.topErrorCount - 1, 2) +
    0.2 * share(errors.rate, 0.3)
  return Math.round(risk * 1000) / 1000
}

const severity = ({ level }: Finding): number => (level === 'critical' ? 1 : 0)

/** The verdict that `status` gives, if it is trouble. Silence is none: the agent is asking. */
function alarmOf(session: Session, now: number): Health['alarm'] {
  const { state, reason, evidence } = judge(session, {
    // The agent is told of failing calls at once, where the user is told only if they go on.
    now: now + FAILING_PATIENCE,
    sleeps: [],
    record: UNKNOWN_OWNER,
    hasUnseenAlarm: true,
    activityOf: () => undefined,
    isIllegible: () => false,
    checkCall: () => ({}),
  }).verdict
  return state === 'erroring' || reason === 'loop'
    ? { reason, evidence: presentEvidence(evidence) }
    : undefined
}

export function healthOf(
  analysis: AgentAnalysis,
  session: Session,
  { tally, turns, toVerify }: ReportState,
  now: number,
): Health {
  const { toolCalls, failures, tools } = tally.counts()
  const { errors, latency } = analysis
  const alarm = alarmOf(session, now)
  // A point to verify never stops being true, so it counts only for the turn in which it arose.
  const reasons = [...analysis.current(), ...toVerify.since(turns.latest?.first.at ?? 0)]
  reasons.sort((a, b) => severity(b) - severity(a) || newestFirst(a, b))
  return {
    status: alarm ? 'critical' : (reasons[0]?.level ?? 'healthy'),
    calls: toolCalls,
    errors: failures,
    errorRate: errors.rate,
    meanLatencyMs: latency.calls === 0 ? 0 : Math.round(latency.totalMs / latency.calls),
    mostUsedTool: tools[0]?.tool,
    loopRisk: loopRisk(analysis),
    reasons,
    alarm,
  }
}
