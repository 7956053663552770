import { type AgentEvent, type EventRef, isActivity, refOf, type SessionFacts } from '../events/events.ts'
import { MINUTE, type Sleep } from '../time.ts'
import { countEvent, createHistogram } from './band.ts'
import {
  foldApprovalAsked,
  foldApprovalDecided,
  foldCall,
  foldCallRunning,
  foldResult,
  openCall,
} from './fold-calls.ts'
import {
  closeEverything,
  endUnloggedTurn,
  foldContinuation,
  foldPrompt,
  foldTurnEnd,
  foldTurnStart,
  openTurn,
  startAndEnd,
} from './fold-turns.ts'
import { noteCompaction, noteReply } from './rounds.ts'
import { createRuns } from './runs.ts'
import { noteHeartbeat, noteInput, noteOutput, passTime } from './silence.ts'
import { isMidTurn, type Thread, type TrackedCall } from './thread.ts'
import { createUnfinished, foldUnfinished } from './unfinished.ts'

/** Rows are written out of order, results by any amount. Two others in a row this far back show that the clock was set. */
export const MAX_DISORDER = 5 * MINUTE

/**
 * Applies one event to a thread, in place, since a log has millions of them. Returns the call that the event
 * starts, approves or finishes. Verdicts, findings, the hook and the sidecar all learn what happened from here.
 */
export function fold(
  thread: Thread,
  event: AgentEvent,
  sleeps: readonly Sleep[] = [],
): TrackedCall | undefined {
  if (!isActivity(event)) {
    foldCircumstance(thread, event)
    return undefined
  }
  // With a gap, a turn's start may be in the part that was left unread.
  if (thread.hasGap && !thread.turn && showsTurn(event)) openTurn(thread, refOf(event))
  const ref = noteTime(thread, event, sleeps)
  const tracked = foldActivity(thread, event, ref, sleeps)
  const { turn } = thread
  if (turn) foldUnfinished(thread.unfinished, event, turn.start.at)
  if (turn) turn.mayBeOver = 'mayEndTurn' in event && event.mayEndTurn === true
  if (turn) turn.failedRequest = event.kind === 'request-failed' ? event : undefined
  if (turn && !turn.end && isStep(event)) turn.lastStep = ref
  return tracked
}

const showsTurn = ({ kind }: AgentEvent): boolean =>
  kind === 'text' || kind === 'reasoning' || kind === 'request' || kind === 'heartbeat' || kind === 'turn-end'

const isStep = ({ kind }: AgentEvent): boolean =>
  kind === 'call' || kind === 'result' || kind === 'text' || kind === 'reasoning' || kind === 'retry'

function noteTime(thread: Thread, event: AgentEvent, sleeps: readonly Sleep[]): EventRef {
  const ref = refOf(event)
  const previous = thread.last?.at ?? event.at
  const isBackdated = previous - event.at >= MAX_DISORDER && event.kind !== 'result'
  if (previous > event.at && !(isBackdated && thread.wasBackdated)) ref.at = previous
  thread.wasBackdated = isBackdated
  thread.hasModelSpoken ||= event.kind === 'call' || event.kind === 'text'
  const isModelsTime = isMidTurn(thread) && thread.openCalls.size === 0 && thread.approvals.size === 0
  passTime(thread.silence, ref.at, isModelsTime && !thread.mayHaveAdvanced, sleeps)
  thread.startedAt ??= ref.at
  thread.last = ref
  thread.mayHaveAdvanced = false
  thread.histogram ??= createHistogram(ref.at)
  if (event.kind !== 'heartbeat') countEvent(thread.histogram, ref.at)
  return ref
}

function foldCircumstance(thread: Thread, event: AgentEvent): void {
  switch (event.kind) {
    case 'facts':
      learnFacts(thread, event.facts)
      break
    case 'resumed':
      thread.resumedAt = event.at
      endUnloggedTurn(thread)
      // Timers are stored with the session, but jobs die with their process.
      thread.unfinished.jobs.clear()
      thread.delegations.clear()
      closeEverything(thread)
      break
    case 'gap':
      thread.hasGap = true
      thread.unfinished = createUnfinished()
      thread.turn = thread.histogram = thread.promptedAt = undefined
      thread.delegations.clear()
      closeEverything(thread)
      break
    case 'lost':
      thread.mayHaveAdvanced = true
      thread.runs = createRuns()
      thread.continuations = thread.compactions = undefined
      for (const open of thread.openCalls.values()) open.mayBeOver = true
      break
  }
}

