import type { EventBody, FailureKind, ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'
import { asNumber, asRow, asRows, asText } from '../shared/fields.ts'
import type { ToolContext } from '../shared/tool-table.ts'
import { describeCall, resultEvents } from './calls.ts'
import { scheduleOf } from './schedules.ts'

const KIND_OF_ERROR = new Map<unknown, FailureKind>([
  ['authentication', 'access'],
  ['authorization', 'access'],
  ['rate_limit', 'rate-limit'],
  ['quota', 'quota'],
  ['context_limit', 'context'],
])

/** `inputTokens` includes the cached ones. */
function usageOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Row): EventBody {
  const [cacheRead, cacheWrite] = [asNumber(cacheReadTokens) ?? 0, asNumber(cacheWriteTokens) ?? 0]
  const input = Math.max(0, (asNumber(inputTokens) ?? 0) - cacheRead - cacheWrite)
  return { kind: 'usage', tokens: { input, output: asNumber(outputTokens) ?? 0, cacheRead, cacheWrite } }
}

function approvalAsked({ requestId, permissionRequest, resolvedByHook }: Row): EventBody[] {
  const callId = asText(asRow(permissionRequest).toolCallId)
  return resolvedByHook === true ? [] : [{ kind: 'approval-asked', id: asText(requestId) ?? '', callId }]
}

function approvalDecided({ requestId, result }: Row): EventBody[] {
  const allowed = asText(asRow(result).kind)?.startsWith('approved') ?? false
  return [{ kind: 'approval-decided', id: asText(requestId) ?? '', allowed }]
}

function workEnded({ type, shellId, agentId }: Row): EventBody[] {
  if (typeof shellId === 'string') return [{ kind: 'job-end', id: shellId }]
  const hasEnded = type === 'agent_idle' || type === 'agent_completed'
  return hasEnded ? [{ kind: 'subagent-end', id: asText(agentId) ?? '' }] : []
}

/** The rows of one agent, main or sub. What Copilot calls a turn is only one model request, with its calls. */
export class AgentRows {
  readonly #context: ToolContext
  readonly #isSubagent: boolean
  readonly #calls = new RecentMap<string, ToolCall>(256)
  #isInTurn = false
  #request: { hasReply?: boolean; hasCalls?: boolean; hasUsage?: boolean } | undefined

  constructor(context: ToolContext, isSubagent: boolean) {
    this.#context = context
    this.#isSubagent = isSubagent
  }

  hasOpenCall(id: string): boolean {
    return this.#calls.has(id)
  }

  /** Undefined for a row that is not about an agent's work. */
  read(type: unknown, data: Row, at: number | undefined): EventBody[] | undefined {
    switch (type) {
      case 'user.message':
        return scheduleOf(data) ? this.#startTurn() : this.#userMessage(data)
      case 'assistant.turn_start':
        this.#request = {}
        return [...this.#startTurn(), { kind: 'request' }]
      case 'session.usage_record':
        return this.#usage(asRow(data.usage))
      case 'assistant.message':
        return this.#reply(data)
      case 'assistant.reasoning':
        return [{ kind: 'reasoning', text: asText(data.content) ?? '' }]
      case 'assistant.turn_end': {
        // With no reply, an `abort`, an error or another request follows.
        const { hasReply, hasCalls } = this.#request ?? {}
        this.#request = undefined
        return hasReply && !hasCalls ? this.#endTurn({ outcome: 'completed' }) : []
      }
      case 'session.task_complete':
        if (data.success === false) return []
        return [
          { kind: 'text', text: asText(data.summary) ?? '' },
          ...this.#endTurn({ outcome: 'completed' }),
        ]
      case 'abort':
        return this.#endTurn({ outcome: 'interrupted' })
      case 'session.error': {
        const kind = KIND_OF_ERROR.get(data.errorType) ?? failureKindOfStatus(asNumber(data.statusCode))
        return this.#endTurn({
          outcome: 'failed',
          failure: describeFailure(kind, asText(data.message) ?? '', at),
        })
      }
      default:
        return this.#toolRow(type, data)
    }
  }

  #toolRow(type: unknown, data: Row): EventBody[] | undefined {
    switch (type) {
      case 'tool.execution_start': {
        const call = describeCall(data, this.#context)
        this.#calls.set(call.id, call)
        this.#isInTurn = true
        return [{ kind: 'call', call }]
      }
      case 'tool.execution_complete': {
        // The user's own `!command`, and a call from before a resume, end with no call open.
        const call = this.#calls.take(asText(data.toolCallId) ?? '')
        return call || this.#isInTurn ? resultEvents(data, call) : []
      }
      case 'permission.requested':
        return approvalAsked(data)
      case 'permission.completed':
        return approvalDecided(data)
      case 'system.notification':
        return workEnded(asRow(data.kind))
      default:
        return undefined
    }
  }

  #userMessage({ content, source, isAutopilotContinuation }: Row): EventBody[] {
    const isTask = this.#isSubagent && !this.#isInTurn
    if (isAutopilotContinuation !== true && source && source !== 'user' && !isTask) return []
    this.#isInTurn = true
    return [
      isAutopilotContinuation === true
        ? { kind: 'continuation' }
        : { kind: 'prompt', text: asText(content) ?? '' },
    ]
  }

  #usage(usage: Row): EventBody[] {
    // A request for a title or a summary is no reply of the agent's.
    if (!this.#request) return []
    this.#request.hasUsage = true
    const facts = { model: asText(usage.model), contextWindow: asNumber(usage.maxPromptTokens) }
    return [{ kind: 'facts', facts }, usageOf(usage)]
  }

  #reply(data: Row): EventBody[] {
    const events: EventBody[] = []
    const [reasoning, text] = [asText(data.reasoningText), asText(data.content)]
    // Older releases have no usage rows, and count only the output.
    if (this.#request && !this.#request.hasUsage && 'outputTokens' in data) events.push(usageOf(data))
    if (reasoning) events.push({ kind: 'reasoning', text: reasoning })
    if (text) events.push({ kind: 'text', text })
    const hasCalls = this.#request?.hasCalls || asRows(data.toolRequests).length > 0
    if (this.#request) Object.assign(this.#request, { hasReply: true, hasCalls })
    return events
  }

  /** A schedule, or the end of background work, starts a turn with no prompt. */
  #startTurn(): EventBody[] {
    const events: EventBody[] = this.#isInTurn ? [] : [{ kind: 'turn-start' }]
    this.#isInTurn = true
    return events
  }

  #endTurn(end: Omit<Extract<EventBody, { kind: 'turn-end' }>, 'kind'>): EventBody[] {
    this.#isInTurn = false
    this.#request = undefined
    this.#calls.clear()
    return [{ kind: 'turn-end', ...end }]
  }
}
