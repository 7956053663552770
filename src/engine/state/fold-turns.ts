/** The one place that decides where a turn begins and ends. */
import { RecentMap } from '../../util/recent-map.ts'
import type { EventOf, EventRef } from '../events/events.ts'
import { createProgress } from './progress.ts'
import { noteContinuation } from './rounds.ts'
import { createRuns } from './runs.ts'
import { noteInput } from './silence.ts'
import { createBatch, type Thread, type Turn } from './thread.ts'

const TASK_WORDS = 4
const CALLS_PER_TURN_KEPT = 2000
/** Of a prompt, of which only the start is ever shown. */
const TEXT_KEPT = 2000
export const REPLY_KEPT = 12_000

/** A long reply loses its middle, since its gist is in its first or last sentences. */
export const startAndEnd = (reply: string): string =>
  reply.length > REPLY_KEPT ? `${reply.slice(0, REPLY_KEPT / 2 - 1)}\n${reply.slice(-REPLY_KEPT / 2)}` : reply

export function closeEverything(thread: Thread): void {
  thread.openCalls.clear()
  thread.approvals.clear()
  thread.retries = undefined
  thread.runs = createRuns()
  thread.batch = createBatch()
}

/** Ends a turn whose end shows only by what follows it, which is too late to hand back to anyone. */
export function endUnloggedTurn({ turn }: Thread): void {
  if (turn)
    turn.end ??= {
      event: turn.lastStep ?? turn.start,
      outcome: turn.mayBeOver ? 'completed' : 'interrupted',
      unattended: true,
    }
}

/** The turn under way, or else a new one. */
export function openTurn(thread: Thread, start: EventRef): Turn {
  if (thread.turn && !thread.turn.end) return thread.turn
  closeEverything(thread)
  noteInput(thread.silence, start)
  thread.turn = {
    start,
    mayBeOver: false,
    results: new RecentMap(CALLS_PER_TURN_KEPT),
  }
  return thread.turn
}

export function foldTurnStart(thread: Thread, ref: EventRef): void {
  if (thread.turn?.lastStep) endUnloggedTurn(thread)
  openTurn(thread, ref)
  noteInput(thread.silence, ref)
}

/** "Yes, go ahead" and "/compact" carry on with the task. Chinese and Japanese words have about two characters. */
const setsTask = (prompt: string): boolean =>
  !/^[/!<]/.test(prompt) &&
  (prompt.slice(0, 200).match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\S+/gu)?.length ?? 0) >=
    TASK_WORDS

/** A prompt in the middle of a turn steers that turn, and opens no other. */
export function foldPrompt(thread: Thread, { text }: EventOf<'prompt'>, ref: EventRef): void {
  if (thread.turn?.mayBeOver) endUnloggedTurn(thread)
  openTurn(thread, ref).results.clear()
  const start = text.slice(0, TEXT_KEPT).trim()
  if (thread.firstPrompt && start !== thread.firstPrompt && setsTask(start)) thread.laterTask = start
  thread.firstPrompt ||= start
  thread.promptedAt = ref.at
  thread.progress = createProgress(ref.at)
  thread.retries = thread.continuations = thread.compactions = undefined
  thread.runs = createRuns()
  noteInput(thread.silence, ref)
}

export function foldContinuation(thread: Thread, ref: EventRef): void {
  noteContinuation(thread, openTurn(thread, ref), ref)
  noteInput(thread.silence, ref)
}

export function foldTurnEnd(
  thread: Thread,
  { outcome, failure, unattended }: EventOf<'turn-end'>,
  ref: EventRef,
): void {
  if (!thread.turn || thread.turn.end) return
  thread.turn.end = { event: ref, outcome, failure, unattended }
  thread.turn.results.clear()
  if (outcome === 'completed' && thread.turn.reply) thread.progress.workedAt = ref.at
  for (const delegation of thread.delegations.values()) {
    if (thread.openCalls.has(delegation.callId ?? '')) delegation.endedAt ??= ref.at
  }
  closeEverything(thread)
}
