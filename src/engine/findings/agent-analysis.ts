import type { PowerShellParser } from '../destructive/index.ts'
import { type AgentEvent, type EventRef, refOf } from '../events/events.ts'
import { fold } from '../state/fold.ts'
import { openCall } from '../state/fold-calls.ts'
import {
  createThread,
  type FinishedCall,
  isFinished,
  isWaiting,
  type OpenCall,
  type Thread,
} from '../state/thread.ts'
import { ContextUse } from './context-use.ts'
import { Decisions } from './decisions.ts'
import { ErrorWindow } from './errors.ts'
import { Reporter } from './findings.ts'
import { quote } from './quotes.ts'
import { Repeats } from './repeats.ts'
import type { ReportState } from './report-state.ts'
import { totalOf } from './tally.ts'
import type { Finding, TurnSummary } from './types.ts'
import { resolveFrom } from './workspace.ts'

export interface Subagent {
  id: string
  label: string
}

/** Folds the events of one agent, the session's own or a sub-agent, and hands what happened to the rules. */
export class AgentAnalysis {
  readonly thread: Thread
  readonly repeats: Repeats
  readonly errors: ErrorWindow
  readonly latency = { totalMs: 0, calls: 0 }
  readonly #reporter: Reporter
  readonly #decisions: Decisions
  readonly #contextUse: ContextUse
  readonly #report: ReportState
  readonly #subagent?: Subagent

  constructor(report: ReportState, subagent?: Subagent, cwd?: string) {
    this.#report = report
    this.#subagent = subagent
    this.thread = createThread({ id: subagent?.id, cwd })
    this.#reporter = new Reporter(report.findings, subagent)
    this.#decisions = new Decisions(this.thread, report.spine)
    this.#contextUse = new ContextUse(report.options.contextUsed, this.#reporter)
    this.repeats = new Repeats(this.thread, report.options, this.#reporter)
    this.errors = new ErrorWindow(report.options, this.#reporter)
  }

  /** The findings that still hold. */
  current(): Finding[] {
    return [this.repeats, this.errors, this.#contextUse].flatMap((rule) => rule.current())
  }

  add(event: AgentEvent, powershell?: PowerShellParser): void {
    const { thread } = this
    const report = this.#report
    // A script whose nested calls are logged is counted as those calls.
    const script = event.kind === 'call' && openCall(thread, event.call.parentId)
    if (script && !script.hasNested) this.#count(script, -1)
    const tracked = fold(thread, event)
    if (!this.#subagent) report.turns.add(event, thread.turn)
    report.toVerify.followUrls(event, tracked?.call, thread.last?.at ?? event.at, this.#reporter)
    this.#decisions.add(event, tracked)

    if (event.kind === 'facts') {
      if (event.facts.cwd) report.workspace.add(event.facts.cwd)
      if (this.#subagent) this.#subagent.label ||= event.facts.title ?? ''
    } else if (event.kind === 'usage') {
      const turn = this.#turnAt(event.at)
      if (turn) turn.tokens += totalOf(event.tokens)
      if (!event.continues) this.#contextUse.add(event.tokens, thread.facts.contextWindow, refOf(event))
    } else if (event.kind === 'compaction' && event.phase === 'end') this.#contextUse.compacted()

    if (!tracked) return
    if (event.kind === 'call') this.#count(tracked, 1)
    // Once a call is allowed it runs, whether or not a result follows.
    else if (event.kind === 'approval-decided' && event.allowed) this.#ran(tracked, refOf(event), powershell)
    else if (isFinished(tracked) && !tracked.hasNested) this.#finished(tracked, powershell)
  }

  #turnAt(at: number): TurnSummary | undefined {
    return this.#subagent ? this.#report.turns.at(at) : this.#report.turns.latest
  }

  #count({ call, started }: OpenCall, calls: number, failures = 0): void {
    const ofTool = this.#report.tally.of(call.tool)
    ofTool.calls += calls
    ofTool.failures += failures
    const turn = this.#turnAt(started.at)
    if (!turn) return
    turn.toolCalls += calls
    turn.failures += failures
  }

  #finished(finished: FinishedCall, powershell?: PowerShellParser): void {
    const { call, result, approval = 'pending', runningSince } = finished
    if (result.outcome !== 'denied' && approval === 'pending') this.#ran(finished, refOf(result), powershell)
    if (result.outcome !== 'denied' && !isWaiting(call)) {
      this.latency.totalMs += Math.max(0, result.at - runningSince)
      this.latency.calls++
    }
    if (result.outcome === 'ok') this.#wrote(finished)
    if (result.outcome === 'failed') this.#count(finished, 0, 1)
    if (call.role !== 'poll') this.errors.add(finished)
    if (call.role !== 'todo') this.repeats.add(finished)
  }

  #ran({ call, started }: OpenCall, last: EventRef, powershell?: PowerShellParser): void {
    const part = this.#report.checkCall?.(call, { workspace: this.thread.facts.cwd, powershell }).part
    if (part) this.#report.toVerify.note('destructive-ran', part, started, last, this.#reporter)
  }

  #wrote({ call, started, result }: FinishedCall): void {
    const { changedFiles, workspace, toVerify } = this.#report
    for (const written of call.writes ?? []) {
      const path = resolveFrom(this.thread.facts.cwd, written)
      changedFiles.add(path, result.at, this.#turnAt(started.at))
      const area = workspace.outsideArea(path)
      if (!area) continue
      const { evidence } = toVerify.note(
        'outside-workspace',
        path,
        started,
        refOf(result),
        this.#reporter,
        area,
      )
      if (evidence.subject !== quote(path)) evidence.subject = quote(resolveFrom(area, '…'))
    }
  }
}
