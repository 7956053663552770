import type { AgentRoot } from '../agents/agent.ts'
import type { AgentEvent } from '../engine/events/events.ts'
import type { Change, Problem, SessionView, Snapshot, WatchedFolder } from '../engine/view/snapshot.ts'
import type { Polled } from '../os/polling-thread.ts'
import type { Marks } from '../store/marks.ts'
import type { SessionMemory } from '../store/session-memory.ts'
import type { Settings } from '../store/settings-schema.ts'
import type { Watched } from './file-watcher.ts'
import type { StartProcess } from './isolated-root.ts'
import type { SleepDetector } from './sleep-detector.ts'
import type { UnseenAlarms } from './unseen-alarms.ts'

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
  /** So does one in these files, within 2 s. A folder's watch hears nothing of a file in it that is a link. */
  alsoPoll?: string[]
  clock?: Clock
  /** Makes one pass and then rests. With `at`, the files alone are judged against that time: no process, socket or mark is asked. */
  pass?: { at?: number }
  /** Starts the process that reads a root which may hang. `false`: this is that process. */
  startProcess?: StartProcess | false
}

export interface MonitorEvents {
  /** After the first read, then whenever a verdict, a mark, a title or a problem has changed. */
  snapshot: [Snapshot]
  change: [Change]
  /** The monitor is polling. Other code should poll now too, because waking the process costs more than the work.  */
  look: []
  /** Appended to a session's own log while it was watched. Never history, never a sub-agent's. */
  event: [sessionKey: string, AgentEvent]
}

export interface Monitor {
  readonly marks: Marks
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

export interface PollRequest {
  /** Nothing suggests a change, and the watchers work, so presence need not be read. */
  isRoutine: boolean
  historyShare: number
}

/** One root's sessions, kept apart so that a root which throws, hangs or is slow holds up no other. */
export interface Compartment {
  readonly root: AgentRoot
  /** When a verdict may next change by time alone. */
  readonly dueAt: number
  /** When a log last changed. */
  readonly grewAt: number
  /** Never rejects. Resolves once what is on disk has been judged, or the root is found not to answer. */
  poll(request: PollRequest): Promise<void>
  /** Tells that it can go without the next routine poll, as it is quiet and would be woken by any change. */
  rest(now: number): boolean
  /** A quick look for what a watch may have missed, in place of a poll while every root rests. */
  needsPoll(now: number): boolean
  /** What must be polled for it while it rests. */
  toPoll(): Polled[]
  toWatch(now: number): Watched[]
  /** One of the paths from `toWatch` or `toPoll` may have changed. */
  wake(path: string): void
  sessions(now: number): SessionView[]
  problems(): Problem[]
  folder(): WatchedFolder
  applySettings(settings: Settings): void
  close(): Promise<void>
}

export interface CompartmentContext extends Pick<MonitorOptions, 'pass' | 'dataFolder'> {
  time: SleepDetector
  marks: Marks
  memory: SessionMemory
  unseenAlarms: UnseenAlarms
  onChanges(from: Compartment, changes: readonly Change[]): void
  /** Sessions have changed in ways that can wait for the next poll, such as their bands. */
  onStale(): void
  onEvent(sessionKey: string, event: AgentEvent): void
}
