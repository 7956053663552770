import type { Failure, FailureKind } from '../../../engine/events/events.ts'
import type { Row } from '../../agent.ts'
import { describeFailure, failureKindOfStatus } from '../../shared/failures.ts'
import { asNumber, asRow, asText } from '../../shared/fields.ts'
import { type Entry, type EntryBody, entryMaker, inTimeOrder, type StoredRow, usageOf } from '../entries.ts'
import type { LogNotes } from '../log-notes.ts'
import { callEntries, wasRefused } from './tool-parts.ts'

export interface Message extends StoredRow {
  parts: StoredRow[]
}

/** One model request, and the user's messages that came just before it. */
export interface Exchange {
  inputs: Message[]
  reply: Message
}

const BOOKKEEPING: ReadonlySet<unknown> = new Set([
  'step-start',
  'step-finish',
  'snapshot',
  'patch',
  'file',
  'agent',
  'retry',
])

const KIND_OF_ERROR: Record<string, FailureKind> = {
  ProviderAuthError: 'access',
  ContextOverflowError: 'context',
  MessageOutputLengthError: 'output-limit',
}

const finishedAt = (reply: Message) => asNumber(asRow(reply.data.time).completed)

export const isFinished = (reply: Message): boolean => finishedAt(reply) !== undefined

const partsOfType = (messages: Message[], type: string): StoredRow[] =>
  messages.flatMap(({ parts }) => parts.filter(({ data }) => data.type === type))

const compactsByItself = ({ inputs }: Exchange): boolean =>
  partsOfType(inputs, 'compaction').some(({ data }) => data.auto === true)

const wasAborted = ({ data }: Message): boolean => asRow(data.error).name === 'MessageAbortedError'

const faultsOf = (rows: StoredRow[]): Entry[] =>
  rows.flatMap(({ id, createdAt, fault }) =>
    fault ? entryMaker(id)(createdAt, { kind: 'fault', fault }) : [],
  )

function promptOf({ id, createdAt, parts }: Message): Entry[] {
  const typed = parts.filter(
    ({ data }) => (data.type === 'text' || data.type === 'subtask') && !data.synthetic && !data.ignored,
  )
  const text = typed.map(({ data }) => asText(data.text ?? data.prompt) ?? '').join('\n')
  return typed.length > 0 ? [entryMaker(id)(createdAt, { kind: 'prompt', text })] : []
}

/** The error's `responseHeaders` can hold secrets, and are left out. */
function failureOf(error: Row, at: number): Failure {
  const { message, statusCode } = asRow(error.data)
  const name = asText(error.name) ?? ''
  const kind = Object.hasOwn(KIND_OF_ERROR, name) ? KIND_OF_ERROR[name] : undefined
  return describeFailure(kind ?? failureKindOfStatus(asNumber(statusCode)), asText(message) ?? name, at)
}

/** What a finished reply means for its turn, where nothing is known to follow it. */
function endOf({ inputs, reply }: Exchange, at: number): EntryBody | undefined {
  const { error, finish, summary } = reply.data
  const calls = partsOfType([reply], 'tool').filter(({ data }) => !asRow(data.metadata).providerExecuted)
  if (wasAborted(reply) || calls.some(wasRefused)) return { kind: 'turn-end', outcome: 'interrupted' }
  if (error) return { kind: 'turn-end', outcome: 'failed', failure: failureOf(asRow(error), at) }
  // Esc between two retries leaves neither an error nor a reason.
  if (finish === undefined) return { kind: 'turn-end', outcome: 'interrupted' }
  if (calls.length > 0 || finish === 'tool-calls') return undefined
  if (summary === true && compactsByItself({ inputs, reply })) return undefined
  // Releases differ on whether they go on after this.
  if (finish === 'unknown') return { kind: 'text', text: '', mayEndTurn: true }
  if (finish === 'length')
    return { kind: 'turn-end', outcome: 'failed', failure: { kind: 'output-limit', message: '' } }
  return { kind: 'turn-end', outcome: 'completed' }
}

