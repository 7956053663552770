/** The one place that pairs calls with their approvals and results. */
import type { EventOf, EventRef } from '../events/events.ts'
import { awakeBetween, type Sleep } from '../time.ts'
import { addDuration } from './durations.ts'
import { noteProgress } from './progress.ts'
import { noteFinishedCall } from './rounds.ts'
import { addToRuns, textKeyOf } from './runs.ts'
import { callKey } from './sameness.ts'
import { noteInput, noteOutput } from './silence.ts'
import type { FinishedCall, OpenCall, Thread, Turn } from './thread.ts'

export const openCall = ({ openCalls }: Thread, id: string | undefined): OpenCall | undefined =>
  id === undefined ? undefined : openCalls.get(id)

export function foldCall(thread: Thread, turn: Turn, { call }: EventOf<'call'>, started: EventRef): OpenCall {
  const key = callKey(call)
  const script = openCall(thread, call.parentId)
  if (script) script.hasNested = true
  else if (call.replyId === undefined ? thread.batch.isAnswered : call.replyId !== thread.batch.replyId)
    thread.batch = { replyId: call.replyId, isAnswered: false }
  const isRepeat = turn.results.has(key)
  const open: OpenCall = {
    call,
    key,
    batch: script?.batch ?? thread.batch,
    isRepeat,
    started,
    runningSince: started.at,
  }
  thread.openCalls.set(call.id, open)

  // A long wait is many polls, and the seconds between them must not add up to a stall.
  if (!isRepeat || call.role === 'poll') noteOutput(thread.silence, started, thread.facts.streams === true)
  if (!isRepeat) turn.results.set(key, undefined)
  return open
}

export function foldCallRunning(thread: Thread, { callId }: EventOf<'call-running'>, ref: EventRef): void {
  const open = openCall(thread, callId)
  if (open && !open.isRunning) Object.assign(open, { isRunning: true, runningSince: ref.at })
}

export function foldApprovalAsked(thread: Thread, asked: EventOf<'approval-asked'>): OpenCall | undefined {
  thread.approvals.set(asked.id, asked)
  const open = openCall(thread, asked.callId)
  if (open) open.approval = 'pending'
  return open
}

export function foldApprovalDecided(
  thread: Thread,
  { id, allowed }: EventOf<'approval-decided'>,
  ref: EventRef,
): OpenCall | undefined {
  noteInput(thread.silence, ref)
  const asked = thread.approvals.take(id)
  // The calls behind it have waited too.
  if (asked) for (const open of thread.openCalls.values()) open.runningSince = ref.at
  const open = openCall(thread, asked?.callId)
  if (open) open.approval = allowed ? 'allowed' : 'denied'
  return open
}

export function foldResult(
  thread: Thread,
  result: EventOf<'result'>,
  ref: EventRef,
  sleeps: readonly Sleep[],
): FinishedCall | undefined {
  const open = thread.openCalls.get(result.callId)
  thread.lastResultAt = ref.at
  thread.batch.isAnswered = true
  if (!open || !thread.turn) {
    noteInput(thread.silence, ref)
    return undefined
  }
  closeCall(thread, open, result.at)
  const finished = Object.assign(open, { result })
  const { role } = open.call
  const isNew = isNewResult(thread, thread.turn, finished)
  if (isNew || role === 'poll') noteInput(thread.silence, ref)
  if (open.hasNested || role === 'todo') return finished

  addToRuns(thread.runs, finished)
  noteFinishedCall(thread, finished)
  noteProgress(thread.progress, finished, isNew)
  // A command that failed at once says little about how long it takes when it works.
  if (result.outcome === 'ok') {
    addDuration(thread.durations, open, awakeBetween(sleeps, open.runningSince, result.at))
  }
  return finished
}

function closeCall(thread: Thread, { call, hasNested }: OpenCall, at: number): void {
  thread.openCalls.delete(call.id)
  for (const [id, approval] of thread.approvals) if (approval.callId === call.id) thread.approvals.delete(id)
  for (const delegation of thread.delegations.values())
    if (delegation.callId === call.id) delegation.endedAt ??= at
  const script = openCall(thread, call.parentId)
  if (script) script.runningSince = at
  if (!hasNested) return
  for (const nested of thread.openCalls.values())
    if (nested.call.parentId === call.id) closeCall(thread, nested, at)
}

/**
 * Hashing every result would cost more than all the rest of the fold, so one is hashed only when its
 * call is repeated. The price is that the first repeat of a call from long ago counts as an advance.
 */
function isNewResult({ runs }: Thread, turn: Turn, finished: FinishedCall): boolean {
  if (!finished.isRepeat) return true
  const recent = runs.recent.findLast(({ key }) => key === finished.key)
  const earlier = recent ? textKeyOf(recent) : turn.results.get(finished.key)
  turn.results.set(finished.key, textKeyOf(finished))
  return earlier !== textKeyOf(finished)
}
