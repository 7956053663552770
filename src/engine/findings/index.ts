import { checkCall, type PowerShellParser } from '../destructive/index.ts'
import { type AgentEvent, type EventOf, refOf } from '../events/events.ts'
import { lastEventAt, type Session } from '../state/thread.ts'
import { titleOf } from '../view/title.ts'
import { AgentAnalysis } from './agent-analysis.ts'
import { awaySummary } from './away.ts'
import { healthOf } from './health.ts'
import { quote, quoteWhole } from './quotes.ts'
import { createReportState, type ReportState } from './report-state.ts'
import { Subagents } from './subagents.ts'
import type {
  AwaySummary,
  FindingOptions,
  Health,
  LastExchange,
  RaisedAlarm,
  SessionReport,
} from './types.ts'

/**
 * Folds one session's events into its counts, findings, turns and spine, in bounded memory.
 * Each agent's events must come in their own order, and the session's own before its sub-agents'.
 * What it returns is a copy, which later events leave alone.
 */
export class SessionAnalysis {
  readonly #reportState: ReportState
  readonly #own: AgentAnalysis
  readonly #subagents: Subagents
  #lastReply?: EventOf<'text'>

  constructor(options: FindingOptions) {
    this.#reportState = createReportState(options, checkCall)
    this.#own = new AgentAnalysis(this.#reportState)
    this.#subagents = new Subagents(this.#reportState)
  }

  /** `powershell` is needed from the first call on whose command `mayNeedPowerShell`. */
  add(event: AgentEvent, powershell?: PowerShellParser): void {
    this.#reportState.tally.add(event)
    if (event.kind === 'subagent-start') this.#subagents.started(event)
    if (event.kind === 'subagent-end') this.#subagents.ended(event.id)
    const { subagentId } = event
    if (subagentId === undefined && event.kind === 'compaction' && event.phase === 'end') {
      this.#reportState.spine.add({ kind: 'compaction', ref: refOf(event) })
    }
    if (subagentId === undefined && event.kind === 'prompt') this.#lastReply = undefined
    if (subagentId === undefined && event.kind === 'text' && event.text.trim()) this.#lastReply = event
    const analysis =
      subagentId === undefined
        ? this.#own
        : this.#subagents.analysisOf(subagentId, this.#own.thread.facts.cwd)
    analysis.add(event, powershell)
  }

  get #session(): Session {
    return { main: this.#own.thread, subagents: this.#subagents.threads }
  }

  report(): Omit<SessionReport, 'agent' | 'agentName' | 'files' | 'problems'> {
    const { tally, turns, findings, spine } = this.#reportState
    const main = this.#own.thread
    const { id = '', cwd = '', branch, model } = main.facts
    return structuredClone({
      id,
      cwd,
      branch,
      title: titleOf(main),
      model: model && quote(model),
      startedAt: main.startedAt ?? 0,
      lastEventAt: lastEventAt(this.#session),
      counts: {
        turns: turns.latest?.number ?? 0,
        subagents: this.#subagents.count,
        findings: findings.total,
        ...tally.counts(),
      },
      findings: findings.list(),
      turns: turns.list(),
      spine: spine.list(),
    })
  }

  away(since: number, alarms: readonly RaisedAlarm[]): AwaySummary | undefined {
    return structuredClone(awaySummary(this.#reportState, since, alarms))
  }

  lastExchange(): LastExchange {
    const last = this.#lastReply
    const reply = last && { at: last.at, blocks: quoteWhole(last.text) }
    return { promptedAt: this.#own.thread.promptedAt, reply }
  }

  health(now: number): Health {
    return structuredClone(healthOf(this.#own, this.#session, this.#reportState, now))
  }
}
