import type { PowerShellParser } from '../destructive/index.ts'
import { type AgentEvent, refOf, type SessionFacts, type ToolCall } from '../events/events.ts'
import { type CallContext, Calls } from './calls.ts'
import { ContextUse } from './context-use.ts'
import { Decisions } from './decisions.ts'
import { Reporter } from './findings.ts'
import type { ReportState } from './report-state.ts'
import { totalOf } from './tally.ts'
import type { Finding, TurnSummary } from './types.ts'

export interface Subagent {
  id: string
  label: string
}

/** A URL that the model merely writes into a file is no more real for it. */
const urlSourceOf = ({ role, subject, args }: ToolCall): string =>
  role === 'write' ? '' : role === 'web' || role === 'other' ? (JSON.stringify(args) ?? '') : subject

/** One agent at work: the session's own, or a sub-agent. Runs and windows never mix two of them. */
export class AgentAnalysis {
  readonly calls: Calls
  readonly #reporter: Reporter
  readonly #decisions: Decisions
  readonly #contextUse: ContextUse
  readonly #context: CallContext
  /** The latest time so far: a log's own clock can step back. */
  #clock = 0

  constructor(
    private readonly reportState: ReportState,
    private readonly subagent?: Subagent,
    cwd?: string,
  ) {
    this.#context = { cwd, asksUser: true }
    this.#reporter = new Reporter(reportState.findings, subagent)
    this.#decisions = new Decisions(reportState.spine)
    this.#contextUse = new ContextUse(reportState.options.contextUsed, this.#reporter)
    this.calls = new Calls(reportState, this.#reporter, this.#decisions, this.#context)
  }

  /** The findings that still hold. */
  current(): Finding[] {
    return [this.calls.repeats, this.calls.errors, this.#contextUse].flatMap((rule) => rule.current())
  }

  add(event: AgentEvent, powershell?: PowerShellParser): void {
    this.#clock = Math.max(this.#clock, event.at)
    this.#followUrls(event)
    switch (event.kind) {
      case 'facts':
        this.#learn(event.facts)
        break
      case 'usage': {
        const turn = this.#turnAt(event.at)
        if (turn) turn.tokens += totalOf(event.tokens)
        if (!event.continues && totalOf(event.tokens) > 0) this.#contextUse.add(event.tokens, refOf(event))
        break
      }
      case 'compaction':
        if (event.phase === 'end') this.#contextUse.compacted()
        break
      case 'call':
        this.calls.called(event, this.#turnAt(event.at))
        break
      case 'result':
        this.calls.returned(event, powershell)
        break
      case 'approval-asked':
        this.calls.asked(event)
        break
      case 'approval-decided':
        this.calls.decided(event, powershell)
        break
      case 'turn-end':
      case 'resumed':
        this.#decisions.turnOver()
        this.calls.repeats.break()
        break
      case 'prompt':
      case 'gap':
      case 'lost':
        this.calls.repeats.break()
    }
  }

  #turnAt(at: number): TurnSummary | undefined {
    return this.subagent ? this.reportState.turns.at(at) : this.reportState.turns.latest
  }

  #learn({ cwd, contextWindow, approvals, title }: SessionFacts): void {
    if (cwd) {
      this.#context.cwd = cwd
      this.reportState.workspace.add(cwd)
    }
    if (contextWindow) this.#contextUse.window = contextWindow
    if (approvals) this.#context.asksUser = approvals !== 'never'
    if (title && this.subagent) this.subagent.label ||= title
  }

  #followUrls(event: AgentEvent): void {
    const { toVerify } = this.reportState
    const shown = (text: string) => toVerify.shown(text, this.#clock, this.#reporter)
    if (event.kind === 'prompt' || event.kind === 'result') shown(event.text)
    else if (event.kind === 'call') shown(urlSourceOf(event.call))
    else if (event.kind === 'text') toVerify.replied(event.text, refOf(event), this.#clock, this.#reporter)
    // A search that the provider runs is logged without what it found.
    const isHiddenSearch =
      event.kind === 'result' &&
      event.outcome === 'ok' &&
      !event.text &&
      this.calls.roleOf(event.callId) === 'web'
    if (isHiddenSearch || event.kind === 'gap' || event.kind === 'lost')
      toVerify.shownUnlogged(this.#clock, this.#reporter)
  }
}
