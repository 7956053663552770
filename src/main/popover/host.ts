import type { Rectangle } from 'electron'
import type { Change, Problem, SessionView, Snapshot } from '../../engine/view/snapshot.ts'
import type { Destination, SecretState, SnoozeChoice } from '../../renderer/contract.ts'
import type { Settings } from '../../store/settings-schema.ts'
import type { Language } from '../../text/language.ts'

/** One secret in the system's keeping. The popover can replace it, but never read it. */
export interface SecretSlot {
  /** Asked at each showing of its form, so it must not wake a keychain. */
  state(): SecretState
  /** Undefined forgets it. Throws if it cannot be saved. */
  set(secret: string | undefined): void | Promise<void>
}

/** What the popover needs from the app around it. */
export interface PopoverHost {
  /** Where it remembers when the user last looked. */
  dataFolder: string
  /** With bands that reach to now, and with the app's own problems too. */
  snapshot(): Snapshot
  /** Fires when the snapshot, the settings or the snooze has changed. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void
  /** The monitor's `change` events, for as long as the app runs. */
  onChange(listener: (change: Change) => void): void
  language(): Language
  /** All zero where the platform does not tell. */
  trayBounds(): Rectangle
  markSeen(episodes: readonly string[]): void
  dismiss(episode: string): void
  /** False when there is no way there, and the user gets the resume command instead. */
  goToSession(session: SessionView): Promise<boolean>
  snoozedUntil(): number | undefined
  snooze(choice: SnoozeChoice): void | Promise<void>
  settings(): Settings
  /** Replaces one value in the settings file, such as `['notify', 'stuck']` or `['mutedProjects']`. Null removes it. */
  changeSetting(path: readonly string[], value: unknown): void | Promise<void>
  openSettingsFile(): void | Promise<void>
  startsAtLogin(): boolean | Promise<boolean>
  setStartAtLogin(on: boolean): void | Promise<void>
  testNotification(): void
  phoneToken(origin: string): SecretSlot
  /** Resolves to why the message was not delivered, if it was not. */
  testPhone(): Promise<Problem | undefined>
  sidecarKey(origin: string): SecretSlot
  startDemo(): void
  quit(): void
}

export interface Popover {
  /** Opens on the list of sessions unless told otherwise. An open popover goes there and takes the focus. */
  open(destination?: Destination): void
  /** For a click on the tray icon. */
  toggle(): void
}
