/** Finds work that starts over again and again: after each push by a goal or a Stop hook, or after each compaction. */
import { RecentMap } from '../../util/recent-map.ts'
import type { EventRef } from '../events/events.ts'
import { textKeyOf } from './runs.ts'
import { resultKey } from './sameness.ts'
import { type FinishedCall, isWaiting, type Thread, type Turn } from './thread.ts'

/** A longer round is taken for real work. */
const LONGEST_ROUND = 40
const STEPS_KEPT = 200

/** A round is what the model does between two continuations, or between two compactions. */
export interface Rounds {
  /** Finished rounds in a row, of which only the first did anything new. */
  count: number
  first: EventRef
  /** When the round under way began. */
  last: EventRef
  turn: Turn | undefined
  /** The key of each reply and call so far, with that of the call's last result once it has been repeated. */
  known: RecentMap<number, number | undefined>
  /** Of the round under way. */
  steps: number
  hasNews: boolean
}

function addStep(rounds: Rounds, key: number, finished?: FinishedCall): void {
  const { known } = rounds
  const isTooLong = ++rounds.steps > LONGEST_ROUND
  if (isTooLong || !known.has(key)) {
    rounds.hasNews = true
    if (!isTooLong) known.set(key, undefined)
  } else if (finished) {
    // Hashing a result is costly, so it waits until the call is repeated.
    const result = textKeyOf(finished)
    rounds.hasNews ||= (known.get(key) ?? result) !== result
    known.set(key, result)
  }
}

function endRound(rounds: Rounds, ref: EventRef): void {
  if (rounds.hasNews) Object.assign(rounds, { count: 0, first: rounds.last })
  Object.assign(rounds, { count: rounds.count + 1, last: ref, steps: 0, hasNews: false })
}

const createRounds = (turn: Turn | undefined, first: EventRef): Rounds => ({
  count: 0,
  first,
  last: first,
  turn,
  known: new RecentMap(STEPS_KEPT),
  steps: 0,
  hasNews: false,
})

export function noteContinuation(thread: Thread, turn: Turn, ref: EventRef): void {
  const isFirst = !thread.continuations
  thread.continuations ??= createRounds(turn, turn.lastStep ?? ref)
  for (const rounds of [thread.continuations, thread.compactions]) if (rounds) rounds.turn = turn
  // A Stop hook first blocks after a reply, and a goal first pushes before any.
  if (isFirst && turn.reply) noteReply(thread, turn.reply)
  if (!isFirst || turn.reply) endRound(thread.continuations, ref)
  if (thread.continuations.count > 1) thread.progress.goodCalls = 0
}

export function noteCompaction(thread: Thread, ref: EventRef): void {
  thread.compactions ??= createRounds(thread.turn, ref)
  if (thread.compactions.steps > 0) endRound(thread.compactions, ref)
}

/** A turn that no continuation opened, such as a scheduled one, may rightly do what the last one did. */
function forgetOtherTurns(thread: Thread): void {
  if (thread.continuations?.turn !== thread.turn) thread.continuations = undefined
  if (thread.compactions?.turn !== thread.turn) thread.compactions = undefined
}

export function noteReply(thread: Thread, text: string): void {
  forgetOtherTurns(thread)
  if (thread.continuations) addStep(thread.continuations, resultKey(text))
}

export function noteFinishedCall(thread: Thread, finished: FinishedCall): void {
  forgetOtherTurns(thread)
  if (!thread.continuations && !thread.compactions) return
  for (const rounds of [thread.continuations, thread.compactions]) {
    if (rounds && isWaiting(finished.call)) rounds.hasNews = true
    else if (rounds) addStep(rounds, finished.key, finished)
  }
}
