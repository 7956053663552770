/** What a hook can tell a working agent, from the latest events of its own log. */
import type { AgentEvent, EventRef } from '../events/events.ts'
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

/** Follows one agent for loops and errors. */
class LoopFindings {
  readonly #actor: AgentAnalysis
  #hasGap = false

  constructor(private readonly options: FindingOptions) {
    this.#actor = new AgentAnalysis(createReportState(options))
  }

  add(event: AgentEvent): void {
    this.#hasGap ||= event.kind === 'gap'
    // A hook quotes no call, and masking one's secrets would take a good part of its time.
    this.#actor.add(event.kind === 'call' ? { ...event, call: { ...event.call, subject: '' } } : event)
  }

  /** Copies, most pressing first. */
  current(): LiveFinding[] {
    const findings = this.#actor.current().filter(isLive)
    return findings.flatMap((finding) => this.#certain(finding)).sort((a, b) => rank(a) - rank(b))
  }

  /** The unread calls of the window may all have gone well. */
  #certain(finding: LiveFinding): LiveFinding[] {
    if (finding.rule !== 'error-rate' || !this.#hasGap) return [{ ...finding }]
    const { window, errorRate } = this.options
    const level = levelOf(finding.count / window, errorRate)
    return level ? [{ ...finding, level, evidence: { outOf: window } }] : []
  }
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
  const loopFindings = new LoopFindings(options)
  for (const event of events) loopFindings.add(event)
  const start = startOfNews(events)
  return loopFindings.current().filter(({ last }) => start && !isBefore(last, start))
}

/**
 * The findings that reached their level by this very call or its result. The log alone decides it, so each
 * falls to one call without any record of what was told.
 */
export function findingsRaisedBy(
  callId: string,
  events: readonly AgentEvent[],
  options: FindingOptions,
): LiveFinding[] {
  const loopFindings = new LoopFindings(options)
  const raised: LiveFinding[] = []
  const open = new Set<string>()
  for (const event of events) {
    // An earlier call that is still open may be about to raise the same error.
    const isOwnResult = event.kind === 'result' && event.callId === callId && [...open][0] === callId
    const before =
      isOwnResult || (event.kind === 'call' && event.call.id === callId) ? loopFindings.current() : undefined
    loopFindings.add(event)
    if (before)
      raised.push(...loopFindings.current().filter((now) => !before.some((old) => reaches(old, now))))
    if (event.kind === 'call') open.add(event.call.id).delete(event.call.parentId ?? '')
    else if (event.kind === 'result') open.delete(event.callId)
    else if (event.kind === 'turn-end' || event.kind === 'resumed') open.clear()
  }
  return raised.filter((finding) => !mayBeOlder(finding, events)).sort((a, b) => rank(a) - rank(b))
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
  const reportState = createReportState(options)
  const actor = new AgentAnalysis(reportState)
  for (const event of events) {
    reportState.turns.add(event)
    actor.add(event)
  }
  const [finished, opened] = reportState.turns.list().slice(-2)
  if (!finished || !opened || isBefore(opened.first, opened.last)) return undefined
  const isPartial = finished.number === 1 && !finished.prompt && events.some(({ kind }) => kind === 'gap')
  return { ...finished, isPartial }
}
