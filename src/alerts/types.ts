import type { AgentRoot } from '../agents/agent.ts'
import type { Notice } from '../engine/notify/notices.ts'
import type { Change, Problem, SessionView, Snapshot } from '../engine/view/snapshot.ts'
import type { Clock, Monitor, MonitorOptions } from '../monitor/types.ts'
import type { BeckonPaths } from '../store/paths.ts'
import type { SettingsPatch } from '../store/settings-save.ts'
import type { Settings } from '../store/settings-schema.ts'
import type { SnoozeLength } from '../store/snooze.ts'

export interface UserPresence {
  /** Since the last key or mouse movement. Infinity where there is no sign of the user. */
  idleMs: number
  locked: boolean
}

export interface Notifier {
  show(notice: Notice): void
  /** Called once for a notice that was shown, when it no longer holds. */
  withdraw(id: string): void
}

export interface AlertServiceOptions extends Pick<MonitorOptions, 'startProcess'> {
  paths: BeckonPaths
  notifier: Notifier
  /** Asked only while something is alarming. */
  user(): UserPresence | Promise<UserPresence>
  /** For the phone's messages, when the language setting is `system`. */
  systemLocale: string
  /** The token that was saved for this server, asked for before each message. `BECKON_NTFY_TOKEN` serves where this gives none. */
  phoneToken?(origin: string): string | undefined | Promise<string | undefined>
  /** Whether the session's terminal has the focus, or undefined where that cannot be known. */
  hasFocus?(session: SessionView): Promise<boolean | undefined>
  /** Instead of the agents' own homes and the settings' `roots`. */
  roots?: AgentRoot[]
  /** Follows no `remotes`, and so has no whole state to publish. */
  localOnly?: boolean
  /** Only watches: it sends nothing out, and publishes no state. */
  passive?: boolean
  /** The tray's idea of "away" outranks that of any `watch`. */
  isTray?: boolean
  clock?: Clock
}

export interface AlertServiceEvents {
  /** After the first read, then whenever the monitor's, a remote's or a problem has changed. */
  snapshot: [Snapshot]
  /** Of local and remote sessions alike, after the first snapshot. */
  change: [Change]
  settings: [Settings]
  /** A snooze began, ended or was cancelled, in this process or another. */
  snooze: [until: number | undefined]
}

/** All that happens between the monitor and the user, for the tray and the terminal alike. */
export interface AlertService {
  /** Resolves when the first snapshot has been sent. */
  readonly ready: Promise<void>
  /** This machine's sessions alone, for their events. */
  readonly monitor: Monitor
  /** Returns a function that unsubscribes. */
  on<Name extends keyof AlertServiceEvents>(
    name: Name,
    listener: (...args: AlertServiceEvents[Name]) => void,
  ): () => void
  /** Local and remote sessions, and every problem. */
  snapshot(): Snapshot
  /** Reads the settings and the logs now, without waiting for the next poll. */
  refresh(): Promise<void>
  markSeen(episodes: readonly string[]): void
  dismiss(episode: string): void
  snooze(length: SnoozeLength | 'off'): void
  snoozedUntil(): number | undefined
  settings(): Settings
  /** Saves and applies at once. Returns why it could not. */
  updateSettings(patch: SettingsPatch): Problem | undefined
  /** Replaces the problems that `source` reported before. */
  setProblems(source: string, problems: readonly Problem[]): void
  /** Whether this is the one process that may send anything out. Takes the lock if it is free. */
  isSender(): Promise<boolean>
  /** Sends a test message to the phone. Resolves to why it failed, if it did. */
  testPhone(): Promise<Problem | undefined>
  close(): Promise<void>
}
