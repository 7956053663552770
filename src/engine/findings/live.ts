/** What a hook can tell a working agent, from the latest events of its own log. */
import type { AgentEvent, EventRef } from '../events/events.ts'
import { headOfQueue } from '../state/thread.ts'
import { AgentAnalysis } from './agent-analysis.ts'
import { levelOf } from './findings.ts'
import { createReportState } from './report-state.ts'
import type { Finding, FindingOptions, FindingRule, TurnSummary } from './types.ts'

/** In the order in which they are told, at equal levels. */
const LIVE_RULES = [
  'identical-calls',
  'cycle',
  'same-error',
  'similar-calls',
  'error-rate',
] as const satisfies FindingRule[]

export type LiveRule = (typeof LIVE_RULES)[number]
export type LiveFinding = Finding & { rule: LiveRule }

const isLive = (finding: Finding): finding is LiveFinding => LIVE_RULES.some((rule) => rule === finding.rule)

const rank = ({ rule, level }: LiveFinding): number =>
  LIVE_RULES.indexOf(rule) + (level === 'critical' ? 0 : LIVE_RULES.length)

const isBefore = (a: EventRef, b: EventRef): boolean => (a.offset - b.offset || a.index - b.index) < 0

/** A hook quotes no call, and masking one's secrets would take a good part of its time. */
const unquoted = (event: AgentEvent): AgentEvent =>
  event.kind === 'call' ? { ...event, call: { ...event.call, subject: '' } } : event

function analyse(events: readonly AgentEvent[], options: FindingOptions) {
  const report = createReportState(options)
  const analysis = new AgentAnalysis(report)
  for (const event of events) analysis.add(unquoted(event))
  return { analysis, turns: report.turns }
}

/** Copies of the findings that hold, most pressing first. */
function currentFindings(analysis: AgentAnalysis, { window, errorRate }: FindingOptions): LiveFinding[] {
  const certain = (finding: LiveFinding): LiveFinding[] => {
    if (finding.rule !== 'error-rate' || !analysis.thread.hasGap) return [{ ...finding }]
    // The unread calls of the window may all have gone well.
    const level = levelOf(finding.count / window, errorRate)
    return level ? [{ ...finding, level, evidence: { outOf: window } }] : []
  }
  return analysis
    .current()
    .filter(isLive)
    .flatMap(certain)
    .sort((a, b) => rank(a) - rank(b))
}

/** Where the calls begin that the model sent before its latest ones, or the prompt if that is later. */
function startOfNews(events: readonly AgentEvent[]): AgentEvent | undefined {
  const steps = events.filter(({ kind }) => kind === 'prompt' || kind === 'call' || kind === 'result')
  const starts = steps.filter(({ kind }, i) => kind === 'call' && steps[i - 1]?.kind !== 'call')
  return steps.findLast((step) => step.kind === 'prompt' || step === starts.at(-2)) ?? steps[0]
}

/**
 * The findings that hold and have just grown. The calls before the latest count too, since their results
 * may have reached the log only after their own hooks had run.
 */
export function freshFindings(events: readonly AgentEvent[], options: FindingOptions): LiveFinding[] {
  const start = startOfNews(events)
  return currentFindings(analyse(events, options).analysis, options).filter(
    ({ last }) => start && !isBefore(last, start),
  )
}

/**
 * The findings that reached their level by this very call's result. The log alone decides it, so each
 * falls to one call without any record of what was told.
 */
export function findingsRaisedBy(
  callId: string,
  events: readonly AgentEvent[],
  options: FindingOptions,
): LiveFinding[] {
  const position = events.findLastIndex((event) => event.kind === 'result' && event.callId === callId)
  const result = events[position]
  const { analysis } = analyse(events.slice(0, position), options)
  // An earlier call that is still open may be about to raise the same error.
  if (!result || headOfQueue(analysis.thread)?.call.id !== callId) return []
  const before = currentFindings(analysis, options)
  analysis.add(result)
  return currentFindings(analysis, options).filter(
    (now) => !before.some((old) => reaches(old, now)) && !mayBeOlder(now, events),
  )
}

const reaches = (old: Finding, now: Finding): boolean =>
  old.id === now.id && (old.level === 'critical' || now.level === 'warning')

/** One that starts in the older half of a log's tail may have begun, and been told, before that tail. */
function mayBeOlder({ first, last }: Finding, events: readonly AgentEvent[]): boolean {
  const afterGap = events[events.findIndex(({ kind }) => kind === 'gap') + 1]
  if (!afterGap || afterGap === events[0]) return false
  return first.offset - afterGap.offset < last.offset - first.offset
}

export interface FinishedTurn extends TurnSummary {
  /** Its start lies before the events, so it was longer and did more than is counted. */
  isPartial: boolean
}

/** The turn before the prompt that ends these events. There is none if that prompt steers a turn under way. */
export function turnBeforePrompt(
  events: readonly AgentEvent[],
  options: FindingOptions,
): FinishedTurn | undefined {
  const { analysis, turns } = analyse(events, options)
  const [finished, opened] = turns.list().slice(-2)
  if (!finished || !opened || analysis.thread.turn?.lastStep) return undefined
  const isPartial = finished.number === 1 && !finished.prompt && analysis.thread.hasGap
  return { ...finished, isPartial }
}
