import type { EventBody, ToolCall } from '../../engine/events/events.ts'
import type { DecoderOptions, Row } from '../agent.ts'
import { asText, parseJson } from '../shared/fields.ts'
import { describeCall } from './calls.ts'
import {
  jobEndedBy,
  outcomeOf,
  readNestedResult,
  readResult,
  startedJob,
  startedSubagent,
  type ToolResult,
} from './results.ts'

interface OpenCall {
  call: ToolCall
  approvalId?: string
  wasRefused?: boolean
  lastSettledJob?: string
}

/** Joins calls, their approvals and their results, which the log relates only by id. */
export class ToolRows {
  /** Under the policy `never`, DSH logs a request and its refusal with no human between them. */
  asksUser = true
  readonly #open = new Map<string, OpenCall>()

  constructor(private readonly options: DecoderOptions) {}

  call(data: Row): EventBody[] {
    const raw = data.arguments
    const args = typeof raw === 'string' ? (parseJson(raw) ?? raw) : raw
    const id = asText(data.subCallId) ?? asText(data.callId) ?? ''
    const call = describeCall(id, asText(data.name) ?? '', args, this.options)
    call.parentId = asText(data.rootCallId)
    this.#open.set(id, { call })
    return [{ kind: 'call', call }]
  }

  asked(data: Row): EventBody[] {
    const id = asText(data.id) ?? ''
    const callId = asText(data.callId)
    const open = this.#open.get(callId ?? '')
    if (open) open.approvalId = id
    return this.asksUser ? [{ kind: 'approval-asked', id, callId, tool: asText(data.toolName) }] : []
  }

  decided(data: Row): EventBody[] {
    const id = asText(data.id) ?? ''
    const allowed = asText(data.outcome)?.startsWith('allowed') ?? false
    for (const open of this.#open.values()) if (open.approvalId === id) open.wasRefused = !allowed
    return [{ kind: 'approval-decided', id, allowed }]
  }

  result(data: Row): EventBody[] {
    return this.#settle(readResult(data))
  }

  nestedResult(data: Row): EventBody[] {
    return this.#settle(readNestedResult(data))
  }

  /** The row names no call. One that blocks on the sub-agent is known only where no other is open. */
  subagentListed(data: Row): EventBody[] {
    const started = {
      kind: 'subagent-start',
      id: asText(data.childId) ?? '',
      label: asText(data.label) ?? '',
    } as const
    if (data.mode !== 'one-shot') return [started]
    const [callId] = this.#open.keys()
    return this.#open.size === 1 ? [{ ...started, callId }] : []
  }

  jobSettled(data: Row): EventBody[] {
    const id = asText(data.jobId) ?? ''
    for (const open of this.#open.values()) open.lastSettledJob = id
    return [{ kind: 'job-end', id }]
  }

  forgetOpenCalls(): void {
    this.#open.clear()
  }

  #settle(result: ToolResult): EventBody[] {
    const { callId, text } = result
    const { call, wasRefused, lastSettledJob } = this.#open.get(callId) ?? {}
    this.#open.delete(callId)
    const ranCommand = call?.commands !== undefined
    const wasDeclined = wasRefused || (result.isError && (call?.role === 'plan' || call?.role === 'question'))
    const outcome = wasDeclined ? 'denied' : outcomeOf(result, ranCommand)
    const events: EventBody[] = [{ kind: 'result', callId, outcome, text }]

    const label = call?.subject ?? ''
    const job = ranCommand && startedJob(result)
    if (job && job !== lastSettledJob) events.push({ kind: 'job-start', id: job, label, wakes: true })
    const endedJob = call && jobEndedBy(call, result)
    if (endedJob) events.push({ kind: 'job-end', id: endedJob })
    const subagent = !ranCommand && call?.role !== 'read' && startedSubagent(result)
    if (subagent) events.push({ kind: 'subagent-start', id: subagent, label })
    return events
  }
}
