import type { EventRef, Failure, UsageLimit } from '../events/events.ts'
import type { Owner } from '../events/presence.ts'

export type AlarmState = 'dangerous' | 'erroring' | 'stuck' | 'waiting'
export type State = AlarmState | 'running' | 'idle'

export const STATE_OF_REASON = {
  destructive: 'dangerous',
  died: 'erroring',
  'turn-failed': 'erroring',
  retrying: 'erroring',
  failing: 'erroring',
  'tool-overdue': 'erroring',
  loop: 'stuck',
  silent: 'stuck',
  'wake-overdue': 'stuck',
  approval: 'waiting',
  question: 'waiting',
  plan: 'waiting',
  'handed-back': 'waiting',
  background: 'running',
  scheduled: 'running',
  tool: 'running',
  working: 'running',
  closed: 'idle',
  expired: 'idle',
  interrupted: 'idle',
  unattended: 'idle',
  unknown: 'idle',
} as const satisfies Record<string, State>

export type Reason = keyof typeof STATE_OF_REASON

export type Cause = 'capacity' | 'access' | 'context' | 'model' | 'tool' | 'task' | 'process'

/** Why a command could not be checked: it is over a limit, or it is PowerShell and the parser cannot start. */
export type Unchecked = 'too-long' | 'no-parser'

/** Why a verdict holds. Its text comes from a log: it is shortened and has secrets masked, but is not escaped. */
export interface Evidence {
  /** For a pending request. An inferred one is worded as "probably". */
  basis?: 'exact' | 'inferred'
  /** Absent from an approval whose command is not visible. */
  call?: { tool: string; subject: string }
  /** The destructive part of the command. */
  destructive?: string
  /** The command that awaits approval may be destructive in a part that was not checked. */
  unchecked?: Unchecked
  /** What a failing call printed. */
  error?: string
  failure?: Failure
  /** Retries, failed calls or rounds of a loop. */
  count?: number
  /** How many calls make one round of a loop. */
  cycle?: number
  /** For a loop that is not of calls: what begins each round. A continuation comes from a goal or a Stop hook. */
  restartedBy?: 'continuation' | 'compaction'
  /** The limit that a silence or a call has passed. */
  limitMs?: number
  /** The closing question or stated failure of the turn's last reply, or else its first sentence. */
  reply?: string
  /** The turn ended with no reply. */
  noReply?: boolean
  turnMs?: number
  /** When the agent will go on by itself, or should have. For a watch, the latest such time. */
  goesOnAt?: number
  /** When the usage limit that stopped the agent resets. */
  resetsAt?: number
  /** That time has come, and the session is still stopped. */
  hasReset?: boolean
  /** A background command that is still running. */
  job?: string
  /** The editor that a command waits in, such as `vi`. */
  editor?: string
  /** Present when the verdict is about a sub-agent: its label, which may be empty. */
  subagent?: string
  first?: EventRef
  last?: EventRef
}

/** Activity in 56 equal buckets. */
export interface Band {
  from: number
  to: number
  buckets: number[]
}

export interface SessionView {
  /** Unique among all agents and hosts. */
  key: string
  agent: string
  agentName: string
  id: string
  /** Set for a session on another machine. */
  host?: string
  cwd: string
  /** The name of its repository, which worktrees share, or else of its folder. */
  project: string
  /** The repository's main folder, where git's files could be read. */
  repository?: string
  branch?: string
  /** What sets it apart from other sessions on the same branch, such as its agent's name. */
  qualifier?: string
  /** The session's own title, else the start of its first prompt. */
  title: string
  /** The start of a later prompt that set it another task. */
  task?: string
  state: State
  reason: Reason
  since: number
  evidence: Evidence
  cause?: Cause
  /** A usage limit that is nearly used up. It may have reset since. */
  limit?: UsageLimit
  /** Present in an alarm state. Every process names the same episode alike. */
  episode?: string
  /** This episode began while Beckon watched, so it deserves one notification. Holds for as long as it lasts. */
  fresh: boolean
  /** The user has seen this episode, or it is from before Beckon started. */
  seen: boolean
  dismissed: boolean
  owner: Owner
  pid?: number
  /** The session's log, then its sub-agents'. */
  files: string[]
  startedAt: number
  lastEventAt: number
  band: Band
}

export type ProblemCode =
  | 'unreadable'
  | 'corrupt'
  | 'oversized'
  /** WebAssembly cannot start, so the parser for PowerShell or the decoder for zstd is missing. */
  | 'powershell-unchecked'
  | 'compressed-unreadable'
  /** A log has lost the row that names its session. */
  | 'headerless'
  | 'unknown-format'
  /** A live log grows, but yields no known event. `detail` is the agent's version. */
  | 'not-understood'
  /** The agent keeps sessions in a database, and its logs may be frozen. */
  | 'database-store'
  | 'root-missing'
  /** Reads of a root hang, as on a dead network mount. */
  | 'root-not-answering'
  /** A sub-agent has a call open, and its session's log is missing. */
  | 'orphan'
  | 'watch-failed'
  /** Listing this machine's processes fails or is slow. */
  | 'process-list'
  | 'settings-unreadable'
  /** `key` names the setting. */
  | 'bad-setting'
  | 'cannot-save'
  /** No Linux panel shows tray icons. */
  | 'no-tray'
  | 'notifications-failed'
  /** Another program holds the keys in `detail`. */
  | 'shortcut-taken'
  | 'phone-failed'
  | 'on-alert-failed'
  | 'remote-unreachable'
  | 'remote-invalid'
  | 'sidecar-stopped'
  | 'internal'

export interface Problem {
  code: ProblemCode
  agent?: string
  host?: string
  path?: string
  key?: string
  /** The system's or library's own words. Untrusted text. */
  detail?: string
  /** How many lines, frames or files. */
  count?: number
}

export interface WatchedFolder {
  agent: string
  agentName: string
  path: string
  exists: boolean
  logs: number
}

export interface Snapshot {
  at: number
  /** The dot. */
  state: State
  /** Most pressing first. */
  sessions: SessionView[]
  problems: Problem[]
  folders: WatchedFolder[]
  /** When the machine last woke from sleep. */
  wokeAt?: number
}

/** A session changed its state or reason, or began a new episode. */
export interface Change {
  at: number
  /** True at most once per episode, before snooze, mute and focus have their say. */
  notify: boolean
  session: SessionView
}

export const sessionKey = (agent: string, id: string): string => `${agent}:${id}`

export const isAlarm = (state: State): state is AlarmState => state !== 'running' && state !== 'idle'
