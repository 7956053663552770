import type { ToolCall } from './events.ts'

export type Owner = 'alive' | 'gone' | 'unknown'

/** The agent's own, exact word on what it is doing, from outside its log. */
export interface Activity {
  /** `idle`: no turn is in progress, whatever the log says. */
  kind: 'busy' | 'idle' | 'approval' | 'question'
  since: number
  /** It was already so at the first look, and `since` is only the time of that look. */
  foundSo?: boolean
  /** It speaks for the sub-agents too, and does not say which of them is asking. */
  coversSubagents?: boolean
  /** The call that awaits approval, where the agent handed it over. */
  call?: ToolCall
}

/** What can be known about a session, or one sub-agent, besides its log. */
export interface Presence {
  owner: Owner
  /** With `gone`: it left in an orderly way. */
  deliberateExit?: boolean
  /** A process on this machine whose ancestry leads to the session's terminal or window. */
  pid?: number
  /** When the owner started. Sub-agents that fell silent before then were another process's. */
  startedAt?: number
  activity?: Activity
}
