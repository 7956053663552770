import type { EventBody, SessionFacts } from '../../engine/events/events.ts'
import { type Decoder, type DecoderOptions, type Emit, type Row, UnknownFormatError } from '../agent.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'
import type { Send } from '../shared/open-calls.ts'
import { NEWEST_FORMAT } from './layout.ts'
import { readAssistantMessage, readUserMessage } from './messages.ts'
import { readNestedResult, readResult } from './results.ts'
import { Schedules } from './schedules.ts'
import { ToolRows } from './tool-rows.ts'
import { readFailure, readTurnEnd } from './turn-end.ts'

const KNOWN_FORMATS: ReadonlySet<unknown> = new Set(Array(NEWEST_FORMAT + 1).keys())

const BOOKKEEPING: ReadonlySet<unknown> = new Set([
  'agent-preset/selected',
  'agent/inbox/spliced',
  'assistant/attempt',
  'command/done',
  'command/run',
  'compaction/prune',
  'compaction/summary',
  'deliverables/presented',
  'developer/message',
  'goal/change',
  'hook/invoked',
  'hook/result',
  'job/registered',
  'llm/retry-started',
  'model/selection',
  'permission/preset',
  'plan/mode',
  'sandbox/mode',
  'session-log-deepseek/delivery-accepted',
  'session/title-llm-request',
  'step/end',
  'subagent-name/bound',
  'subagent/model-selection-policy',
  'system/message',
  'todo/write',
  'workspace/changes',
])

const TOOL_ROWS = new Map<unknown, (tools: ToolRows, data: Row) => void>([
  ['tool/call', (tools, data) => tools.call(data)],
  ['tool/code-dispatch-start', (tools, data) => tools.call(data)],
  ['tool/ptc-dispatch-start', (tools, data) => tools.call(data)],
  ['tool/result', (tools, data) => tools.settle(readResult(data))],
  ['tool/code-dispatch', (tools, data) => tools.settle(readNestedResult(data))],
  ['tool/ptc-dispatch', (tools, data) => tools.settle(readNestedResult(data))],
  ['job/settled', (tools, data) => tools.jobSettled(data)],
  ['subagent/catalog', (tools, data) => tools.subagentListed(data)],
  ['approval/asked', (tools, data) => tools.asked(data)],
  ['approval/decided', (tools, data) => tools.decided(data)],
  ['approval/policy', (tools, data) => tools.setPolicy(data)],
])

const facts = (known: SessionFacts): EventBody[] => [{ kind: 'facts', facts: known }]

/** A packed row stands for a run of streamed chunks, and counts at the time of its last. */
function timeOf(row: Row): number | undefined {
  const first = asNumber(row.time0)
  if (first === undefined) return asNumber(row.time)
  const { dt } = asRow(row.data)
  return Array.isArray(dt) ? dt.reduce((time: number, gap) => time + (asNumber(gap) ?? 0), first) : first
}

export class DshDecoder implements Decoder {
  readonly #tools: ToolRows
  readonly #schedules = new Schedules()
  #send: Send = () => {}
  /** A fork starts with a copy of its parent's rows: a counted one up to format v1, a marked one since. */
  #copiedRows = 0
  #awaitsEndOfCopy = false
  /** A fork of a fork holds an earlier mark too, so rows older than the fork are passed over as well. */
  #forkedAt = 0

  constructor(options: DecoderOptions) {
    this.#tools = new ToolRows((event) => this.#send(event), options)
  }

  decode(row: Row, emit: Emit): boolean {
    const at = row.type === 'session' ? asNumber(row.createdAt) : timeOf(row)
    this.#send = (event) => emit(at, event)
    const events =
      row.type === 'session' ? this.#header(row) : this.#isCopied(row, at) ? [] : this.#events(row, at)
    for (const event of events ?? []) emit(at, event)
    return events !== undefined
  }

  skipAhead(): void {
    this.#awaitsEndOfCopy = false
    this.#tools.open.clear()
  }

  #header(row: Row): EventBody[] {
    if (!KNOWN_FORMATS.has(row.version)) throw new UnknownFormatError(`v${JSON.stringify(row.version)}`)
    this.#copiedRows = asNumber(row.seedLength) ?? 0
    this.#awaitsEndOfCopy = row.isSeeded === true
    this.#forkedAt = row.isSeeded === true ? (asNumber(row.createdAt) ?? 0) : 0
    return facts({
      id: asText(row.id),
      parentId: row.origin === 'subagent' ? asText(row.parentSession) : undefined,
      cwd: asText(row.cwd),
      version: `v${row.version}`,
      streams: row.version === 0 || row.version === 1,
      approvals: 'logged',
    })
  }

  #isCopied(row: Row, at: number | undefined): boolean {
    if (row.type === 'session/end-seed' && asRow(row.data).inherited === true) this.#awaitsEndOfCopy = false
    // A fork keeps the policy that it inherits.
    if (row.type === 'approval/policy') return false
    const position = asNumber(row.seq) ?? asNumber(row.seq0) ?? Infinity
    return this.#awaitsEndOfCopy || position < this.#copiedRows || (at ?? Infinity) < this.#forkedAt
  }

  #events(row: Row, at: number | undefined): EventBody[] | undefined {
    // Compaction logs old messages and results again, shortened.
    if (asRow(row.surfaceOp).op === 'replace') return []
    const data = asRow(row.data)
    if (row.type === 'schedule/change') return this.#schedules.read(data, at ?? 0)
    if (row.type === 'turn/end' || row.type === 'session/end-seed') this.#tools.open.clear()
    const readToolRow = TOOL_ROWS.get(row.type)
    readToolRow?.(this.#tools, data)
    return (
      turnEvents(row.type, data, at) ??
      factEvents(row.type, data) ??
      (readToolRow || BOOKKEEPING.has(row.type) ? [] : undefined)
    )
  }
}

function turnEvents(type: unknown, data: Row, at: number | undefined): EventBody[] | undefined {
  switch (type) {
    case 'turn/start':
      return [{ kind: 'turn-start' }]
    case 'turn/end':
      return [readTurnEnd(asRow(data.reason), at)]
    case 'session/end-seed':
      return [{ kind: 'resumed' }]
    case 'step/start':
      return [{ kind: 'request' }]
    case 'user/message':
      return readUserMessage(data)
    case 'assistant/message':
      return readAssistantMessage(data)
    case 'assistant/chunk':
      // A request that fails at once still logs its usage and its finish.
      return /^block-|-delta$/.test(asText(asRow(data.chunk).type) ?? '') ? [{ kind: 'heartbeat' }] : []
    case 'text-chunks':
    case 'reasoning-chunks':
    case 'tool-call-chunks':
      return [{ kind: 'heartbeat' }]
    case 'llm/retry':
      return [
        { kind: 'retry', failure: readFailure(asRow(data.failure), at), delayMs: asNumber(data.delayMs) },
      ]
    case 'compaction/start':
      return [{ kind: 'compaction', phase: 'start' }]
    case 'compaction/end':
      return [{ kind: 'compaction', phase: 'end' }]
    default:
      return undefined
  }
}

function factEvents(type: unknown, data: Row): EventBody[] | undefined {
  switch (type) {
    case 'session/title':
      return facts({ title: asText(data.title) })
    case 'subagent/descriptor':
      return facts({ title: asText(data.label) })
    case 'request/header':
      return facts({ model: asText(asRow(asRow(data.header).config).model) })
    case 'request/context':
      return facts({ model: asText(data.model), contextWindow: asNumber(data.contextWindow) })
    case 'working-directory/change':
      return facts({ cwd: asText(data.cwd) })
    default:
      return undefined
  }
}
