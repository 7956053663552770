/** What every agent's log is decoded into. Nothing here is particular to one agent. */

/** Where an event is on disk, so that its surroundings can be read again on demand. */
export interface EventRef {
  /** Epoch ms, on the log's own clock. */
  at: number
  file: string
  /** Byte offset of the line or zstd frame that holds the event. */
  offset: number
  /** Its position among the events of that line or frame. */
  index: number
}

export type Dialect = 'bash' | 'powershell'

export interface ShellCommand {
  text: string
  dialect: Dialect
  /** Where it runs, if the call names a folder. May be relative to the session's. */
  cwd?: string
}

export type CallRole =
  | 'shell'
  | 'read'
  | 'write'
  /** A web search or fetch. */
  | 'web'
  /** Waits on other work, so repeating it is healthy. */
  | 'poll'
  /** Starts a sub-agent, or only waits on one. */
  | 'delegate'
  /** While it is open, the user owes an answer. */
  | 'question'
  | 'plan'
  /** While it is open, the user owes a permission. */
  | 'permission'
  /** A to-do update: it neither counts towards a run of calls nor breaks one. */
  | 'todo'
  | 'other'

/** A call of a tool that the agent does not ship, such as an MCP server's. */
export interface ForeignCall {
  tool: string
  args: unknown
}

export interface ToolCall {
  id: string
  tool: string
  role: CallRole
  /** As the model sent them. Two calls are the same when tool and arguments are. */
  args: unknown
  /** What the call is about, for a person: its command, path, query, URL or question. */
  subject: string
  /** The shell commands that it runs. */
  commands?: ShellCommand[]
  /** The call itself if its tool is not the agent's own, or the calls of such tools in its script. */
  foreignCalls?: ForeignCall[]
  /** Its script is over a limit, so it may do more than is listed here. */
  isPartlyRead?: boolean
  /** The files that it writes. */
  writes?: string[]
  /** The script call that this one is nested in, where both are logged. */
  parentId?: string
  /** The longest that it may run, by its own arguments or the agent's default. */
  timeoutMs?: number
  /** It does nothing but let `timeoutMs` pass. */
  sleeps?: boolean
  /** The model reply that holds it, where results can land between the calls of one reply. */
  replyId?: string
  /** Open for longer than this, it is probably awaiting an approval that the log does not show. */
  probablyPendingAfterMs?: number
  /** It does not queue behind the calls before it, so it can await an approval while they run. */
  isParallel?: true
  /** It can be under way while none of its `commands` runs, so a missing process does not show an approval. */
  mayRunWithoutProcess?: boolean
}

export type FailureKind =
  'quota' | 'rate-limit' | 'overloaded' | 'network' | 'access' | 'context' | 'output-limit' | 'other'

/** Why a model request failed. */
export interface Failure {
  kind: FailureKind
  /** The provider's own words, out of any JSON wrapping. */
  message: string
  /** When the limit that was hit resets, in epoch ms, where the log tells. */
  resetsAt?: number
}

/** How much of the account's allowance is used. */
export interface UsageLimit {
  usedPercent: number
  resetsAt: number
}

/** What a log says about its session. Each field keeps its last value. */
export interface SessionFacts {
  id?: string
  /** Set for a sub-agent only. A user's fork is a session of its own. */
  parentId?: string
  /** The id by which its parent's log knows a sub-agent, where that is not `id`. */
  alias?: string
  cwd?: string
  /** The git branch of that folder. */
  branch?: string
  title?: string
  model?: string
  contextWindow?: number
  /** The fullest of its limits. */
  limit?: UsageLimit
  /** The agent's release or log format, to name when it is not understood. */
  version?: string
  /** A run with no user at it, which exits when its turn ends. */
  headless?: boolean
  /** A plug-in or another program sends the prompts and reads the replies. */
  drivenByProgram?: boolean
  /** The agent reports being busy even when all its work is done. */
  staysBusy?: boolean
  /** The log says that its process has left the session in an orderly way. False again once it is resumed. */
  exited?: boolean
  /** The same from a file beside the log, which gives the time. It holds until the session goes on. */
  exitedAt?: number
  /** The user can stop a turn without a row, so a silence is no proof of a hang. */
  hidesInterrupts?: boolean
  /** The log shows tokens as they stream, so a silence is a real one. */
  streams?: boolean
  /** `logged`: the log records them. `never`: no human is asked. `unlogged` (the default): one may be pending unseen. */
  approvals?: 'logged' | 'never' | 'unlogged'
}

