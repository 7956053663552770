import type { ToolCall } from './events.ts'

export type Owner = 'alive' | 'gone' | 'unknown'

/** An approval prompt, as Beckon's plug-in saw it open. */
export interface OpenPrompt {
  callId: string
  at: number
}

/** The agent's own, exact word on what it is doing, from outside its log. */
export interface Activity {
  /**
   * `idle`: no turn is in progress, whatever the log says. `prompts`: it tells only of approvals.
   * `asked`: a prompt opened then, in the session or a sub-agent. The agent may never report the answer.
   */
  kind: 'busy' | 'idle' | 'approval' | 'question' | 'prompts' | 'asked'
  since: number
  /** It was already so at the first look, and `since` is only the time of that look. */
  foundSo?: boolean
  /** It speaks for the sub-agents too, and does not say which of them is asking. */
  coversSubagents?: boolean
  /** The call that awaits approval, where the agent handed it over. */
  call?: ToolCall
  /** The same as the agent displays it, which may differ in white space. Used where the log does not name the call. */
  displayedCall?: ToolCall
  /** Every approval prompt that is open. Each counts after `settlesAfterMs`, as the agent may answer it by itself. */
  prompts?: readonly OpenPrompt[]
  settlesAfterMs?: number
  /** With `asked`: the prompt is for one of these tools, and the call's subject has this `resultKey`. */
  tools?: readonly string[]
  subjectKey?: number
  /** With `asked`: another report follows as soon as the call is approved. */
  reportsAnswer?: boolean
  /** With `asked`: the start of a command, which would show the answer, cannot be seen. */
  hidesCommands?: boolean
}

/** What can be known about a session, or one sub-agent, besides its log. */
export interface Presence {
  owner: Owner
  /** With `gone`: it left in an orderly way. */
  deliberateExit?: boolean
  /** A process on this machine whose ancestry leads to the session's terminal or window. */
  pid?: number
  /** The process that starts its commands, where that is not `pid` or a process below it. */
  workerPid?: number
  /** Its commands run out of sight, as in a container, so a missing process shows nothing. */
  hidesCommands?: boolean
  /** When the owner started. Sub-agents that fell silent before then were another process's. */
  startedAt?: number
  activity?: Activity
}

/** A child process of an agent, together with all that it has started. */
export interface SeenCommand {
  startedAt: number
  /** It still runs if this is the time of the latest check. */
  lastSeenAt: number
  leadsSession: boolean
  /** Its own command line, then those of its descendants. They are compared, and never shown. */
  commandLines: string[]
  /** When it was last seen to compute, read or write more than a trickle. */
  busyAt?: number
  /** A terminal editor that git has opened with no terminal to read from. */
  editor?: { name: string; pid: number; startedAt: number }
}

/** The commands that an agent's process runs, or ran while its calls were open. */
export interface ProcessEvidence {
  checkedAt: number
  commands: SeenCommand[]
  /** The process works for other sessions or sub-agents too, so a command may be theirs. */
  isShared: boolean
}
