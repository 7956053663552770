import * as z from 'zod'
import type { ToolCall } from '../engine/events/events.ts'
import type { Finding, FindingRule, Health } from '../engine/findings/types.ts'
import { STATE_OF_REASON } from '../engine/view/snapshot.ts'
import { type HistorySettings, SessionHistory } from '../history/session-history.ts'
import { describeFinding } from '../text/findings/entries.ts'
import { RecentMap } from '../util/recent-map.ts'
import type { Tool } from './tool.ts'

const NAME = 'runtime_health'
const HISTORIES_KEPT = 8
const MOST_REASONS = 10

const FOR_MAIN_AGENT =
  'This is the health of the main agent. If you are a sub-agent, it is not yours: call again.'
const NO_FINDING = 'Nothing suggests a loop or a run of errors. Carry on.'
const IN_TROUBLE =
  'The user is being shown that this session is in trouble. Find the cause before the next attempt, or tell the user what blocks you.'
const RECOMMENDATIONS: Record<FindingRule, string> = {
  'identical-calls': 'Stop repeating this call. Use the result you have, or take another approach.',
  'similar-calls': 'Small variations are not helping. Work out the cause before the next attempt.',
  cycle: 'These calls are going round in a circle. Change the approach, or tell the user what blocks you.',
  'same-error': 'The same error keeps coming back. Read it and fix its cause before you try again.',
  'error-rate': 'Many recent calls failed. Check your assumptions about the environment with one small step.',
  'context-used': 'The context is nearly full. Note what matters, and keep further output short.',
  'destructive-ran': 'Check that the destructive command did only what was meant, and tell the user.',
  'outside-workspace': 'Check that the write outside the workspace was wanted, and tell the user.',
  'unseen-url': 'Verify the URL that you cited, or say that it is unverified.',
}

function toReason(finding: Finding) {
  const { title, detail } = describeFinding(finding, 'en')
  return { rule: finding.rule, level: finding.level, summary: title, evidence: detail || undefined }
}

function alarmAsReason({ reason, evidence: { error, failure, call } }: NonNullable<Health['alarm']>) {
  const summary = `The session's verdict is ${STATE_OF_REASON[reason]}/${reason}`
  return { rule: reason, level: 'critical', summary, evidence: error || failure?.message || call?.subject }
}

/** Asking would otherwise end the very run of calls that it asks about. A script names its tool as its subject. */
const isIgnored = ({ role, tool, subject }: ToolCall): boolean =>
  role === 'other' && (tool.endsWith(NAME) || (subject.endsWith(`__${NAME}`) && !/\s/.test(subject)))

const input = z.object({})

export function runtimeHealth(settings: HistorySettings): Tool<typeof input> {
  const histories = new RecentMap<string, SessionHistory>(HISTORIES_KEPT)
  return {
    name: NAME,
    title: 'Health of this session',
    description:
      'How your own session is going, judged from its log: calls, errors, latency, the risk that you are in a loop (0 to 1), the reasons, and one recommendation. Call it when attempts keep failing or you may be repeating yourself.',
    input,
    async answer(_input, { session, subagent, mayBeSubagent, finder }) {
      const own = subagent ?? session
      const history = histories.get(own.file) ?? new SessionHistory(own.agent, { ...settings, isIgnored })
      histories.set(own.file, history)
      await history.catchUp(await finder.filesOf(own))
      const health = history.health()
      if (!health) throw new Error('The log of the calling session can no longer be read.')
      const { alarm, reasons, ...figures } = health
      const [worst] = reasons
      // A critical finding names the trouble more exactly than the verdict does.
      const unexplained = alarm && worst?.level !== 'critical' ? [alarmAsReason(alarm)] : []
      return {
        session: session.id,
        subagent: subagent?.id,
        agent: session.agent.id,
        ...figures,
        errorRate: Math.round(health.errorRate * 1000) / 1000,
        mostUsedTool: health.mostUsedTool ?? null,
        reasons: [...unexplained, ...reasons.slice(0, MOST_REASONS).map(toReason)],
        recommendation:
          unexplained.length > 0 ? IN_TROUBLE : worst ? RECOMMENDATIONS[worst.rule] : NO_FINDING,
        caveat: mayBeSubagent ? FOR_MAIN_AGENT : undefined,
        damaged: Boolean(history.report()?.problems.length) || undefined,
      }
    },
  }
}
