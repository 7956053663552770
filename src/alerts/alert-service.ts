import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import { dotState, mostPressingFirst } from '../engine/notify/dot.ts'
import type { Problem, Snapshot } from '../engine/view/snapshot.ts'
import { systemClock } from '../monitor/clock.ts'
import { startMonitor } from '../monitor/monitor.ts'
import type { Monitor } from '../monitor/types.ts'
import { Remotes } from '../remotes/index.ts'
import { connectBySsh } from '../remotes/ssh.ts'
import { settingsFile } from '../store/settings.ts'
import type { SettingsPatch } from '../store/settings-save.ts'
import type { Settings } from '../store/settings-schema.ts'
import type { SnoozeLength } from '../store/snooze.ts'
import { messageOf } from '../util/errors.ts'
import { Announcer } from './announcer.ts'
import { Channels } from './channels/channels.ts'
import { DeliveryRecords } from './delivery-records.ts'
import { followMuteLinks } from './policy/mute.ts'
import { Preferences } from './preferences.ts'
import { StatePublisher } from './state-publisher.ts'
import { hasFocus } from './terminal-focus.ts'
import type { AlertService, AlertServiceEvents, AlertServiceOptions } from './types.ts'

export const startAlertService = (options: AlertServiceOptions): AlertService =>
  new RunningAlertService(options)

class RunningAlertService implements AlertService {
  readonly ready: Promise<void>
  readonly monitor: Monitor
  readonly #events = new EventEmitter()
  readonly #problems = new Map<string, readonly Problem[]>()
  readonly #preferences: Preferences
  readonly #remotes: Remotes
  readonly #records: DeliveryRecords
  readonly #channels: Channels
  readonly #announcer: Announcer
  readonly #publisher?: StatePublisher
  #phase: 'starting' | 'open' | 'closed' = 'starting'
  #queuedAnnouncement?: NodeJS.Immediate

