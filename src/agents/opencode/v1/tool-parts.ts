import type { CallOutcome } from '../../../engine/events/events.ts'
import type { Row } from '../../agent.ts'
import { asNumber, asRow, asText } from '../../shared/fields.ts'
import { outcomeOfCommand } from '../calls.ts'
import { type Entry, entryMaker, type StoredRow } from '../entries.ts'
import type { LogNotes } from '../log-notes.ts'
import { approvalEntries } from './approvals.ts'
import type { Message } from './exchange.ts'

/** Without feedback, a refusal ends the turn. */
const PLAIN_REFUSAL =
  /^(Error: )?The user (rejected permission to use this specific tool call\.|dismissed this question)$/
const NOT_A_FAILURE =
  /^(Error: )?(The user (rejected|dismissed|has specified a rule)|Tool execution aborted|Cancelled)/

export const wasRefused = ({ data }: StoredRow): boolean =>
  PLAIN_REFUSAL.test(asText(asRow(data.state).error) ?? '')

function resultOf(tool: string, state: Row): { outcome: CallOutcome; text: string } {
  const metadata = asRow(state.metadata)
  const text = asText(state.error ?? state.output) ?? ''
  if (state.status === 'error')
    return { outcome: metadata.interrupted || NOT_A_FAILURE.test(text) ? 'denied' : 'failed', text }
  if (tool !== 'bash') return { outcome: tool === 'invalid' ? 'failed' : 'ok', text }
  const wasStopped = metadata.exit === null && text.includes('User aborted the command')
  return { outcome: wasStopped ? 'denied' : outcomeOfCommand(metadata), text }
}

export function callEntries(part: StoredRow, reply: Message, notes: LogNotes): Entry[] {
  const { createdAt, updatedAt, data } = part
  const entry = entryMaker(part.id)
  const state = asRow(data.state)
  // This status only means that the arguments are still arriving.
  if (state.status === 'pending') return [entry(createdAt, { kind: 'heartbeat' })]
  const isOver = state.status === 'completed' || state.status === 'error'
  if (!isOver && state.status !== 'running') return [entry(createdAt, { kind: 'fault', fault: 'corrupt' })]

  const callId = asText(data.callID) ?? part.id
  const tool = asText(data.tool) ?? ''
  const input = asRow(state.input)
  const metadata = asRow(state.metadata)
  const result = isOver ? resultOf(tool, state) : undefined
  const endedAt = result && Math.max(asNumber(asRow(state.time).end) ?? updatedAt, createdAt)
  const hasStarted = state.metadata !== undefined && metadata.interrupted !== true
  const call = { callId, tool, input, part, hasStarted, endedAt, wasDenied: result?.outcome === 'denied' }
  const entries = [
    entry(createdAt, { kind: 'tool', id: callId, tool, input, replyId: reply.id }),
    ...approvalEntries(call, reply, notes),
  ]
  const child = tool === 'task' && asText(metadata.sessionId)
  if (child) {
    const label = asText(input.description) ?? ''
    entries.push(
      entry(createdAt, {
        kind: 'subagent-start',
        id: child,
        label,
        callId: metadata.background ? undefined : callId,
      }),
    )
  }
  return result && endedAt ? [...entries, entry(endedAt, { kind: 'result', callId, ...result })] : entries
}
