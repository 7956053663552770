import {
  type AgentEvent,
  type CallOutcome,
  type EventRef,
  refOf,
  type SessionFacts,
  type ToolCall,
} from '../engine/events/events.ts'

const CALLS_KEPT = 16
/** A prompt as short as "yes, go on" means little without the one before it. */
const SHORT_PROMPT = 24

export interface Step {
  ref: EventRef
  call: ToolCall
  outcome: CallOutcome | 'running' | 'unknown'
}

/** A to-do update is no step of the work. */
export const isRealCall = (event: AgentEvent): event is AgentEvent & { kind: 'call' } =>
  event.kind === 'call' && event.call.role !== 'todo'

/** The recent past of one session, from which a request is made. No tool output ever enters it. */
export class RecentSteps {
  readonly facts: Pick<SessionFacts, 'id' | 'cwd' | 'model'> = {}
  /** `followUp` is a short prompt that came after `text`. */
  goal?: { ref: EventRef; text: string; followUp?: string }
  reasoning?: { ref: EventRef; text: string }
  steps: Step[] = []

  get isEmpty(): boolean {
    return !this.goal && this.steps.length === 0
  }

  get hasOpenCall(): boolean {
    return this.steps.some(({ outcome }) => outcome === 'running')
  }

  stepOf(callId: string): Step | undefined {
    return this.steps.findLast(({ call }) => call.id === callId)
  }

  add(event: AgentEvent): void {
    if (isRealCall(event)) {
      const step: Step = { ref: refOf(event), call: event.call, outcome: 'running' }
      this.steps = [...this.steps.slice(1 - CALLS_KEPT), step]
    } else if (event.kind === 'result') {
      const step = this.stepOf(event.callId)
      if (step) step.outcome = event.outcome
    } else if (event.kind === 'prompt') {
      this.#setGoal(refOf(event), event.text.trim())
    } else if (event.kind === 'reasoning' && event.text.trim()) {
      this.reasoning = { ref: refOf(event), text: event.text }
    } else if (event.kind === 'facts') {
      const { id, cwd, model } = this.facts
      this.facts.id = id ?? event.facts.id
      this.facts.cwd = event.facts.cwd ?? cwd
      this.facts.model = event.facts.model ?? model
    } else if (event.kind === 'gap') {
      this.goal = this.reasoning = undefined
      this.steps = []
    } else if (event.kind === 'turn-end' || event.kind === 'resumed' || event.kind === 'lost') {
      for (const step of this.steps) if (step.outcome === 'running') step.outcome = 'unknown'
    }
  }

  #setGoal(ref: EventRef, text: string): void {
    // A Chinese character says about as much as three letters, and takes three bytes.
    const earlier = Buffer.byteLength(text) < SHORT_PROMPT ? this.goal?.text : undefined
    this.goal = earlier ? { ref, text: earlier, followUp: text } : { ref, text }
    this.reasoning = undefined
  }
}
