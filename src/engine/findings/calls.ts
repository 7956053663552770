import { RecentMap } from '../../util/recent-map.ts'
import type { PowerShellParser } from '../destructive/index.ts'
import { type EventOf, type EventRef, refOf, type ToolCall } from '../events/events.ts'
import type { Decisions } from './decisions.ts'
import { ErrorWindow } from './errors.ts'
import type { Reporter } from './findings.ts'
import { quote } from './quotes.ts'
import { Repeats } from './repeats.ts'
import type { ReportState } from './report-state.ts'
import type { TurnSummary } from './types.ts'
import { resolveFrom } from './workspace.ts'

const MAX_OPEN = 200

/** Such a call waits on other work or on the user, so neither its repeats nor its time say anything of the agent. */
const WAITING_ROLES: ReadonlySet<ToolCall['role']> = new Set([
  'poll',
  'delegate',
  'question',
  'plan',
  'permission',
])

interface OpenCall {
  call: ToolCall
  ref: EventRef
  turn: TurnSummary | undefined
  /** After its approval, if it needed one. */
  startedAt: number
  /** A script whose nested calls are logged. They are counted in its place. */
  isScript?: boolean
  approval?: { id: string; allowed?: boolean }
}

export interface CallContext {
  cwd?: string
  /** Whether an approval in the log was put to a person. */
  asksUser: boolean
}

/** Pairs one agent's calls with their approvals and results, and hands each to the rules. */
export class Calls {
  readonly repeats: Repeats
  readonly errors: ErrorWindow
  readonly latency = { totalMs: 0, calls: 0 }
  readonly #open = new RecentMap<string, OpenCall>(MAX_OPEN)

  constructor(
    private readonly reportState: ReportState,
    private readonly reporter: Reporter,
    private readonly decisions: Decisions,
    private readonly context: CallContext,
  ) {
    this.repeats = new Repeats(reportState.options, reporter)
    this.errors = new ErrorWindow(reportState.options, reporter)
  }

  /** Of a call that has no result yet. */
  roleOf(callId: string): ToolCall['role'] | undefined {
    return this.#open.get(callId)?.call.role
  }

  called(event: EventOf<'call'>, turn: TurnSummary | undefined): void {
    const { call } = event
    const open = { call, ref: refOf(event), turn, startedAt: event.at }
    const script = this.#open.get(call.parentId ?? '')
    if (script && !script.isScript) {
      script.isScript = true
      this.#count(script, -1)
    }
    // Set again, so that a long script outlasts its nested calls in the map.
    if (script) this.#open.set(script.call.id, script)
    this.#open.set(call.id, open)
    this.#count(open, 1)
    this.decisions.called(call, open.ref)
    // Runs are of what the model sent: a script that loops over files is not going in circles.
    if (WAITING_ROLES.has(call.role)) this.repeats.break()
    else if (call.role !== 'todo' && !script) this.repeats.add(call, open.ref)
  }

  asked(event: EventOf<'approval-asked'>): void {
    const open = this.#open.get(event.callId ?? '')
    if (open) open.approval = { id: event.id }
    if (this.context.asksUser) this.decisions.asked(event, open?.call)
  }

  decided(event: EventOf<'approval-decided'>, powershell?: PowerShellParser): void {
    this.decisions.decided(event)
    const open = [...this.#open.values()].find(({ approval }) => approval?.id === event.id)
    if (!open) return
    // Once allowed it runs, whether or not a result follows.
    if (event.allowed && open.approval?.allowed !== true) this.#ran(open, refOf(event), powershell)
    open.approval = { id: event.id, allowed: event.allowed }
    open.startedAt = event.at
  }

  returned(result: EventOf<'result'>, powershell?: PowerShellParser): void {
    const open = this.#open.get(result.callId)
    this.#open.delete(result.callId)
    this.repeats.returned(result)
    if (!open || open.isScript) return
    const { call, approval } = open
    const ref = refOf(result)
    this.decisions.returned(call, result)
    if (result.outcome === 'denied') {
      if (!approval) this.decisions.declined(call, ref)
    } else {
      if (approval?.allowed === undefined) this.#ran(open, ref, powershell)
      this.#time(open, result.at)
    }
    if (result.outcome === 'ok') this.#wrote(open, ref)
    if (result.outcome === 'failed') this.#countFailure(open)
    if (call.role !== 'poll')
      this.errors.add(call, ref, result.outcome === 'failed' ? result.text : undefined)
  }

  #count({ call, turn }: OpenCall, by: number): void {
    this.reportState.tally.of(call.tool).calls += by
    if (turn) turn.toolCalls += by
  }

  #countFailure({ call, turn }: OpenCall): void {
    this.reportState.tally.of(call.tool).failures++
    if (turn) turn.failures++
  }

  #time({ call, startedAt }: OpenCall, endedAt: number): void {
    if (WAITING_ROLES.has(call.role)) return
    this.latency.totalMs += Math.max(0, endedAt - startedAt)
    this.latency.calls++
  }

  #ran({ call, ref }: OpenCall, last: EventRef, powershell?: PowerShellParser): void {
    for (const command of call.commands ?? []) {
      const found = this.reportState.checkCommand?.(command, { workspace: this.context.cwd, powershell })
      if (found) this.reportState.toVerify.note('destructive-ran', found.part, ref, last, this.reporter)
    }
  }

  #wrote({ call, ref, turn }: OpenCall, last: EventRef): void {
    const { changedFiles, workspace, toVerify } = this.reportState
    for (const written of call.writes ?? []) {
      const path = resolveFrom(this.context.cwd, written)
      changedFiles.add(path, last.at, turn)
      const area = workspace.outsideArea(path)
      if (!area) continue
      const { evidence } = toVerify.note('outside-workspace', path, ref, last, this.reporter, area)
      if (evidence.subject !== quote(path)) evidence.subject = quote(resolveFrom(area, '…'))
    }
  }
}
