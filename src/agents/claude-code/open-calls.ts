import type { CallRole, EventBody, ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { asRow, asText } from '../shared/fields.ts'
import type { ToolResult } from './results.ts'

export interface OpenCall {
  tool: string
  role: CallRole
  label: string
  /** What a sub-agent was asked to do. */
  task?: string
  /** The sub-agent that it waits on, once that is known. */
  subagentId?: string
}

/** Pairs calls with their results, which some releases write first. */
export class OpenCalls {
  readonly #calls = new RecentMap<string, OpenCall>(128)
  readonly #earlyResults = new RecentMap<string, ToolResult>(16)

  constructor(
    private readonly send: (event: EventBody) => void,
    private readonly onResult: (call: OpenCall, result: ToolResult) => void,
  ) {}

  open(call: ToolCall): void {
    const { id, tool, role, subject, args } = call
    const task = role === 'delegate' ? asText(asRow(args).prompt) : undefined
    this.#calls.set(id, { tool, role, label: subject, task })
    this.send({ kind: 'call', call })
    const early = this.#earlyResults.take(id)
    if (early) this.close(id, early)
  }

  close(callId: string, result: ToolResult): void {
    const call = this.#calls.take(callId)
    if (call) {
      this.send({ kind: 'result', callId, outcome: result.outcome, text: result.text })
      this.onResult(call, result)
    } else {
      this.#earlyResults.set(callId, result)
    }
  }

  get(callId: string): OpenCall | undefined {
    return this.#calls.get(callId)
  }

  /** The id of the call that gave this task, among those whose sub-agent has not shown itself yet. */
  findDelegation(task: string | undefined): string | undefined {
    const unclaimed = [...this.#calls].filter(([, call]) => call.role === 'delegate' && !call.subagentId)
    return (unclaimed.find(([, call]) => call.task === task) ?? unclaimed[0])?.[0]
  }

  clear(): void {
    this.#calls.clear()
    this.#earlyResults.clear()
  }
}
