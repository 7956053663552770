import type { CallOutcome } from '../../../engine/events/events.ts'
import { SECOND } from '../../../engine/time.ts'
import type { Row } from '../../agent.ts'
import { asNumber, asRow, asText, contentText } from '../../shared/fields.ts'
import { isQuick, outcomeOfCommand } from '../calls.ts'
import { type Entry, type EntryBody, entryMaker, type StoredRow } from '../entries.ts'
import type { LogNotes } from '../log-notes.ts'

/** An allowed command starts within half a second, and the log lags by up to a second more. */
const SHELL_START_MS = 5 * SECOND
/** A search of a large tree, or an edit that waits for a language server, can take a good part of this. */
const QUICK_TOOL_MS = 30 * SECOND

const commandOf = (call: Row): string => asText(asRow(asRow(call.state).input).command) ?? ''

/** A call's row is the same before and after its approval. Only the text log shows that its shell started. */
function shellStart(call: Row, siblings: Row[], since: number, notes: LogNotes): number | undefined {
  const runs = (other: Row, command: string) => other.name === 'shell' && commandOf(other).startsWith(command)
  // A plug-in may have rewritten the command, so any shell that follows at once counts, unless it is another call's.
  return notes
    .spawnsSince(since)
    .find(
      ({ at, command }) =>
        runs(call, command) ||
        (at - since < SHELL_START_MS && !siblings.some((other) => runs(other, command))),
    )?.at
}

function outcomeOf(tool: string, state: Row): CallOutcome {
  if (state.status !== 'error') return tool === 'shell' ? outcomeOfCommand(asRow(state.metadata)) : 'ok'
  return /^(aborted|permission\.)/.test(asText(asRow(state.error).type) ?? '') ? 'denied' : 'failed'
}

/** A sub-agent or a background command is named only in its call's result. */
function startedWork(callId: string, tool: string, state: Row): EntryBody | undefined {
  const { sessionID, shellID, status } = asRow(state.metadata)
  const { description, command } = asRow(state.input)
  const goesOn = status === 'running' && state.status === 'completed'
  if (tool === 'subagent' && typeof sessionID === 'string') {
    return {
      kind: 'subagent-start',
      id: sessionID,
      label: asText(description) ?? '',
      callId: goesOn ? undefined : callId,
    }
  }
  if (!goesOn || typeof shellID !== 'string') return undefined
  return { kind: 'job-start', id: shellID, label: asText(command) ?? '', wakes: true }
}

export function callEntries(call: Row, siblings: Row[], reply: StoredRow, notes: LogNotes): Entry[] {
  const [callId, tool] = [asText(call.id) ?? '', asText(call.name) ?? '']
  const entry = entryMaker(`${reply.id} ${callId}`)
  const state = asRow(call.state)
  const { created, ran, completed } = asRow(call.time)
  const calledAt = asNumber(ran) ?? asNumber(created) ?? reply.createdAt
  if (state.status === 'streaming') return [entry(calledAt, { kind: 'heartbeat' })]
  const isOver = state.status === 'completed' || state.status === 'error'
  if (!isOver && state.status !== 'running') return [entry(calledAt, { kind: 'fault', fault: 'corrupt' })]

  const isStartLogged = tool === 'shell' && notes.wouldShowSpawnAt(calledAt)
  const startedAt = isStartLogged ? shellStart(call, siblings, calledAt, notes) : undefined
  const endedAt = isOver ? Math.max(asNumber(completed) ?? reply.updatedAt, calledAt) : Infinity
  const probablyPendingAfterMs = isStartLogged ? SHELL_START_MS : isQuick(tool) ? QUICK_TOOL_MS : undefined
  const entries = [
    entry(calledAt, {
      kind: 'tool',
      id: callId,
      tool,
      input: state.input,
      replyId: reply.id,
      probablyPendingAfterMs,
    }),
  ]
  if (startedAt !== undefined && startedAt <= endedAt)
    entries.push(entry(startedAt, { kind: 'call-running', callId }))
  const work = startedWork(callId, tool, state)
  if (work) entries.push(entry(calledAt, work))
  if (!isOver) return entries
  const text = asText(asRow(state.error).message) ?? contentText(state.content)
  return [...entries, entry(endedAt, { kind: 'result', callId, outcome: outcomeOf(tool, state), text })]
}
