/** What an agent leaves behind when its turn ends, and that may start the next one: jobs and timers. */

import { RecentMap } from '../../util/recent-map.ts'
import type { AgentEvent, EventOf } from '../events/events.ts'
import { SECOND } from '../time.ts'

const ITEMS_KEPT = 200
/** A turn that follows another this soon was waiting for it to end. */
const QUEUED_WITHIN = 5 * SECOND
/** The end of a reply that is searched for a question. */
const CLOSING_LENGTH = 600
/** A question mark, and after it only marks, an aside such as "(yes/no)", or a request for the answer. */
const CLOSING_QUESTION =
  /[?？][^\p{L}\p{N}]*(?:[(（[][^)）\]]*[)）\]][^\p{L}\p{N}]*|(?:(?:just |please )?(?:let me know|tell me|confirm|reply)\b|dites-moi|请).*)?$/iu
const CHOICE = /^\s*(?:[-*•]|\(?\w[.)])\s/

export type Job = EventOf<'job-start'> & { endedAt?: number }
export type Timer = EventOf<'timer-set'> & { endedAt?: number }

export interface Unfinished {
  jobs: Map<string, Job>
  timers: Map<string, Timer>
  /** The start of the last turn in which the user spoke. */
  usersTurnAt: number
  /** The user spoke in the current turn. */
  isUsersTurn: boolean
  /** The end of the latest reply, unless a call followed it. */
  closingWords: string
  turnEndedAt: number
  /** The turn before was about to hand back when this one started by itself, so this one hands back for it. */
  owesHandBack: boolean
  /** A question that the agent asked without waiting for the answer. */
  question?: EventOf<'question'>
}

export const createUnfinished = (): Unfinished => ({
  jobs: new RecentMap(ITEMS_KEPT),
  timers: new RecentMap(ITEMS_KEPT),
  usersTurnAt: 0,
  isUsersTurn: false,
  closingWords: '',
  turnEndedAt: 0,
  owesHandBack: false,
})

/** Whether the turn that has ended has something for the user, whatever is set to follow it. */
export function addressesUser({ closingWords, owesHandBack }: Unfinished): boolean {
  const lines = closingWords.split('\n').filter((line) => line.trim())
  // The question may come before a list of choices.
  const closing = [lines.at(-1), lines.findLast((line) => !CHOICE.test(line))]
  return owesHandBack || closing.some((line) => CLOSING_QUESTION.test(line ?? ''))
}

/** Those from the user's last turn or later. An older job or timer does not hold back the answer to a newer prompt. */
export const sinceUsersTurn = <Item extends Job | Timer>(
  items: Map<string, Item>,
  { usersTurnAt }: Unfinished,
): Item[] => [...items.values()].filter(({ at }) => at >= usersTurnAt)

function wasAboutToHandBack(unfinished: Unfinished, now: number): boolean {
  const { timers, jobs, turnEndedAt, isUsersTurn, usersTurnAt } = unfinished
  if (now - turnEndedAt >= QUEUED_WITHIN) return false
  const watches = [...jobs.values()].filter(({ endsBy }) => endsBy !== undefined)
  const repeating = [...timers.values(), ...watches].filter(({ endedAt }) => endedAt === undefined)
  if (repeating.length === 0) return false
  return addressesUser(unfinished) || (isUsersTurn && repeating.every(({ at }) => at < usersTurnAt))
}

function end(item: Job | Timer | undefined, at: number): void {
  if (item) item.endedAt ??= at
}

/** `turnStartedAt`: the start of the turn that the event is part of. */
export function foldUnfinished(unfinished: Unfinished, event: AgentEvent, turnStartedAt: number): void {
  // Rows can be dated a little before the start of their turn.
  const at = Math.max(event.at, turnStartedAt)
  switch (event.kind) {
    case 'prompt':
      Object.assign(unfinished, { usersTurnAt: turnStartedAt, isUsersTurn: true, owesHandBack: false })
      unfinished.closingWords = ''
      unfinished.question = undefined
      break
    case 'turn-start':
      unfinished.owesHandBack = wasAboutToHandBack(unfinished, at)
      unfinished.isUsersTurn = false
      unfinished.closingWords = ''
      break
    case 'turn-end':
      unfinished.turnEndedAt = at
      break
    case 'text':
      if (event.text) unfinished.closingWords = event.text.slice(-CLOSING_LENGTH)
      break
    case 'call':
      unfinished.closingWords = ''
      break
    case 'question':
      unfinished.question = event
      break
    case 'job-start':
      unfinished.jobs.set(event.id, { ...event, at })
      break
    case 'job-end':
      end(unfinished.jobs.get(event.id), at)
      break
    case 'timer-set':
      unfinished.timers.set(event.id, { ...event, at })
      break
    case 'timer-end':
      end(unfinished.timers.get(event.id), at)
      break
  }
}
