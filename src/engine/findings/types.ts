/**
 * What a read of a session's log yields: plain JSON, with codes rather than sentences.
 * Text from a log is shortened and has secrets masked, but is not escaped.
 */
import type { CallOutcome, EventRef, Failure, Tokens, TurnOutcome } from '../events/events.ts'
import type { TextBlock } from '../view/prose.ts'
import type { Evidence, Problem, Reason } from '../view/snapshot.ts'

export type Level = 'warning' | 'critical'

export type Thresholds = Record<Level, number>

export interface FindingOptions {
  identicalCalls: Thresholds
  similarCalls: Thresholds
  cycleRounds: Thresholds
  sameError: Thresholds
  errorRate: Thresholds
  contextUsed: Thresholds
  /** How many of the latest calls the error rules look at. */
  window: number
  /** How many findings are kept. */
  cap: number
}

/** Things that happened and may be fine, but that the user should check. */
export type VerifyRule = 'destructive-ran' | 'outside-workspace' | 'unseen-url'

export type FindingRule =
  'identical-calls' | 'similar-calls' | 'cycle' | 'same-error' | 'error-rate' | 'context-used' | VerifyRule

export interface FindingEvidence {
  tool?: string
  /** The command, path or URL concerned. */
  subject?: string
  /** What the failing call printed. */
  error?: string
  /** What each call of one round of a cycle is about. */
  cycle?: string[]
  /** For `error-rate` and `context-used`, at their peak: `count` is a share of this. */
  outOf?: number
  /** Present when the finding is about a sub-agent: its label, which may be empty. */
  subagent?: string
}

export interface Finding {
  /** Stays the same as the finding grows, and in every read of the log that includes its start. */
  id: string
  rule: FindingRule
  level: Level
  /** Calls, rounds, errors, tokens or times, as the rule has it. */
  count: number
  first: EventRef
  last: EventRef
  evidence: FindingEvidence
}

export interface ToolCount {
  tool: string
  calls: number
  failures: number
}

/** For the whole session. All but `turns` include its sub-agents. */
export interface Counts {
  turns: number
  /** Model replies. */
  steps: number
  /** Requests to the model: those that were answered, retried or given up. */
  modelCalls: number
  toolCalls: number
  /** Tool calls that failed. A denial is not a failure. */
  failures: number
  /** Of model requests. */
  retries: number
  subagents: number
  compactions: number
  /** Every finding raised, kept or not. */
  findings: number
  tokens: Tokens & { total: number }
  /** Most used first. */
  tools: ToolCount[]
}

export interface TurnSummary {
  /** From 1. */
  number: number
  first: EventRef
  last: EventRef
  outcome: TurnOutcome | 'open'
  /** Empty for a turn that no prompt opened. */
  prompt: string
  /** The gist of its last reply, as in a verdict's evidence. */
  reply: string
  failure?: Failure
  toolCalls: number
  failures: number
  filesChanged: number
  tokens: number
}

export type SpineBody =
  | { kind: 'prompt'; text: string }
  /** `subject` is empty where the call is not on disk. */
  | {
      kind: 'approval'
      tool: string
      subject: string
      answer: 'pending' | 'allowed' | 'denied' | 'unanswered'
    }
  /** The user declined or stopped a call, in a log that does not record approvals. */
  | { kind: 'declined'; tool: string; subject: string }
  /** The agent put a question or a plan to the user. `answer` is absent until there is one. */
  | { kind: 'question' | 'plan'; subject: string; answer?: string }
  /** Two or more calls in a row failed. The call and error are the last one's. */
  | { kind: 'failures'; count: number; tool: string; subject: string; error: string }
  | { kind: 'subagent'; label: string; finished: boolean }
  | { kind: 'compaction' }
  | { kind: 'turn-end'; turn: TurnSummary }

export type SpinePoint = SpineBody & { ref: EventRef }

export interface SessionReport {
  agent: string
  agentName: string
  id: string
  cwd: string
  /** The latest that its log names. */
  branch?: string
  /** The session's own title, else the start of its first prompt. */
  title: string
  model?: string
  /** The session's log, then its sub-agents'. */
  files: string[]
  startedAt: number
  lastEventAt: number
  counts: Counts
  /** Newest first. */
  findings: Finding[]
  /** Oldest first. The newest 1,000 at most. */
  turns: TurnSummary[]
  /** Newest first. At most 30. */
  spine: SpinePoint[]
  /** What could not be read, and so is missing from the rest. */
  problems: Problem[]
}

/** An alarm that the monitor raised. A log alone cannot tell: most approvals leave no trace in it. */
export interface RaisedAlarm {
  at: number
  reason: Reason
}

export interface LastReply {
  at: number
  blocks: TextBlock[]
}

/** The user's last prompt, and the last thing that the agent has said since. */
export interface LastExchange {
  promptedAt?: number
  reply?: LastReply
}

export interface AwaySummary {
  since: number
  turnsFinished: number
  /** Turns that ended on an error. They are not among `turnsFinished`. */
  turnsFailed: number
  /** `paths` has the latest few, relative to the workspace where they are inside it. */
  filesChanged: { count: number; paths: string[] }
  /** Hand-backs are left out, being the turns that finished. */
  alarms: { reason: Reason; count: number }[]
  /** Newest first. */
  toVerify: Finding[]
}

export type EventLineKind =
  | 'prompt'
  | 'reasoning'
  | 'text'
  | 'call'
  | 'result'
  | 'retry'
  | 'approval-asked'
  | 'approval-decided'
  | 'job-start'
  | 'job-end'
  | 'subagent-start'
  | 'subagent-end'
  | 'compaction'
  | 'turn-end'

/** One of the events around a point. */
export interface EventLine {
  ref: EventRef
  kind: EventLineKind
  /** May be empty. */
  text: string
  tool?: string
  /** Of a result, an approval's answer (`ok` or `denied`) or a turn. */
  outcome?: CallOutcome | TurnOutcome
  /** This is the event that was asked for, or the nearest to it. True of exactly one line. */
  focus: boolean
}

/** How the session's own agent is doing now. It is for the model: a person is never shown a score. */
export interface Health {
  status: 'healthy' | Level
  calls: number
  errors: number
  /** Over the window of latest calls, from 0 to 1. */
  errorRate: number
  /** From a call to its result, less the wait for an approval. Polls and waits on others are left out. */
  meanLatencyMs: number
  mostUsedTool?: string
  loopRisk: number
  /** The findings that still hold, most severe first. */
  reasons: Finding[]
  /** The trouble that the user is being shown. With one, the status is always critical. */
  alarm?: { reason: Reason; evidence: Evidence }
}