/** Disjoint counts: each token of a model reply is in exactly one. */
export interface Tokens {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

/** `denied` covers a refusal, a cancellation and an interrupt, none of which is a failure. */
export type CallOutcome = 'ok' | 'failed' | 'denied'

/** `plan`: the turn completed with a plan that awaits the user's approval. */
export type TurnOutcome = 'completed' | 'plan' | 'failed' | 'interrupted'

export type EventBody =
  /** No sign of activity. */
  | { kind: 'facts'; facts: SessionFacts }
  /** Needed only for a turn that no prompt opens. Does nothing in a turn that has just begun. */
  | { kind: 'turn-start' }
  /** The user's own words, or a sub-agent's task. Opens a turn if none is open. */
  | { kind: 'prompt'; text: string }
  /** A goal or a Stop hook, not the user, sends the model back to work. Opens a turn if none is open. */
  | { kind: 'continuation' }
  /** The first attempt at a model request. */
  | { kind: 'request' }
  /** The log does not say yet whether it is retried. If nothing follows in time, the turn has ended with it. */
  | { kind: 'request-failed'; failure: Failure; endsTurnAfterMs: number }
  /** `mayEndTurn`: the log would not show if this attempt were never made. */
  | { kind: 'retry'; failure?: Failure; delayMs?: number; mayEndTurn?: boolean }
  /** Tokens are streaming. */
  | { kind: 'heartbeat' }
  | { kind: 'reasoning'; text: string }
  /** `mayEndTurn`: the log cannot show whether this reply was the turn's last. */
  | { kind: 'text'; text: string; mayEndTurn?: boolean }
  /** Once per model reply, and no sign of activity. `continues`: more tokens of the reply counted last. */
  | { kind: 'usage'; tokens: Tokens; continues?: boolean }
  /** Opens a turn if none is open. */
  | { kind: 'call'; call: ToolCall }
  /** Proof that the call needed no approval, or got it, and has begun to run. */
  | { kind: 'call-running'; callId: string }
  /**
   * Always after its call. `text` is free of per-call noise such as chunk ids and wall time.
   * `unchecked`: it was denied because the agent's own safety check could not rule on it.
   */
  | { kind: 'result'; callId: string; outcome: CallOutcome; text: string; unchecked?: true }
  /**
   * `settlesAfterMs`: the agent also logs asks that it answers by itself, so this one counts only after that time.
   * `mayBeAnswered`: the log will not show the answer, so the wait is only inferred.
   */
  | {
      kind: 'approval-asked'
      id: string
      callId?: string
      tool?: string
      settlesAfterMs?: number
      mayBeAnswered?: true
    }
  | { kind: 'approval-decided'; id: string; allowed: boolean }
  /** The agent asks the user something, and goes on without the answer. */
  | { kind: 'question'; text: string }
  /**
   * A command goes on in the background. `wakes`: its end would start a new turn.
   * `endsBy`: it is a watch, which wakes the agent at each event and at this time at the latest.
   */
  | { kind: 'job-start'; id: string; label: string; wakes: boolean; endsBy?: number; runsSubagents?: boolean }
  | { kind: 'job-end'; id: string }
  /** A turn will start by itself at `dueAt`. A timer that repeats is set again, under the same id, at each tick. */
  | { kind: 'timer-set'; id: string; dueAt: number; isEstimate?: boolean; endsWithProcess?: boolean }
  | { kind: 'timer-end'; id: string }
  /** `id` is the sub-agent's own session id. `callId` is a call that stays open until it ends. */
  | { kind: 'subagent-start'; id: string; label: string; callId?: string }
  /** `endedAt`: when it ended, if the news came later. */
  | { kind: 'subagent-end'; id: string; endedAt?: number }
  | { kind: 'compaction'; phase: 'start' | 'end' }
  /** Does nothing when no turn is open. `unattended`: it is imported history, or asked for no notification. */
  | { kind: 'turn-end'; outcome: TurnOutcome; failure?: Failure; unattended?: boolean }
  /** Another process took the session over, so nothing that was open still is. */
  | { kind: 'resumed' }
  /** The middle of a large log was left unread. The reader sends this, never a decoder. */
  | { kind: 'gap' }
  /** Rows could not be read or understood, so anything may have happened. The reader sends this too. */
  | { kind: 'lost' }

export type AgentEvent = EventBody &
  EventRef & {
    /** The sub-agent that it belongs to, where one writes into its parent's log. */
    subagentId?: string
  }

export type EventOf<Kind extends AgentEvent['kind']> = Extract<AgentEvent, { kind: Kind }>

export const refOf = ({ at, file, offset, index }: EventRef): EventRef => ({ at, file, offset, index })

/** Whether the event shows that the agent or its user did something. */
export const isActivity = ({ kind }: EventBody): boolean =>
  kind !== 'facts' && kind !== 'usage' && kind !== 'gap' && kind !== 'lost' && kind !== 'resumed'
