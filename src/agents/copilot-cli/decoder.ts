import type { EventBody, SessionFacts } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { type Decoder, type DecoderOptions, type Emit, type Row, UnknownFormatError } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import type { Send } from '../shared/open-calls.ts'
import { AgentRows } from './agent-rows.ts'
import { Schedules } from './schedules.ts'

/** There are over 70 types, in families. A new kind of `assistant`, `tool` or `user` row could hide work. */
const BOOKKEEPING =
  /^(?:(?:session|model|hook|skill|permission|subagent|external_tool|mcp|tool_search|human_response)\.|assistant\.fusion_|system\.message$|tool\.user_requested$)/

/** The first release that is known to log its approvals. */
const LOGS_APPROVALS_FROM = '1.0.77'
const SUBAGENTS_KEPT = 100

const facts = (known: SessionFacts): EventBody => ({ kind: 'facts', facts: known })

const placeOf = ({ cwd, branch }: Row): SessionFacts => ({ cwd: asText(cwd), branch: asText(branch) })

function headerFacts(data: Row): SessionFacts {
  if (data.version !== 1) throw new UnknownFormatError(`v${JSON.stringify(data.version)}`)
  const version = asText(data.copilotVersion) ?? ''
  const logsApprovals = version.localeCompare(LOGS_APPROVALS_FROM, 'en', { numeric: true }) >= 0
  return {
    id: asText(data.sessionId),
    ...placeOf(asRow(data.context)),
    model: asText(data.selectedModel),
    version,
    approvals: logsApprovals ? 'logged' : 'unlogged',
  }
}

function sessionEvents(type: unknown, data: Row): EventBody[] | undefined {
  switch (type) {
    case 'session.start':
      return [facts(headerFacts(data))]
    case 'session.resume':
      return [{ kind: 'resumed' }, facts({ ...placeOf(asRow(data.context)), exited: false })]
    case 'session.shutdown':
      return [facts({ exited: true })]
    case 'session.context_changed':
      return [facts(placeOf(data))]
    case 'session.model_change':
      return [facts({ model: asText(data.newModel) })]
    case 'session.compaction_start':
      return [{ kind: 'compaction', phase: 'start' }]
    case 'session.compaction_complete':
      return [{ kind: 'compaction', phase: 'end' }]
    default:
      return BOOKKEEPING.test(asText(type) ?? '') ? [] : undefined
  }
}

/** Sub-agents write into their session's log, so each row goes to the agent that it is from. */
export class EventsDecoder implements Decoder {
  readonly #options: DecoderOptions
  readonly #subagents = new RecentMap<string, AgentRows>(SUBAGENTS_KEPT)
  readonly #schedules = new Schedules((event) => this.#send(event))
  #send: Send = () => {}
  #main: AgentRows
  /** A fork has a header of its own, and then a copy of its parent's rows with their old times. */
  #copiesEndAt = 0

  constructor(options: DecoderOptions) {
    this.#options = options
    this.#main = new AgentRows(options, false)
  }

  decode(row: Row, emit: Emit): boolean {
    const { type } = row
    const data = asRow(row.data)
    const at = Date.parse(asText(row.timestamp) ?? '') || undefined
    if (at && at < this.#copiesEndAt) return true
    this.#copiesEndAt = type === 'session.start' ? (at ?? 0) : 0
    if (type === 'subagent.started' || type === 'subagent.completed' || type === 'subagent.failed') {
      this.#subagentRow(row, data, (event, agentId) => emit(at, event, agentId))
      return true
    }
    if (type === 'session.resume') this.skipAhead()
    // Older releases know a sub-agent only by the call that started it.
    const agentId = asText(row.agentId ?? data.parentToolCallId)
    const events = this.#rowsOf(agentId).read(type, data, at) ?? sessionEvents(type, data)
    // A session may have been begun by an older release than the one that resumed it.
    if (type === 'permission.requested') emit(at, facts({ approvals: 'logged' }))
    this.#send = (event) => emit(at, event)
    for (const event of events ?? []) {
      if (agentId === undefined) this.#schedules.follow(event, data, at ?? 0)
      emit(at, event, agentId)
    }
    if (agentId === undefined) this.#schedules.readRow(type, data, at ?? 0)
    return events !== undefined
  }

  skipAhead(): void {
    this.#main = new AgentRows(this.#options, false)
    this.#subagents.clear()
  }

  #rowsOf(agentId: string | undefined): AgentRows {
    if (agentId === undefined) return this.#main
    const rows = this.#subagents.get(agentId) ?? new AgentRows(this.#options, true)
    this.#subagents.set(agentId, rows)
    return rows
  }

  #subagentWithCall(callId: unknown): string | undefined {
    if (typeof callId !== 'string') return undefined
    return [...this.#subagents].find(([, rows]) => rows.hasOpenCall(callId))?.[0]
  }

  /** These rows bear the sub-agent's id, but are news for the agent that started it. */
  #subagentRow(row: Row, data: Row, emit: (event: EventBody, agentId?: string) => void): void {
    const callId = asText(data.toolCallId)
    const id = asText(row.agentId) ?? callId ?? ''
    if (row.type === 'subagent.started') {
      const label = asText(data.agentDescription ?? data.agentDisplayName) ?? ''
      const waitingCall = data.executionMode === 'background' ? undefined : callId
      emit({ kind: 'subagent-start', id, label, callId: waitingCall }, this.#subagentWithCall(callId))
      emit(facts({ title: label, model: asText(data.model) }), id)
    } else {
      emit({ kind: 'turn-end', outcome: row.type === 'subagent.failed' ? 'failed' : 'completed' }, id)
      emit({ kind: 'subagent-end', id }, this.#subagentWithCall(callId))
    }
  }
}