  constructor(private readonly options: AlertServiceOptions) {
    const { paths, roots, notifier, clock = systemClock } = options
    this.#preferences = new Preferences(paths, clock, {
      onSettings: (previous) => this.#applySettings(previous),
      onSnooze: () => this.#applySnooze(),
    })
    this.monitor = startMonitor({
      settings: this.settings(),
      roots,
      dataFolder: paths.data,
      alsoWatch: [paths.config, paths.data],
      alsoPoll: [settingsFile(paths.config)],
      clock,
      startProcess: options.startProcess,
    })
    this.#remotes = new Remotes({
      clock,
      connect: connectBySsh,
      onChange: (change) => this.#emit('change', change),
      onUpdate: () => this.#announceSoon(),
    })
    const report = (source: string, problem: Problem | undefined) =>
      this.setProblems(source, problem ? [problem] : [])
    this.#records = new DeliveryRecords({
      dataFolder: paths.data,
      marks: this.monitor.marks,
      clock,
      report: (problem) => report('records', problem),
    })
    this.#channels = new Channels({
      ...options,
      clock,
      records: this.#records,
      settings: () => this.settings(),
      report,
      wake: () => this.#announcer.review(),
    })
    this.#announcer = new Announcer({
      clock,
      notifier,
      probes: { user: () => options.user(), hasFocus: options.hasFocus ?? hasFocus },
      phone: this.#channels.phone,
      onAlert: this.#channels.onAlert,
      alertPreferences: () => this.#preferences,
      markSeen: (episodes) => this.markSeen(episodes),
    })
    if (!options.passive && !options.localOnly) this.#publisher = new StatePublisher(this, paths)
    this.monitor.on('look', () => this.#preferences.checkFiles())
    this.monitor.on('snapshot', (local) =>
      this.#phase === 'starting' ? this.#open() : this.#announce(local),
    )
    this.monitor.on('change', (change) => this.#emit('change', change))
    this.ready = this.monitor.ready.then(() => this.#open())
  }

  on<Name extends keyof AlertServiceEvents>(
    name: Name,
    listener: (...args: AlertServiceEvents[Name]) => void,
  ): () => void {
    const relay = (args: AlertServiceEvents[Name]) => listener(...args)
    this.#events.on(name, relay)
    return () => this.#events.off(name, relay)
  }

  snapshot(local = this.monitor.snapshot()): Snapshot {
    const all = [...local.sessions, ...this.#remotes.sessions()]
    const sessions = mostPressingFirst(all.map((session) => this.#records.withMarks(session, local.folders)))
    const problems = [
      this.#preferences.problems,
      local.problems,
      this.#remotes.problems(),
      ...this.#problems.values(),
    ]
    return { ...local, state: dotState(sessions), sessions, problems: problems.flat() }
  }

  refresh(): Promise<void> {
    this.#preferences.checkFiles()
    return this.monitor.refresh()
  }

  markSeen(episodes: readonly string[]): void {
    this.monitor.markSeen(episodes)
  }

  dismiss(episode: string): void {
    this.monitor.dismiss(episode)
  }

  snooze(length: SnoozeLength | 'off'): void {
    this.#preferences.snooze(length)
  }

  snoozedUntil(): number | undefined {
    return this.#preferences.snoozedUntil
  }

  settings(): Settings {
    return this.#preferences.settings
  }

  updateSettings(patch: SettingsPatch): Problem | undefined {
    return this.#preferences.update(patch)
  }

  setProblems(source: string, problems: readonly Problem[]): void {
    if (isDeepStrictEqual(this.#problems.get(source) ?? [], problems)) return
    this.#problems.set(source, problems)
    this.#announceSoon()
  }

  isSender(): Promise<boolean> {
    return this.#channels.isSender()
  }

  testPhone(): Promise<Problem | undefined> {
    return this.#channels.testPhone()
  }

  async close(): Promise<void> {
    this.#phase = 'closed'
    this.#publisher?.close()
    this.#preferences.close()
    this.#remotes.follow([])
    this.#announcer.close()
    await Promise.all([this.monitor.close(), this.#channels.close()])
    this.#records.close()
  }

  #open(): void {
    if (this.#phase !== 'starting') return
    this.#phase = 'open'
    this.#announce()
    this.#applyOutwardSettings()
  }

  #hosts(): string[] {
    return this.options.localOnly ? [] : this.settings().remotes
  }

  #applyOutwardSettings(previous?: Settings): void {
    if (this.#phase !== 'open') return
    this.#remotes.follow(this.#hosts())
    this.#channels.applySettings(previous)
  }

  #applySettings(previous: Settings): void {
    const settings = this.settings()
    if (!isDeepStrictEqual(settings, previous)) {
      this.monitor.applySettings(settings).catch((error) => {
        this.setProblems('monitor', [{ code: 'internal', detail: messageOf(error) }])
      })
      this.#applyOutwardSettings(previous)
      this.#events.emit('settings', [settings])
    }
    this.#announce()
  }

  #applySnooze(): void {
    this.#events.emit('snooze', [this.snoozedUntil()])
    this.#announce()
  }

  #announce(given?: Snapshot): void {
    if (this.#phase !== 'open') return
    const local = given ?? this.monitor.snapshot()
    if (!this.options.passive) this.#records.noteWatching(local, this.#hosts())
    const snapshot = this.snapshot(local)
    const followingLinks = followMuteLinks(snapshot.sessions, this.settings().mutedProjects)
    if (followingLinks) followingLinks.then(() => this.#announceSoon())
    else this.#announcer.update(snapshot)
    this.#emit('snapshot', snapshot)
    this.#publisher?.update(snapshot)
  }

  /** Once for all the lines of a remote that came together, and never from inside a listener. */
  #announceSoon(): void {
    this.#queuedAnnouncement ??= setImmediate(() => {
      this.#queuedAnnouncement = undefined
      this.#announce()
    })
  }

  #emit<Name extends 'snapshot' | 'change'>(name: Name, ...args: AlertServiceEvents[Name]): void {
    if (this.#phase === 'open') this.#events.emit(name, args)
  }
}
