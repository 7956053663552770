import type { AgentRoot } from '../agents/agent.ts'
import type { AgentEvent } from '../engine/events/events.ts'
import type { Change, Snapshot } from '../engine/view/snapshot.ts'
import type { Settings } from '../store/settings-schema.ts'

export interface Clock {
  now(): number
  /** Returns a function that cancels it. */
  after(ms: number, run: () => void): () => void
}

export interface MonitorOptions {
  settings: Settings
  /** By default the agents' own homes, and `roots` from the settings. */
  roots?: AgentRoot[]
  /** Where seen, dismissed and died are shared with other Beckon processes. Without it they stay in memory. */
  dataFolder?: string
  /** A change in one of these folders brings on a `look` at once. */
  alsoWatch?: string[]
  clock?: Clock
}

export interface MonitorEvents {
  /** After the first read, then whenever a verdict, a mark, a title or a problem has changed. */
  snapshot: [Snapshot]
  change: [Change]
  /** The monitor is looking at the disk. Other polling does best to join in, as each waking costs more than its work. */
  look: []
  /** Appended to a session's own log while it was watched. Never history, never a sub-agent's. */
  event: [sessionKey: string, AgentEvent]
}

export interface Monitor {
  /** Resolves when every recent log has been read and the first snapshot sent. */
  readonly ready: Promise<void>
  /** Returns a function that unsubscribes. */
  on<Name extends keyof MonitorEvents>(
    name: Name,
    listener: (...args: MonitorEvents[Name]) => void,
  ): () => void
  /** The latest verdicts, with bands that reach to now. */
  snapshot(): Snapshot
  /** Reads and judges at once, without waiting for the next poll. */
  refresh(): Promise<void>
  markSeen(episodes: readonly string[]): void
  dismiss(episode: string): void
  /** Follows other roots and tools from now on. Nothing alerts again because of it. */
  applySettings(settings: Settings): Promise<void>
  close(): Promise<void>
}
