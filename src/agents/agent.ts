import type { EventBody } from '../engine/events/events.ts'
import type { Presence } from '../engine/events/presence.ts'
import type { Problem, SessionView } from '../engine/view/snapshot.ts'
import type { AgentHook } from '../hook/agent-hook.ts'
import type { ReadClues } from '../mcp/caller-clues.ts'
import type { Polled } from '../os/polling-thread.ts'
import type { ProcessInfo } from '../os/processes.ts'
import type { SessionFormat } from '../sessions/store.ts'
import type { AgentSetup } from '../setup/agent-setup.ts'
import type { Settings } from '../store/settings-schema.ts'

/** One parsed line of a log. Nothing about its members can be trusted. */
export type Row = Record<string, unknown>

/** `at` is undefined for a row with no time, which then takes that of the row before. `event` is kept, so pass a new object. */
export type Emit = (at: number | undefined, event: EventBody, subagentId?: string) => void

export interface DecoderOptions {
  file: string
  /** The user's own tools that take a shell command. */
  shellTools: Settings['shellTools']
}

/** Turns one log's rows into events, in file order. The session's id must be among its first facts. */
export interface Decoder {
  /** Returns false for a row that it does not know, as opposed to one that it knows to skip. */
  decode(row: Row, emit: Emit): boolean
  /** The next row is from much later in the log. */
  skipAhead?(): void
  /**
   * Present while it holds back an event that a row written a moment later could undo: the time, on the log's
   * clock, by which that row would have come. If the log has not grown by then, `settle` sends the event.
   */
  readonly settlesAt?: number
  settle?(emit: Emit): void
}

/** Thrown by a decoder for a log that it must not guess at. The message names the version. */
export class UnknownFormatError extends Error {}

export interface Root {
  /** The agent's home. */
  path: string
  /** Its process ids and locks are this machine's. */
  local: boolean
}

/** A session or sub-agent whose log has been read. */
export interface KnownLog {
  id: string
  parentId?: string
  file: string
  /** The folder that it works in. */
  cwd?: string
  lastEventAt: number
}

export interface PresenceReport {
  /** By session or sub-agent id. An absent one has an unknown owner. */
  sessions: Map<string, Presence>
  /** The ids of sessions that the agent has loaded, so that their logs are followed however old they are. */
  loaded?: string[]
  problems?: Problem[]
}

export interface PresenceOptions {
  root: AgentRoot
  settings: Settings
  /** `files`: ask no process, lock, socket or file of Beckon's own, and report every owner as unknown. */
  sources: 'files' | 'all'
  /** Call this when something has changed, to be read again at once. */
  wake(): void
}

export interface PresenceSource {
  /** Small folders, which may not exist yet. A change in one has presence read again at once. */
  watchFolders?: string[]
  /** For a source with no folder to watch: a file that changes when the agent loads a session. */
  polledFile?: Polled
  /** Called about once a second, so it must be cheap. While it is slow, its last answer is used. */
  read(logs: readonly KnownLog[], now: number): Promise<PresenceReport>
  close?(): void
}

/** All that is particular to one agent. Every command loads this for every agent, so the rest is imported on demand. */
export interface Agent {
  /** Public: JSON output and the settings carry it. */
  id: string
  name: string
  /** The environment variables that move its files. */
  variables: readonly string[]
  /** Its folder, when it is started with these variables. A relative path is below the user's home. */
  home(variables: Record<string, string | undefined>): string
  /** The one of them that moves only its sessions. A full path in it is watched as a root of its own. */
  sessionsVariable?: string
  /** Where some of its releases or installs keep their files instead, below the user's home. */
  otherHomes?: readonly string[]
  /** The names of files that hold its sessions and are not JSON lines, for `replay` of a folder. */
  otherSessionFiles?: RegExp
  /** Settings of its own, which its presence source reads. */
  settingKeys?: readonly (keyof Settings)[]
  /** The sidecar may use a session's own model, when the settings name none. */
  hasCheapModels?: boolean
  /** Its log may lack a command that awaits approval, which its hook hands over. The popover offers that hook. */
  withholdsCommands?: boolean
  loadFormat(): Promise<SessionFormat>
  /** What tells whether a session is alive or asking, besides its log. */
  loadPresence?(): Promise<(options: PresenceOptions) => PresenceSource>
  /** The program and arguments that continue a session, when run in its folder. */
  resumeCommand?(sessionId: string): string[]
  /** Where the user interface of the process with this command line is, unless that is its terminal. */
  linkTo?(command: readonly string[]): string | undefined
  /** The process whose terminal shows a live session, where presence gave none. It may start programs. */
  findTerminal?(session: SessionView, running: readonly ProcessInfo[]): Promise<number | undefined>
  /** How `beckon hook` reads this agent's payloads. */
  loadHook?(): Promise<AgentHook>
  /** The files in which `beckon setup` registers Beckon. */
  loadSetup?(): Promise<AgentSetup>
  /** How `beckon mcp` tells which of this agent's sessions is calling. */
  loadCaller?(): Promise<ReadClues>
}

export interface AgentRoot extends Root {
  agent: Agent
  /** Named in the settings, so its absence is a problem. */
  configured?: boolean
}