function endEntries(exchange: Exchange, next: Exchange | undefined): Entry[] {
  const { reply } = exchange
  const entry = entryMaker(reply.id)
  const at = finishedAt(reply)
  // A killed process leaves its reply open for good.
  if (at === undefined)
    return next ? [entry((next.inputs[0] ?? next.reply).createdAt, { kind: 'resumed' })] : []
  const goesOn = next && (next.inputs.length === 0 || compactsByItself(next))
  const bodies = [
    usageOf(reply.data.tokens),
    reply.data.summary === true && ({ kind: 'compaction', phase: 'end' } as const),
    !goesOn && endOf(exchange, at),
  ]
  return bodies.flatMap((body) => (body ? entry(at, body, `final ${body.kind}`) : []))
}

/** A text is stored empty when its first token arrives, and whole after its last. */
function textEntries(
  { id, createdAt, data }: StoredRow,
  kind: 'text' | 'reasoning',
  reply: Message,
): Entry[] {
  const entry = entryMaker(id)
  const endedAt = asNumber(asRow(data.time).end) ?? finishedAt(reply)
  if (endedAt === undefined) return [entry(createdAt, { kind: 'heartbeat' })]
  const text = asText(data.text)
  return text && reply.data.summary !== true ? [entry(endedAt, { kind, text })] : []
}

function partEntries(part: StoredRow, reply: Message, notes: LogNotes): Entry[] {
  const { type } = part.data
  if (type === 'tool') return callEntries(part, reply, notes)
  if (type === 'text' || type === 'reasoning') return textEntries(part, type, reply)
  return part.fault || BOOKKEEPING.has(type) ? [] : [entryMaker(part.id)(part.createdAt, { kind: 'unknown' })]
}

/** Retries leave the database as it is. The error that ends a request is logged in the same way, and is no retry. */
function retryEntries(reply: Message, notes: LogNotes): Entry[] {
  const errors = notes.errorsOf(reply.id)
  return (reply.data.error && !wasAborted(reply) ? errors.slice(0, -1) : errors).map(({ at, message }) => {
    const failure = message ? describeFailure('other', message, at) : undefined
    return entryMaker(reply.id)(Math.max(at, reply.createdAt), { kind: 'retry', failure }, `retry ${at}`)
  })
}

export function entriesOf(exchange: Exchange, next: Exchange | undefined, notes: LogNotes): Entry[] {
  const { inputs, reply } = exchange
  const entry = entryMaker(reply.id)
  if (reply.data.role !== 'assistant')
    return reply.fault ? faultsOf([reply]) : [entry(reply.createdAt, { kind: 'unknown' })]
  const prompts = inputs.flatMap(promptOf)
  const isSummary = reply.data.summary === true
  // The user's own `!command` is stored as a reply with a call, but no model is asked and no turn opens.
  const mayBeUsersCommand =
    inputs.length > 0 && prompts.length === 0 && partsOfType([reply], 'step-start').length === 0
  if (mayBeUsersCommand && partsOfType([reply], 'tool').length > 0) return []
  const isRequest = isSummary ? compactsByItself(exchange) : !mayBeUsersCommand
  return [
    ...prompts,
    ...faultsOf(inputs.flatMap(({ parts }) => parts)),
    ...(isRequest ? [entry(reply.createdAt, { kind: 'request', model: asText(reply.data.modelID) })] : []),
    ...(isSummary ? [entry(reply.createdAt, { kind: 'compaction', phase: 'start' })] : []),
    ...inTimeOrder([
      ...reply.parts.flatMap((part) => partEntries(part, reply, notes)),
      ...retryEntries(reply, notes),
      ...faultsOf(reply.parts),
    ]),
    ...endEntries(exchange, next),
  ]
}
