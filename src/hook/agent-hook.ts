import type { DecoderOptions, Row } from '../agents/agent.ts'
import type { AgentEvent, CallOutcome, ToolCall } from '../engine/events/events.ts'
import type { Answer, PendingRequest } from '../store/hook-payloads.ts'
import type { ReportedState } from '../store/hook-reports.ts'

/** The call that a hook was run for. The log may not have it yet, and hardly ever has its result. */
export interface FinishedCall {
  /** The call's id in the log. */
  id: string
  /** As the decoder would give it, where the payload tells that much. */
  call?: ToolCall
  result?: { outcome: CallOutcome; text: string }
}

export interface HookContext extends Pick<DecoderOptions, 'shellTools'> {
  /** The latest events of the log. */
  events: readonly AgentEvent[]
}

/** A moment at which the hook may add a line to the model's context. */
export interface ModelMoment {
  /** The log of the agent or sub-agent that the hook was run for. */
  log: string
  /** The JSON that the hook prints to give the model this line. */
  output(line: string): object
  /** For an agent that hands over its requests, so that an answered one does not stay on disk. */
  answer?: Answer
}

export interface CallFinished extends ModelMoment {
  kind: 'call-finished'
  describeCall(context: HookContext): FinishedCall
}

export interface PromptSubmitted extends ModelMoment {
  kind: 'prompt-submitted'
}

/** The agent is asking its user about a call that its log may not show. */
export interface ApprovalAsked {
  kind: 'approval-asked'
  request: Omit<PendingRequest, 'at'>
}

/** The agent has opened a prompt for a call in its log, has started a call, or has fallen idle. */
export interface StateReported {
  kind: 'state-reported'
  sessionId: string
  state: ReportedState
}

export type HookEvent = CallFinished | PromptSubmitted | ApprovalAsked | StateReported

/** Translates one agent's hook payloads. The agent waits for the hook, so this should import little. */
export interface AgentHook {
  /** Whether a payload is certainly this agent's. Asked only when `beckon hook` is given no agent's id. */
  recognises?(payload: Row): boolean
  /** Undefined for a payload that Beckon has no use for. */
  read(payload: Row): HookEvent | undefined
}
