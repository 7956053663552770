import { RecentMap } from '../../util/recent-map.ts'
import type { EventOf, EventRef, Failure, SessionFacts, ToolCall, TurnOutcome } from '../events/events.ts'
import type { Histogram } from './band.ts'
import { createDurations, type Durations } from './durations.ts'
import { createProgress, type Progress } from './progress.ts'
import type { Rounds } from './rounds.ts'
import { createRuns, type Runs } from './runs.ts'
import { createSilence, type Silence } from './silence.ts'
import { createUnfinished, type Unfinished } from './unfinished.ts'

const ITEMS_KEPT = 200

/** The calls that the model sent in one reply, with those that their scripts made. */
export interface Batch {
  replyId?: string
  /** A result has come, so the next call is from a new reply, unless its `replyId` says otherwise. */
  isAnswered: boolean
}

export const createBatch = (): Batch => ({ isAnswered: false })

export interface OpenCall {
  call: ToolCall
  /** Equal for the same tool with the same arguments. */
  key: number
  batch: Batch
  /** Absent where the log shows none. */
  approval?: 'pending' | 'allowed' | 'denied'
  /** The same call was made earlier in the turn. */
  isRepeat: boolean
  started: EventRef
  /** When it began to run, which is after its approval. */
  runningSince: number
  /** The log proves that it is neither queued nor awaiting approval. */
  isRunning?: boolean
  /** It is a script whose nested calls are logged, and speak for it. */
  hasNested?: boolean
  /** Its result may have been in a row that could not be read. */
  mayBeOver?: boolean
}

export interface FinishedCall extends OpenCall {
  result: EventOf<'result'>
  /** Worked out on first need, since most results are never compared. */
  textKey?: number
}

/** A call is one object from its start to its result, so whoever keeps it sees how it ends. */
export type TrackedCall = OpenCall | FinishedCall

export const isFinished = (tracked: TrackedCall): tracked is FinishedCall => 'result' in tracked

export const isOpen = (tracked: TrackedCall, { openCalls }: Thread): boolean =>
  openCalls.get(tracked.call.id) === tracked

/** Such a call waits on other work or on the user, so neither its repeats nor its time say anything of the agent. */
export const isWaiting = ({ role }: ToolCall): boolean =>
  role === 'poll' || role === 'delegate' || role === 'question' || role === 'plan' || role === 'permission'

export interface Delegation {
  label: string
  callId?: string
  startedAt: number
  endedAt?: number
}

export interface Retries {
  count: number
  first: EventRef
  last: EventRef
  /** When the latest attempt starts, after its delay. */
  until: number
  failure?: Failure
  /** Tokens have come since the latest one. */
  isAnswering?: boolean
}

export interface Turn {
  start: EventRef
  end?: { event: EventRef; outcome: TurnOutcome; failure?: Failure; unattended?: boolean }
  /** The latest call, result, reply or retry. Absent until the model has done something. */
  lastStep?: EventRef
  reply?: string
  /** The last thing logged is a reply that may have ended the turn. */
  mayBeOver: boolean
  /** The last thing logged is a failed request, which ends the turn unless a retry follows. */
  failedRequest?: EventOf<'request-failed'>
  /** The key of each call so far, with that of its last result once it has been repeated. */
  results: Map<number, number | undefined>
}

/** What one agent, main or sub, has done, reduced to what verdicts and findings need. Its size is bounded. */
export interface Thread {
  facts: SessionFacts
  startedAt?: number
  firstPrompt?: string
  /** The latest prompt that set a task, unless it was the first or the session has been retitled since. */
  laterTask?: string
  /** When the user last spoke. */
  promptedAt?: number
  /** When another process last took the session over. */
  resumedAt?: number
  hasModelSpoken: boolean
  last?: EventRef
  /** The last event was dated far before the one before it. */
  wasBackdated: boolean
  turn?: Turn
  openCalls: Map<string, OpenCall>
  batch: Batch
  lastResultAt: number
  approvals: RecentMap<string, EventOf<'approval-asked'>>
  delegations: Map<string, Delegation>
  unfinished: Unfinished
  retries?: Retries
  runs: Runs
  continuations?: Rounds
  compactions?: Rounds
  progress: Progress
  silence: Silence
  durations: Durations
  histogram?: Histogram
  /** Rows since `last` could not be read, so the quiet may not be real. */
  mayHaveAdvanced: boolean
  /** Part of the log was left unread, and a prompt with it. */
  hasGap: boolean
}

export const createThread = (facts: SessionFacts = {}): Thread => ({
  facts,
  openCalls: new RecentMap(ITEMS_KEPT),
  batch: createBatch(),
  lastResultAt: 0,
  approvals: new RecentMap(ITEMS_KEPT),
  delegations: new RecentMap(ITEMS_KEPT),
  unfinished: createUnfinished(),
  runs: createRuns(),
  progress: createProgress(),
  silence: createSilence(),
  durations: createDurations(),
  mayHaveAdvanced: false,
  hasGap: false,
  hasModelSpoken: false,
  wasBackdated: false,
})

/** A session: the agent that the user talks to, and all that it started, at any depth. */
export interface Session {
  main: Thread
  subagents: readonly Thread[]
}

export const isMidTurn = ({ turn }: Thread): boolean => turn !== undefined && turn.end === undefined

/** Calls run in the order in which they were made. A script is spoken for by the calls nested in it. */
export function headOfQueue({ openCalls }: Thread): OpenCall | undefined {
  for (const open of openCalls.values()) if (!open.hasNested) return open
  return undefined
}

export const lastAt = (thread: Thread): number => thread.last?.at ?? 0

export const lastEventAt = ({ main, subagents }: Session): number =>
  subagents.reduce((latest, thread) => Math.max(latest, lastAt(thread)), lastAt(main))

/** Whether the agent has noted an exit, after which the session has neither gone on nor been opened again. */
export const hasNotedExit = (session: Session, openedAt = 0): boolean =>
  (session.main.facts.exitedAt ?? -1) >= Math.max(lastEventAt(session), openedAt)

/** A session is listed from its first prompt, or its first output where a schedule or a goal started it. */
export const hasBegun = ({ main }: Session): boolean =>
  main.turn !== undefined && (main.promptedAt !== undefined || main.hasGap || main.hasModelSpoken)
