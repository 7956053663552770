import { isDeepStrictEqual } from 'node:util'
import { Notification, type NotificationConstructorOptions } from 'electron'
import type { Problem } from '../engine/view/snapshot.ts'
import {
  hasNotificationDaemon,
  NOTIFICATION_DAEMON,
  notificationDaemonName,
  sessionBusId,
} from '../os/desktop-check.ts'
import { playThemeSound } from '../os/linux-sound.ts'
import { readShown, writeShown } from '../store/shown-notifications.ts'

const RECHECK_MS = 10_000
const IS_LINUX = process.platform === 'linux'
const CLOSED_BY_USER = 'closed'

interface Held {
  content: NotificationConstructorOptions
  onClick(): void
  /** Electron drops the click handler of one that is no longer referenced. Absent if an earlier run showed it. */
  notification?: Notification
  hasFailed?: boolean
  /** The Linux daemon that shows it, once that is known, or `CLOSED_BY_USER`. */
  shownBy?: string
}

/**
 * The system's notifications. Each is kept on the screen until it is withdrawn or the user closes it:
 * one that failed, or went down with its daemon, is shown again.
 */
export class Notifications {
  readonly #held = new Map<string, Held>()
  /** What the last run left behind: on the screen if it crashed, or closed by the user. */
  readonly #leftOver: Map<string, string>
  readonly #playing = new Set<string>()
  #saved: Map<string, string>
  #busId?: string
  #isFailing = false
  #timer?: NodeJS.Timeout

  constructor(
    private readonly dataFolder: string,
    private readonly report: (problems: Problem[]) => void,
  ) {
    this.#saved = readShown(dataFolder)
    this.#leftOver = new Map(this.#saved)
  }

  /** Reports now what would otherwise come out only with the first alarm. */
  async check(): Promise<void> {
    if ((await hasNotificationDaemon()) === 'no') this.#fail(NOTIFICATION_DAEMON)
    else if (!Notification.isSupported()) this.#fail(IS_LINUX ? 'libnotify' : undefined)
  }

  show(id: string, content: NotificationConstructorOptions, onClick: () => void): void {
    const held = { content, onClick, shownBy: this.#leftOver.get(id) }
    this.#leftOver.delete(id)
    this.#held.set(id, held)
    if (held.shownBy === undefined) this.#display(held)
    if (IS_LINUX) this.#recheckIn(0)
  }

  withdraw(id: string): void {
    const held = this.#held.get(id)
    this.#held.delete(id)
    held?.notification?.close()
    if (held) this.#save()
  }

  /** Once Beckon is gone, nothing would withdraw them or answer a click. The next run shows them again. */
  close(): void {
    clearTimeout(this.#timer)
    for (const [id, { notification, shownBy }] of this.#held) {
      if (notification && shownBy !== CLOSED_BY_USER) this.withdraw(id)
    }
    this.#held.clear()
  }

  #display(held: Held): void {
    const notification = new Notification(held.content)
    // On Linux `show` fires before the call returns, and `failed` never does.
    Object.assign(held, { notification, hasFailed: IS_LINUX, shownBy: undefined })
    notification.on('click', held.onClick)
    notification.on('show', () => {
      held.hasFailed = false
      this.#recover()
    })
    notification.on('failed', (_event, error) => {
      held.hasFailed = true
      // In case Windows refused the layout, the next attempt leaves it to Electron.
      delete held.content.toastXml
      this.#fail(error)
    })
    notification.on('close', () => {
      // Windows also sends this when a toast only moves to the list of past notifications.
      if (!IS_LINUX || held.notification !== notification) return
      held.shownBy = CLOSED_BY_USER
      this.#save()
    })
    notification.show()
    if (!IS_LINUX) return
    if (held.hasFailed) this.#fail()
    else void this.#play(held.content)
  }

  /** Notifications that come together share one sound. */
  async #play({ sound, urgency }: NotificationConstructorOptions): Promise<void> {
    if (!sound || this.#playing.has(sound)) return
    this.#playing.add(sound)
    await playThemeSound(sound, urgency === 'critical')
    this.#playing.delete(sound)
  }

  #fail(detail?: string): void {
    this.#isFailing = true
    this.report([{ code: 'notifications-failed', detail }])
    this.#recheckIn(RECHECK_MS)
  }

  #recover(): void {
    this.#isFailing = false
    this.report([])
  }

  #recheckIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#recheck(), ms)
  }

  #open(): Held[] {
    return [...this.#held.values()].filter(({ shownBy }) => shownBy !== CLOSED_BY_USER)
  }

  /** The bus is asked first, since showing one with no daemon blocks the app while the bus tries to start it. */
  async #recheck(): Promise<void> {
    if (this.#open().length === 0 && !this.#isFailing) return
    this.#busId ??= await sessionBusId()
    const name = this.#busId && (await notificationDaemonName())
    if (this.#busId && !name) return this.#fail(NOTIFICATION_DAEMON)
    if (!Notification.isSupported()) return
    if (name) this.#recover()
    const daemon = name && `${this.#busId} ${name}`
    for (const held of this.#open()) {
      // A lost one is not closed first: the new daemon may have given its number to another app's.
      if (held.hasFailed || (held.shownBy ?? daemon) !== daemon) this.#display(held)
      if (!held.hasFailed) held.shownBy = daemon
    }
    this.#save()
    if (daemon) this.#recheckIn(RECHECK_MS)
  }

  #save(): void {
    const shown = new Map([...this.#held].flatMap(([id, { shownBy }]) => (shownBy ? [[id, shownBy]] : [])))
    if (!isDeepStrictEqual(shown, this.#saved)) writeShown(this.dataFolder, shown)
    this.#saved = shown
  }
}
