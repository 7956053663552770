import { findDestructive, type PowerShellParser } from '../destructive/index.ts'
import { type AgentEvent, isActivity, refOf, type SessionFacts } from '../events/events.ts'
import { AgentAnalysis } from './agent-analysis.ts'
import { awaySummary } from './away.ts'
import { healthOf } from './health.ts'
import { quote } from './quotes.ts'
import { createReportState, type ReportState } from './report-state.ts'
import { Subagents } from './subagents.ts'
import type { AwaySummary, FindingOptions, Health, RaisedAlarm, SessionReport } from './types.ts'

const TITLE_LENGTH = 80

/**
 * Folds one session's events into its counts, findings, turns and spine, in bounded memory.
 * Each agent's events must come in their own order, and the session's own before its sub-agents'.
 * What it returns is a copy, which later events leave alone.
 */
export class SessionAnalysis {
  readonly #reportState: ReportState
  readonly #own: AgentAnalysis
  readonly #subagents: Subagents
  readonly #facts: SessionFacts = {}
  #firstPrompt = ''
  #startedAt = 0
  #lastEventAt = 0

  constructor(options: FindingOptions) {
    this.#reportState = createReportState(options, findDestructive)
    this.#own = new AgentAnalysis(this.#reportState)
    this.#subagents = new Subagents(this.#reportState)
  }

  /** `powershell` is needed from the first call on whose command `mayNeedPowerShell`. */
  add(event: AgentEvent, powershell?: PowerShellParser): void {
    if (isActivity(event)) {
      this.#startedAt ||= event.at
      this.#lastEventAt = Math.max(this.#lastEventAt, event.at)
    }
    this.#reportState.tally.add(event)
    if (event.kind === 'subagent-start') this.#subagents.started(event)
    if (event.kind === 'subagent-end') this.#subagents.ended(event.id)
    if (event.subagentId === undefined) this.#addOwn(event)
    this.#actor(event.subagentId).add(event, powershell)
  }

  #actor(subagentId: string | undefined): AgentAnalysis {
    return subagentId === undefined ? this.#own : this.#subagents.actor(subagentId, this.#facts.cwd)
  }

  #addOwn(event: AgentEvent): void {
    this.#reportState.turns.add(event)
    if (event.kind === 'prompt') this.#firstPrompt ||= quote(event.text, TITLE_LENGTH)
    if (event.kind === 'compaction' && event.phase === 'end') {
      this.#reportState.spine.add({ kind: 'compaction', ref: refOf(event) })
    }
    if (event.kind !== 'facts') return
    for (const name of ['id', 'cwd', 'title', 'model'] as const) {
      this.#facts[name] = event.facts[name] ?? this.#facts[name]
    }
  }

  report(): Omit<SessionReport, 'agent' | 'agentName' | 'files' | 'problems'> {
    const { tally, turns, findings, spine } = this.#reportState
    const { id = '', cwd = '', title, model } = this.#facts
    return structuredClone({
      id,
      cwd,
      title: title ? quote(title, TITLE_LENGTH) : this.#firstPrompt,
      model: model && quote(model),
      startedAt: this.#startedAt,
      lastEventAt: this.#lastEventAt,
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

  health(): Health {
    return structuredClone(healthOf(this.#own, this.#reportState))
  }
}
