import type { Decoder, DecoderOptions, Row } from '../agents/agent.ts'
import type { AgentEvent, CallOutcome, ToolCall } from '../engine/events/events.ts'

/** The call that a hook was run for. The log may not have it yet, and hardly ever has its result. */
export interface FinishedCall {
  /** Its id in the log. */
  id: string
  /** As the decoder would give it, where the payload tells that much. */
  call?: ToolCall
  result?: { outcome: CallOutcome; text: string }
}

export interface HookContext extends Pick<DecoderOptions, 'shellTools'> {
  /** The latest events of the log. */
  events: readonly AgentEvent[]
}

/** How to read one agent's hook payloads. Every hook call loads all of these, so they import little. */
export interface HookDialect {
  agentId: string
  recognises(payload: Row): boolean
  /** Its log may withhold a call that awaits approval. */
  withholdsPendingCalls?: boolean
  /** The log of the agent or sub-agent that the hook was run for. */
  logOf(payload: Row): string | undefined
  loadDecoder(options: DecoderOptions): Promise<Decoder>
  finishedCall(payload: Row, context: HookContext): FinishedCall
}
