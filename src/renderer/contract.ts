/** All that passes between the popover's page and the main process. The page names sessions by key. */

import type { EventRef } from '../engine/events/events.ts'
import type { AwaySummary, EventLine, LastReply, SessionReport } from '../engine/findings/types.ts'
import type { HitRate, Note } from '../engine/view/notes.ts'
import type { Problem, Snapshot } from '../engine/view/snapshot.ts'
import type { DiffLine } from '../text/diff-line.ts'
import type { Language } from '../text/language.ts'
import type { WayBack } from '../text/way-back.ts'

export const CHANNELS = { request: 'popover:request', push: 'popover:push' } as const

export const SNOOZE_CHOICES = ['30m', '2h', 'tomorrow', 'off'] as const
export type SnoozeChoice = (typeof SNOOZE_CHOICES)[number]

export const LANGUAGE_CHOICES = ['system', 'en', 'zh', 'fr'] as const
export type LanguageChoice = (typeof LANGUAGE_CHOICES)[number]

/** `own` is the address in the settings file. */
export const ENDPOINT_CHOICES = ['deepseek', 'ollama', 'llama.cpp', 'own'] as const
export type EndpointChoice = (typeof ENDPOINT_CHOICES)[number]

export const NOTIFY_SWITCHES = ['dangerous', 'erroring', 'stuck', 'waiting', 'done'] as const
export type NotifySwitch = (typeof NOTIFY_SWITCHES)[number]

export const SOUNDS = ['dangerous', 'blocked', 'done'] as const
export type Sound = (typeof SOUNDS)[number]

/** A hook that would show Beckon the commands that an agent withholds, and is not set up yet. */
export interface HookOffer {
  agent: string
  agentName: string
  home: string
  /** The agent's settings file that would get the hook. */
  file: string
  /** Absent where the app finds no way to run the hook, and the user gets `setupCommand` instead. */
  diff?: DiffLine[]
  /** Why the file cannot be changed. */
  refusal?: string
}

export const setupCommand = (agent: string): string => `beckon setup ${agent}`

/** `unprotected`: saved, but this system has no keyring to encrypt it with. */
export type SecretState = 'none' | 'protected' | 'unprotected'

export type Destination =
  | { view: 'sessions' | 'welcome' | 'settings' | 'folders' | 'remotes' | 'phone' | 'sidecar' | 'shortcut' }
  /** `unreachable`: going to it failed, so the page says where it is. */
  | { view: 'session'; key: string; unreachable?: boolean }

export interface PopoverState {
  snapshot: Snapshot
  language: Language
  platform: string
  isDemo: boolean
  /** The user's home folder, which paths are shortened by. */
  home: string
  snoozedUntil?: number
  mutedKeys: string[]
  sidecar: SidecarState
  /** What the sidecar says each running session is doing, by its key. */
  currentNotes: Record<string, Note>
  settings: {
    language: LanguageChoice
    notify: Record<NotifySwitch, boolean>
    sounds: Record<Sound, boolean>
    mutedProjects: string[]
    keepAwake: boolean
    /** Empty when it is off, and absent where the desktop allows none. */
    shortcut?: string
    roots: Root[]
    remotes: string[]
    phone?: Phone
  }
}

export interface SidecarState {
  on: boolean
  asked: boolean
  model?: string
  dailyTokens: number
  spent: number
  chosen: EndpointChoice
  /** `dollars` is what the daily budget comes to, where the prices are known. */
  endpoints: { choice: EndpointChoice; host: string; dollars?: { flash: number; pro: number } }[]
}

interface Root {
  agent: string
  path: string
  local: boolean
}

interface Phone {
  server: string
  topic: string
  details: boolean
}

/** What the user types. A request from a form answers with the one that it refuses, if any. */
export type Field = 'path' | 'host' | 'server' | 'topic' | 'token' | 'model' | 'apiKey' | 'shortcut'

export interface SessionDetails {
  report: Pick<SessionReport, 'counts' | 'findings' | 'spine' | 'model'>
  reply?: LastReply
  /** The user's last prompt or last look at this page, whichever is later. */
  awaySince: number
  away?: AwaySummary
  /** Oldest first. */
  notes: Note[]
  hitRate?: HitRate
}

/** One event, or a moment. */
export type Point = EventRef | { at: number }

export interface Requests {
  start(): { state: PopoverState; destination: Destination }
  /** The content's height. The window shows on the first one. */
  fit(height: number): void
  /** Whether the window outlasts a loss of focus. */
  stayOpen(stay: boolean): void
  close(): void
  wasOnScreen(episode: string): void
  dismiss(episode: string): void
  /** False when there is no way there. */
  goToSession(key: string): boolean
  wayBack(key: string): WayBack
  copyResumeCommand(key: string): void
  hookOffers(): HookOffer[]
  /** Answers with why it could not, if so. */
  addHook(file: string): string | undefined
  copySetupCommand(agent: string): void
  /** Undefined for a session whose log is not on this machine. */
  details(key: string): SessionDetails | undefined
  eventsAround(key: string, point: Point): EventLine[]
  snooze(choice: SnoozeChoice): void
  setMuted(key: string, muted: boolean): void
  unmuteProject(project: string): void
  setLanguage(language: LanguageChoice): void
  setNotify(state: NotifySwitch, on: boolean): void
  setSound(sound: Sound, on: boolean): void
  setKeepAwake(on: boolean): void
  setShortcut(keys: string): Field | undefined
  addRoot(root: Root): Field | undefined
  removeRoot(agent: string, path: string): void
  addRemote(host: string): Field | undefined
  removeRemote(host: string): void
  /** An empty token keeps the saved one, unless the server changes. */
  setPhone(phone: Phone, token: string): Field | undefined
  removePhone(): void
  phoneTokenState(): SecretState
  forgetPhoneToken(): void
  testPhone(): Problem | undefined
  answerSidecarOffer(): void
  /** An empty model leaves the choice to Beckon, and an empty key keeps that endpoint's saved one. */
  turnSidecarOn(endpoint: EndpointChoice, model: string, key: string): Field | undefined
  turnSidecarOff(): void
  sidecarKeyState(endpoint: EndpointChoice): SecretState
  forgetSidecarKey(endpoint: EndpointChoice): void
  startsAtLogin(): boolean
  /** Answers with what the system then reports, since it may refuse silently. */
  setStartAtLogin(on: boolean): boolean
  openSettingsFile(): void
  testNotification(): void
  startDemo(): void
  quit(): void
}

export type RequestName = keyof Requests
export type Answer<Name extends RequestName> = ReturnType<Requests[Name]>

export interface Push {
  state: PopoverState
  destination?: Destination
}

/** What the preload script gives the page, as `window.beckon`. */
export interface Bridge {
  ask<Name extends RequestName>(name: Name, ...args: Parameters<Requests[Name]>): Promise<Answer<Name>>
  /** The listener lasts as long as the page, and first gets the answer to `start`. */
  onPush(listener: (push: Push) => void): void
}
