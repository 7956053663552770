import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import { versionOf } from '../store/json-file.ts'
import type { BeckonPaths } from '../store/paths.ts'
import { type LoadedSettings, loadSettings, settingsFile } from '../store/settings.ts'
import { type SettingsPatch, updateSettings } from '../store/settings-save.ts'
import type { Settings } from '../store/settings-schema.ts'
import { readSnooze, type SnoozeLength, snoozeEnd, snoozeFile, writeSnooze } from '../store/snooze.ts'
import type { AlertPreferences } from './policy/suppression.ts'

/** Timers stand still while the machine sleeps, so one long timer would end a snooze late. */
const SNOOZE_CHECK_MS = 60_000
/** A timer that fires earlier than this by the clock shows that the clock was set back. */
const TIMER_SLACK_MS = 1000

export interface PreferenceListeners {
  /** The settings, or only their problems, are different now. */
  onSettings(previous: Settings): void
  onSnooze(): void
}

/** The settings and the snooze, whichever process or editor changes them. */
export class Preferences implements AlertPreferences {
  snoozedUntil?: number
  #loaded: LoadedSettings
  #saveProblem?: Problem
  #storedSnooze?: number
  #cancelTimer?: () => void
  #versions: { settings?: string; snooze?: string }

  constructor(
    private readonly paths: BeckonPaths,
    private readonly clock: Clock,
    private readonly listeners: PreferenceListeners,
  ) {
    this.#versions = this.#readVersions()
    this.#loaded = loadSettings(paths.config)
    this.#storedSnooze = readSnooze(paths.data)
    this.#setSnooze(this.#storedSnooze)
  }

  get settings(): Settings {
    return this.#loaded.settings
  }

  get problems(): Problem[] {
    return this.#saveProblem ? [...this.#loaded.problems, this.#saveProblem] : this.#loaded.problems
  }

  update(patch: SettingsPatch): Problem | undefined {
    const problem = updateSettings(this.paths.config, patch)
    // A refused value is for the caller to show. It changed nothing, so nothing stays wrong.
    this.#reloadSettings(problem?.code === 'cannot-save' ? problem : undefined, true)
    return problem
  }

  /** It holds in this process even if it cannot be saved. */
  snooze(length: SnoozeLength | 'off'): void {
    this.#saveSnooze(length === 'off' ? undefined : snoozeEnd(length, this.clock.now()))
  }

  #saveSnooze(until: number | undefined): void {
    this.#saveProblem = writeSnooze(this.paths.data, until)
    this.#storedSnooze = readSnooze(this.paths.data)
    this.#setSnooze(until)
    this.listeners.onSnooze()
  }

  close(): void {
    this.#cancelTimer?.()
  }

  /** Takes in what another process or an editor has changed. */
  checkFiles(): void {
    const before = this.#versions
    this.#versions = this.#readVersions()
    if (this.#versions.settings !== before.settings) this.#reloadSettings()
    if (this.#versions.snooze !== before.snooze) this.#reloadSnooze()
  }

  #readVersions() {
    return {
      settings: versionOf(settingsFile(this.paths.config)),
      snooze: versionOf(snoozeFile(this.paths.data)),
    }
  }

  #reloadSettings(saveProblem?: Problem, justSaved = false): void {
    const previous = this.#loaded
    this.#loaded = loadSettings(this.paths.config, previous.settings)
    if (!justSaved && isDeepStrictEqual(this.#loaded, previous)) return
    this.#saveProblem = saveProblem
    this.listeners.onSettings(previous.settings)
  }

  #reloadSnooze(): void {
    const stored = readSnooze(this.paths.data)
    if (stored === this.#storedSnooze) return
    this.#storedSnooze = stored
    this.#setSnooze(stored)
    this.listeners.onSnooze()
  }

  #setSnooze(until: number | undefined): void {
    const now = this.clock.now()
    const left = until === undefined ? 0 : until - now
    this.snoozedUntil = left > 0 ? until : undefined
    this.#cancelTimer?.()
    if (left <= 0) return
    const step = Math.min(left, SNOOZE_CHECK_MS)
    this.#cancelTimer = this.clock.after(step, () => {
      const setBackBy = now + step - this.clock.now()
      if (setBackBy > TIMER_SLACK_MS) return this.#saveSnooze(now + left - setBackBy)
      this.#setSnooze(until)
      if (this.snoozedUntil === undefined) this.listeners.onSnooze()
    })
  }
}
