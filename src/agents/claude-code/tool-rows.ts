import type { ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { asRow } from '../shared/fields.ts'
import { OpenCalls, type Send } from '../shared/open-calls.ts'
import type { ToolResult } from './results.ts'

export interface OpenCall {
  call: ToolCall
  isRunning?: boolean
  /** The sub-agent that it waits on, once that is known. */
  subagentId?: string
}

/** Joins the rows about one call: its start, the reply that holds it, and its result. They come in any order. */
export class ToolRows {
  readonly open: OpenCalls<Omit<OpenCall, 'call'>>
  readonly #earlyResults = new RecentMap<string, ToolResult>(16)
  /** Calls that began to run while their reply was still held back from the log. */
  readonly #earlyStarts = new RecentMap<string, true>(64)

  constructor(
    private readonly send: Send,
    private readonly onResult: (open: OpenCall, result: ToolResult) => void,
  ) {
    this.open = new OpenCalls(send)
  }

  called(call: ToolCall): void {
    if (this.#earlyStarts.take(call.id)) return
    this.open.open(call, {})
    const early = this.#earlyResults.take(call.id)
    if (early) this.returned(call.id, early)
  }

  started(call: ToolCall): void {
    if (!this.open.has(call.id)) {
      this.called(call)
      this.#earlyStarts.set(call.id, true)
    }
    this.running(call.id)
  }

  running(callId: string): void {
    const open = this.open.get(callId)
    if (!open || open.isRunning) return
    open.isRunning = true
    this.send({ kind: 'call-running', callId })
  }

  returned(callId: string, result: ToolResult): void {
    const open = this.open.get(callId)
    if (open) {
      this.open.close(callId, result.outcome, result.text, result.unchecked)
      this.onResult(open, result)
    } else {
      this.#earlyResults.set(callId, result)
    }
  }

  /** The id of the call that gave this task, among those whose sub-agent has not shown itself yet. */
  findDelegation(task: string | undefined): string | undefined {
    const unclaimed = [...this.open.values()].filter(
      (open) => open.call.role === 'delegate' && !open.subagentId,
    )
    return (unclaimed.find(({ call }) => asRow(call.args).prompt === task) ?? unclaimed[0])?.call.id
  }

  clear(): void {
    this.open.clear()
    this.#earlyResults.clear()
  }
}