export function learnFacts(thread: Thread, facts: SessionFacts): void {
  // A first title is about the first prompt, even where it is kept beside the log and so is read last.
  const isRetitled = facts.title && thread.facts.title && facts.title !== thread.facts.title
  if (isRetitled) thread.laterTask = undefined
  const known = thread.facts as Record<string, unknown>
  for (const [name, value] of Object.entries(facts)) if (value !== undefined) known[name] = value
}

function foldActivity(thread: Thread, event: AgentEvent, ref: EventRef, sleeps: readonly Sleep[]) {
  switch (event.kind) {
    case 'call': {
      const turn = openTurn(thread, ref)
      // What the model said before a call is not its answer.
      if (event.call.role !== 'todo') turn.reply = undefined
      thread.retries = undefined
      return foldCall(thread, turn, event, ref)
    }
    case 'result':
      return foldResult(thread, event, ref, sleeps)
    case 'approval-asked':
      return foldApprovalAsked(thread, event)
    case 'approval-decided':
      return foldApprovalDecided(thread, event, ref)
    case 'call-running':
      foldCallRunning(thread, event, ref)
      break
    case 'continuation':
      foldContinuation(thread, ref)
      break
    case 'turn-start':
      foldTurnStart(thread, ref)
      break
    case 'prompt':
      foldPrompt(thread, event, ref)
      break
    case 'turn-end':
      foldTurnEnd(thread, event, ref)
      break
    default:
      foldModel(thread, event, ref)
      foldBackground(thread, event, ref)
  }
  return undefined
}

function foldModel(thread: Thread, event: AgentEvent, ref: EventRef): void {
  switch (event.kind) {
    case 'request':
      thread.retries = undefined
      dropDoubtfulCalls(thread)
      break
    case 'retry': {
      const { count = 0, first = ref, failure } = thread.retries ?? {}
      const until = ref.at + (event.delayMs ?? 0)
      thread.retries = { count: count + 1, first, last: ref, until, failure: event.failure ?? failure }
      break
    }
    case 'heartbeat':
    case 'reasoning':
      if (thread.retries) thread.retries.isAnswering = true
      noteHeartbeat(thread.silence, ref)
      break
    case 'text':
      thread.retries = undefined
      if (thread.turn && event.text.trim()) {
        thread.turn.reply = startAndEnd(event.text)
        noteReply(thread, thread.turn.reply)
      }
      dropDoubtfulCalls(thread)
      noteOutput(thread.silence, ref, thread.facts.streams === true)
      break
    case 'compaction':
      if (event.phase === 'end') noteCompaction(thread, ref)
      thread.retries = undefined
      noteInput(thread.silence, ref)
      break
  }
}

/** The model has gone on, so the row that could not be read did hold their results. */
function dropDoubtfulCalls({ openCalls }: Thread): void {
  for (const [id, open] of openCalls) if (open.mayBeOver) openCalls.delete(id)
}

function foldBackground(thread: Thread, event: AgentEvent, ref: EventRef): void {
  switch (event.kind) {
    case 'job-start':
      break
    case 'job-end':
      // Some agents log the end of every foreground command too, which is no advance of its own.
      if (!thread.unfinished.jobs.has(event.id)) return
      break
    case 'subagent-start': {
      // A tool of any name can turn out to be waiting on a sub-agent.
      const open = openCall(thread, event.callId)
      if (open) open.call = { ...open.call, role: 'delegate' }
      thread.delegations.set(event.id, { label: event.label, callId: event.callId, startedAt: event.at })
      break
    }
    case 'subagent-end': {
      const { label = '', startedAt = event.at } = thread.delegations.get(event.id) ?? {}
      thread.delegations.set(event.id, { label, startedAt, endedAt: event.endedAt ?? event.at })
      break
    }
    default:
      return
  }
  noteInput(thread.silence, ref)
}
