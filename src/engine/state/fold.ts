import { RecentMap } from '../../util/recent-map.ts'
import {
  type AgentEvent,
  type EventOf,
  type EventRef,
  isActivity,
  refOf,
  type SessionFacts,
} from '../events/events.ts'
import { MINUTE, type Sleep } from '../time.ts'
import { countEvent, createHistogram } from './band.ts'
import { foldCall, foldResult } from './fold-calls.ts'
import { createRuns } from './runs.ts'
import { noteHeartbeat, noteInput, noteOutput, passTime } from './silence.ts'
import { isMidTurn, type Thread, type Turn } from './thread.ts'

/** Rows are written out of order, results by any amount. Two others in a row this far back show that the clock was set. */
export const MAX_DISORDER = 5 * MINUTE
/** Of approvals, jobs and sub-agents, each. */
const JOBS_KEPT = 200
const CALLS_PER_TURN_KEPT = 2000
/** Of a prompt or a reply, of which only the start is ever shown. */
const TEXT_KEPT = 2000

/** Applies one event to a thread. It works in place, since a log has millions of them. */
export function fold(thread: Thread, event: AgentEvent, sleeps: readonly Sleep[] = []): void {
  if (!isActivity(event)) {
    foldCircumstance(thread, event)
    return
  }
  // With a gap, a turn's start may be in the part that was left unread.
  if (thread.hasGap && !thread.turn && showsTurn(event)) startTurn(thread, refOf(event))
  const ref = noteTime(thread, event, sleeps)
  foldTurn(thread, event, ref)
  foldModel(thread, event, ref)
  foldWork(thread, event, ref, sleeps)
}

const showsTurn = ({ kind }: AgentEvent): boolean =>
  kind === 'text' || kind === 'reasoning' || kind === 'request' || kind === 'heartbeat' || kind === 'turn-end'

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
      if (thread.turn && thread.last) thread.turn.end ??= { event: thread.last, outcome: 'interrupted' }
      thread.turn?.jobs.clear()
      thread.delegations.clear()
      closeEverything(thread)
      break
    case 'gap':
      thread.hasGap = true
      thread.turn = thread.histogram = thread.promptedAt = undefined
      thread.delegations.clear()
      closeEverything(thread)
      break
    case 'lost':
      thread.mayHaveAdvanced = true
      for (const open of thread.openCalls.values()) open.mayBeOver = true
      break
  }
}

export function learnFacts(thread: Thread, facts: SessionFacts): void {
  const known = thread.facts as Record<string, unknown>
  for (const [name, value] of Object.entries(facts)) if (value !== undefined) known[name] = value
}

function closeEverything(thread: Thread): void {
  thread.openCalls.clear()
  thread.approvals.clear()
  thread.retries = undefined
  thread.runs = createRuns()
}

function startTurn(thread: Thread, start: EventRef): Turn {
  closeEverything(thread)
  noteInput(thread.silence, start)
  thread.turn = {
    start,
    mayBeOver: false,
    results: new RecentMap(CALLS_PER_TURN_KEPT),
    jobs: new RecentMap(JOBS_KEPT),
  }
  return thread.turn
}

const openTurn = (thread: Thread, ref: EventRef): Turn =>
  thread.turn && !thread.turn.end ? thread.turn : startTurn(thread, ref)

function foldTurn(thread: Thread, event: AgentEvent, ref: EventRef): void {
  if (thread.turn) thread.turn.mayBeOver = event.kind === 'text' && event.mayEndTurn === true
  switch (event.kind) {
    case 'turn-start':
      startTurn(thread, ref)
      break
    case 'prompt':
      openTurn(thread, ref).results.clear()
      thread.firstPrompt ??= event.text.slice(0, TEXT_KEPT)
      thread.promptedAt = ref.at
      thread.retries = undefined
      thread.runs = createRuns()
      noteInput(thread.silence, ref)
      break
    case 'turn-end':
      endTurn(thread, event, ref)
      break
    case 'compaction':
      thread.retries = undefined
      noteInput(thread.silence, ref)
      break
  }
}

function endTurn(thread: Thread, { outcome, failure }: EventOf<'turn-end'>, ref: EventRef): void {
  if (!thread.turn || thread.turn.end) return
  thread.turn.end = { event: ref, outcome, failure }
  thread.turn.results.clear()
  for (const delegation of thread.delegations.values()) {
    if (thread.openCalls.has(delegation.callId ?? '')) delegation.endedAt ??= ref.at
  }
  closeEverything(thread)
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
      if (thread.turn && event.text.trim()) thread.turn.reply = event.text.slice(0, TEXT_KEPT)
      dropDoubtfulCalls(thread)
      noteOutput(thread.silence, ref, thread.facts.streams === true)
      break
  }
}

/** The model has gone on, so the row that could not be read did hold their results. */
function dropDoubtfulCalls({ openCalls }: Thread): void {
  for (const [id, open] of openCalls) if (open.mayBeOver) openCalls.delete(id)
}

/** A tool of any name can turn out to be waiting on a sub-agent. */
function markAsDelegating({ openCalls }: Thread, callId: string | undefined): void {
  const open = callId === undefined ? undefined : openCalls.get(callId)
  if (open) open.call = { ...open.call, role: 'delegate' }
}

function foldWork(thread: Thread, event: AgentEvent, ref: EventRef, sleeps: readonly Sleep[]): void {
  switch (event.kind) {
    case 'call': {
      const turn = openTurn(thread, ref)
      // What it said before a call is not its answer.
      turn.reply = thread.retries = undefined
      foldCall(thread, turn, event)
      return
    }
    case 'result':
      foldResult(thread, event, sleeps)
      return
    case 'approval-asked':
      thread.approvals.set(event.id, event)
      return
    case 'approval-decided':
      // The calls behind it have waited too.
      if (thread.approvals.delete(event.id))
        for (const open of thread.openCalls.values()) open.runningSince = ref.at
      break
    case 'job-start':
      if (thread.turn) thread.turn.jobs.set(event.id, { label: event.label, wakes: event.wakes })
      break
    case 'job-end': {
      const job = thread.turn?.jobs.get(event.id)
      // Some agents log the end of every foreground command too, which is no advance of its own.
      if (!job) return
      job.endedAt ??= event.at
      break
    }
    case 'subagent-start':
      markAsDelegating(thread, event.callId)
      thread.delegations.set(event.id, { label: event.label, callId: event.callId, startedAt: event.at })
      break
    case 'subagent-end': {
      const { label = '', startedAt = event.at } = thread.delegations.get(event.id) ?? {}
      thread.delegations.set(event.id, { label, startedAt, endedAt: event.at })
      break
    }
    default:
      return
  }
  noteInput(thread.silence, ref)
}
