import { type AgentEvent, type CallOutcome, type EventRef, refOf } from '../engine/events/events.ts'
import { fold } from '../engine/state/fold.ts'
import { createThread, isFinished, isOpen, type TrackedCall } from '../engine/state/thread.ts'
import { keepRecent } from '../util/samples.ts'

const CALLS_KEPT = 16
/** A prompt as short as "yes, go on" means little without the one before it. */
const SHORT_PROMPT = 24

/** A to-do update is no step of the work. */
export const isRealCall = (event: AgentEvent): event is AgentEvent & { kind: 'call' } =>
  event.kind === 'call' && event.call.role !== 'todo'

/** The recent past of one session, from which a request is made. */
export class RecentSteps {
  readonly thread = createThread()
  /** `followUp` is a short prompt that came after `text`. */
  goal?: { ref: EventRef; text: string; followUp?: string }
  reasoning?: { ref: EventRef; text: string }
  steps: TrackedCall[] = []

  get isEmpty(): boolean {
    return !this.goal && this.steps.length === 0
  }

  outcomeOf(step: TrackedCall): CallOutcome | 'running' | 'unknown' {
    if (isFinished(step)) return step.result.outcome
    return isOpen(step, this.thread) && !step.mayBeOver ? 'running' : 'unknown'
  }

  add(event: AgentEvent): void {
    const tracked = fold(this.thread, event)
    if (tracked && isRealCall(event)) {
      keepRecent(this.steps, tracked, CALLS_KEPT)
    } else if (event.kind === 'prompt') {
      this.#setGoal(refOf(event), event.text.trim())
    } else if (event.kind === 'reasoning' && event.text.trim()) {
      this.reasoning = { ref: refOf(event), text: event.text }
    } else if (event.kind === 'gap') {
      this.goal = this.reasoning = undefined
      this.steps = []
    }
  }

  #setGoal(ref: EventRef, text: string): void {
    // A Chinese character says about as much as three letters, and takes three bytes.
    const earlier = Buffer.byteLength(text) < SHORT_PROMPT ? this.goal?.text : undefined
    this.goal = earlier ? { ref, text: earlier, followUp: text } : { ref, text }
    this.reasoning = undefined
  }
}
