import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../engine/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import type { BeckonPaths } from '../store/paths.ts'
import {
  type LoadedSettings,
  loadSettings,
  type SettingsPatch,
  updateSettings,
  watchSettings,
} from '../store/settings.ts'
import type { Settings } from '../store/settings-schema.ts'
import { readSnooze, type SnoozeLength, snoozeEnd, watchSnooze, writeSnooze } from '../store/snooze.ts'
import type { Wishes } from './manners.ts'

/** Timers stand still while the machine sleeps, so one long timer would end a snooze late. */
const SNOOZE_CHECK_MS = 60_000

export interface PreferenceListeners {
  /** The settings, or only their problems, are different now. */
  onSettings(previous: Settings): void
  onSnooze(): void
}

/** The settings and the snooze, kept current whichever process or editor changes them. */
export class Preferences implements Wishes {
  snoozedUntil?: number
  private loaded: LoadedSettings
  private saveProblem?: Problem
  private storedSnooze?: number
  private cancelTimer?: () => void
  private readonly stopWatching: (() => void)[]

  constructor(
    private readonly paths: BeckonPaths,
    private readonly clock: Clock,
    private readonly listeners: PreferenceListeners,
  ) {
    this.loaded = loadSettings(paths.config)
    this.storedSnooze = readSnooze(paths.data)
    this.setSnooze(this.storedSnooze)
    this.stopWatching = [
      watchSettings(paths.config, () => this.reloadSettings()),
      watchSnooze(paths.data, () => this.reloadSnooze()),
    ]
  }

  get settings(): Settings {
    return this.loaded.settings
  }

  get problems(): Problem[] {
    return this.saveProblem ? [...this.loaded.problems, this.saveProblem] : this.loaded.problems
  }

  update(patch: SettingsPatch): Problem | undefined {
    const problem = updateSettings(this.paths.config, patch)
    // A refused value is for the caller to show. It changed nothing, so nothing stays wrong.
    this.reloadSettings(problem?.code === 'cannot-save' ? problem : undefined, true)
    return problem
  }

  /** It holds in this process even if it cannot be saved. */
  snooze(length: SnoozeLength | undefined): void {
    const until = length && snoozeEnd(length, this.clock.now())
    this.saveProblem = writeSnooze(this.paths.data, until)
    this.storedSnooze = readSnooze(this.paths.data)
    this.setSnooze(until)
    this.listeners.onSnooze()
  }

  close(): void {
    this.cancelTimer?.()
    for (const stop of this.stopWatching) stop()
  }

  private reloadSettings(saveProblem?: Problem, justSaved = false): void {
    const previous = this.loaded
    this.loaded = loadSettings(this.paths.config, previous.settings)
    if (!justSaved && isDeepStrictEqual(this.loaded, previous)) return
    this.saveProblem = saveProblem
    this.listeners.onSettings(previous.settings)
  }

  private reloadSnooze(): void {
    const stored = readSnooze(this.paths.data)
    if (stored === this.storedSnooze) return
    this.storedSnooze = stored
    this.setSnooze(stored)
    this.listeners.onSnooze()
  }

  private setSnooze(until: number | undefined): void {
    const left = until === undefined ? 0 : until - this.clock.now()
    this.snoozedUntil = left > 0 ? until : undefined
    this.cancelTimer?.()
    if (left <= 0) return
    this.cancelTimer = this.clock.after(Math.min(left, SNOOZE_CHECK_MS), () => {
      this.setSnooze(until)
      if (this.snoozedUntil === undefined) this.listeners.onSnooze()
    })
  }
}
