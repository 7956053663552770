import { type EventOf, refOf } from '../events/events.ts'
import { awakeBetween, type Sleep } from '../time.ts'
import { addDuration, durationKey } from './durations.ts'
import { addFinishedCall, type FinishedCall, textKeyOf } from './runs.ts'
import { callKey } from './sameness.ts'
import { noteInput, noteOutput } from './silence.ts'
import { lastAt, type OpenCall, type Thread, type Turn } from './thread.ts'

export function foldCall(thread: Thread, turn: Turn, event: EventOf<'call'>): void {
  const { call } = event
  const key = callKey(call)
  const started = refOf(event)
  const parent = thread.openCalls.get(call.parentId ?? '')
  if (parent && call.parentId !== undefined) parent.hasNested = true
  const isRepeat = turn.results.has(key)
  const open = { call, key, isRepeat, durationKey: durationKey(call), started, runningSince: event.at }
  thread.openCalls.set(call.id, open)

  // A long wait is many polls, and the seconds between them must not add up to a stall.
  if (!isRepeat || call.role === 'poll') noteOutput(thread.silence, started, thread.facts.streams === true)
  if (!isRepeat) turn.results.set(key, undefined)
}

export function foldResult(thread: Thread, event: EventOf<'result'>, sleeps: readonly Sleep[]): void {
  const open = thread.openCalls.get(event.callId)
  const ended = refOf(event)
  thread.lastResultAt = lastAt(thread)
  if (!open || !thread.turn) {
    noteInput(thread.silence, ended)
    return
  }
  closeCall(thread, open, event.at)
  const { call, key, started } = open
  const finished = { call, key, outcome: event.outcome, text: event.text, started, ended }
  if (isNewResult(thread, thread.turn, finished, open.isRepeat) || call.role === 'poll')
    noteInput(thread.silence, ended)
  if (open.hasNested || call.role === 'todo') return

  addFinishedCall(thread.runs, finished)
  // A command that failed at once says little about how long it takes when it works.
  if (event.outcome === 'ok') {
    addDuration(thread.durations, open.durationKey, awakeBetween(sleeps, open.runningSince, event.at))
  }
}

function closeCall(thread: Thread, { call, hasNested }: OpenCall, at: number): void {
  thread.openCalls.delete(call.id)
  for (const [id, approval] of thread.approvals) if (approval.callId === call.id) thread.approvals.delete(id)
  for (const delegation of thread.delegations.values())
    if (delegation.callId === call.id) delegation.endedAt ??= at
  const parent = call.parentId === undefined ? undefined : thread.openCalls.get(call.parentId)
  if (parent) parent.runningSince = at
  if (!hasNested) return
  for (const nested of thread.openCalls.values())
    if (nested.call.parentId === call.id) closeCall(thread, nested, at)
}

/**
 * Hashing every result would cost more than all the rest of the fold, so one is hashed only when its
 * call is repeated. The price is that the first repeat of a call from long ago counts as an advance.
 */
function isNewResult({ runs }: Thread, turn: Turn, finished: FinishedCall, isRepeat: boolean): boolean {
  if (!isRepeat) return true
  const recent = runs.recent.findLast(({ key }) => key === finished.key)
  const earlier = recent ? textKeyOf(recent) : turn.results.get(finished.key)
  turn.results.set(finished.key, textKeyOf(finished))
  return earlier !== textKeyOf(finished)
}
