import type { DecoderOptions, Row } from '../agent.ts'
import { asText, parseJson } from '../shared/fields.ts'
import { OpenCalls, type Send } from '../shared/open-calls.ts'
import { describeCall } from './calls.ts'
import { jobEndedBy, outcomeOf, startedJob, startedSubagent, type ToolResult } from './results.ts'

/** Joins calls, their approvals and their results, which the log relates only by id. */
export class ToolRows {
  /** Under the policy `never`, DSH logs a request and its refusal with no human between them. */
  #asksUser = true
  readonly open: OpenCalls<{ approvalId?: string; wasRefused?: boolean; lastSettledJob?: string }>

  constructor(
    private readonly send: Send,
    private readonly options: DecoderOptions,
  ) {
    this.open = new OpenCalls(send)
  }

  call(data: Row): void {
    const raw = data.arguments
    const args = typeof raw === 'string' ? (parseJson(raw) ?? raw) : raw
    const id = asText(data.subCallId) ?? asText(data.callId) ?? ''
    const call = describeCall(id, asText(data.name) ?? '', args, this.options)
    call.parentId = asText(data.rootCallId)
    this.open.open(call, {})
  }

  setPolicy({ policy }: Row): void {
    this.#asksUser = policy !== 'never'
  }

  asked(data: Row): void {
    const id = asText(data.id) ?? ''
    const callId = asText(data.callId)
    const open = this.open.get(callId ?? '')
    if (open) open.approvalId = id
    if (this.#asksUser) this.send({ kind: 'approval-asked', id, callId, tool: asText(data.toolName) })
  }

  decided(data: Row): void {
    const id = asText(data.id) ?? ''
    const allowed = asText(data.outcome)?.startsWith('allowed') ?? false
    for (const open of this.open.values()) if (open.approvalId === id) open.wasRefused = !allowed
    this.send({ kind: 'approval-decided', id, allowed })
  }

  /** The row names no call. One that blocks on the sub-agent is known only where no other is open. */
  subagentListed({ childId, label, mode }: Row): void {
    const started = { kind: 'subagent-start', id: asText(childId) ?? '', label: asText(label) ?? '' } as const
    const [callId] = this.open.keys()
    if (mode !== 'one-shot') this.send(started)
    else if (this.open.size === 1) this.send({ ...started, callId })
  }

  jobSettled(data: Row): void {
    const id = asText(data.jobId) ?? ''
    for (const open of this.open.values()) open.lastSettledJob = id
    this.send({ kind: 'job-end', id })
  }

  settle(result: ToolResult): void {
    const { call, wasRefused, lastSettledJob } = this.open.get(result.callId) ?? {}
    const ranCommand = call?.commands !== undefined
    const wasDeclined = wasRefused || (result.isError && (call?.role === 'plan' || call?.role === 'question'))
    this.open.close(result.callId, wasDeclined ? 'denied' : outcomeOf(result, ranCommand), result.text)

    const label = call?.subject ?? ''
    const job = ranCommand && startedJob(result)
    if (job && job !== lastSettledJob) this.send({ kind: 'job-start', id: job, label, wakes: true })
    const endedJob = call && jobEndedBy(call, result)
    if (endedJob) this.send({ kind: 'job-end', id: endedJob })
    const subagent = !ranCommand && call?.role !== 'read' && startedSubagent(result)
    if (subagent) this.send({ kind: 'subagent-start', id: subagent, label })
  }
}
