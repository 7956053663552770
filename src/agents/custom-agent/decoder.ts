import type { EventBody, ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { type Decoder, type DecoderOptions, type Emit, type Row, UnknownFormatError } from '../agent.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'
import { type CallShape, shellShape } from '../shared/shell-calls.ts'
import { plainShape, shapeFromTable } from '../shared/tool-table.ts'
import { HEADER_TYPE, VERSION } from './layout.ts'

const ROLES = ['read', 'write', 'web', 'poll'] as const

interface OpenCall {
  callId: string
  /** What the user owes an answer to. */
  asks?: 'approval' | 'question'
}

function shapeOf(row: Row, options: DecoderOptions): CallShape {
  const text = asText(row.command)
  if (text) return shellShape({ text, dialect: row.shell === 'powershell' ? 'powershell' : 'bash' })
  const role = ROLES.find((known) => known === row.role)
  if (role) return plainShape(role, Object.values(asRow(row.input)).find(asText))
  return shapeFromTable({}, asText(row.tool) ?? '', row.input, options)
}

function turnEnd({ error, status, interrupted }: Row): EventBody {
  if (interrupted === true) return { kind: 'turn-end', outcome: 'interrupted' }
  if (!error) return { kind: 'turn-end', outcome: 'completed' }
  const failure = describeFailure(failureKindOfStatus(asNumber(status)), asText(error) ?? '')
  return { kind: 'turn-end', outcome: 'failed', failure }
}

/** Reads the rows that `beckon emit` stored. */
export class SpoolDecoder implements Decoder {
  readonly #options: DecoderOptions
  /** By the id that the program gave, which it may leave out or use again. */
  readonly #open = new RecentMap<string, OpenCall>(256)
  #lastCall = { at: 0, number: 0 }

  constructor(options: DecoderOptions) {
    this.#options = options
  }

  decode(row: Row, emit: Emit): boolean {
    const at = asNumber(row.at)
    const events = this.#eventsOf(row, at ?? 0)
    const [cwd, title] = [asText(row.cwd), asText(row.title)]
    if (!events) return false
    if (row.type === HEADER_TYPE) {
      if (row.v !== VERSION) throw new UnknownFormatError(`version ${row.v}`)
      // A script exits when its turn ends, and its user still wants to hear that it is done.
      emit(at, { kind: 'facts', facts: { id: asText(row.id), approvals: 'logged', headless: true } })
    }
    if (cwd || title) emit(at, { kind: 'facts', facts: { ...(cwd && { cwd }), ...(title && { title }) } })
    for (const event of events) emit(at, event)
    return true
  }

  #eventsOf(row: Row, at: number): EventBody[] | undefined {
    const id = asText(row.id) ?? ''
    const text = asText(row.text) ?? ''
    switch (row.type) {
      case HEADER_TYPE:
        return []
      case 'prompt':
        return [...this.#answerQuestions(), { kind: 'prompt', text }]
      case 'call':
        return [...this.#close(id), this.#call(id, at, this.#describe(row))]
      case 'result':
        return this.#close(id, row.failed === true ? 'failed' : 'ok', text)
      case 'ask':
        return this.#ask(id, at, asText(row.question))
      case 'answer':
        return this.#answer(id, row.denied === true)
      case 'reply':
        return [{ kind: 'text', text }]
      case 'end':
        this.#open.clear()
        return [turnEnd(row)]
      default:
        return undefined
    }
  }

  #describe(row: Row): Omit<ToolCall, 'id'> {
    const shape = shapeOf(row, this.#options)
    return {
      ...shape,
      tool: asText(row.tool) ?? 'shell',
      args: { ...asRow(row.input), ...(shape.commands && { command: shape.subject }) },
      timeoutMs: asNumber(row.timeoutMs) ?? shape.timeoutMs,
      isPartlyRead: row.isCut === true || undefined,
    }
  }

  #call(id: string, at: number, call: Omit<ToolCall, 'id'>, asks?: OpenCall['asks']): EventBody {
    this.#lastCall = { at, number: at === this.#lastCall.at ? this.#lastCall.number + 1 : 0 }
    const callId = `${at}-${this.#lastCall.number}`
    this.#open.set(id, { callId, asks })
    return { kind: 'call', call: { ...call, id: callId } }
  }

  /** A call that has a result was allowed, whether or not the program said so. */
  #close(id: string, outcome: 'ok' | 'failed' | 'denied' = 'ok', text = ''): EventBody[] {
    const open = this.#open.take(id)
    if (!open) return []
    const { callId, asks } = open
    const result: EventBody = { kind: 'result', callId, outcome, text }
    return asks === 'approval'
      ? [{ kind: 'approval-decided', id: callId, allowed: outcome !== 'denied' }, result]
      : [result]
  }

  #ask(id: string, at: number, question: string | undefined): EventBody[] {
    const open = this.#open.get(id)
    if (open && !question) {
      open.asks = 'approval'
      return [{ kind: 'approval-asked', id: open.callId, callId: open.callId }]
    }
    // With no call to approve, the user still owes an answer.
    const call = {
      tool: 'ask',
      role: question ? 'question' : 'permission',
      args: { question },
      subject: question ?? '',
    } as const
    return [...this.#close(id), this.#call(id, at, call, 'question')]
  }

  #answer(id: string, isDenied: boolean): EventBody[] {
    const open = this.#open.get(id)
    if (!open?.asks) return []
    if (isDenied || open.asks === 'question') return this.#close(id, isDenied ? 'denied' : 'ok')
    open.asks = undefined
    return [{ kind: 'approval-decided', id: open.callId, allowed: true }]
  }

  #answerQuestions(): EventBody[] {
    return [...this.#open].flatMap(([id, { asks }]) => (asks === 'question' ? this.#close(id) : []))
  }
}
