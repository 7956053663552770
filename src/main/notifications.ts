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
import { unescapeMarkup } from '../os/markup.ts'
import { readShown, writeShown } from '../store/shown-notifications.ts'
import { Banners } from './banners.ts'
import { noticeOfToast } from './notification-content.ts'

const RECHECK_MS = 10_000
/** macOS gives no answer at all while it asks the user for permission. */
const ANSWER_LIMIT_MS = 5000
/** Windows may report one click twice: to the notification, and to the app. */
const SAME_CLICK_MS = 1000
const IS_LINUX = process.platform === 'linux'
const CLOSED_BY_USER = 'closed'

interface Held {
  content: NotificationConstructorOptions
  /** Only a test has none. */
  onClick?(): void
  clickedAt?: number
  answerTimer?: NodeJS.Timeout
  /** Electron drops the click handler of one that is no longer referenced. Absent if an earlier run showed it. */
  notification?: Notification
  hasFailed?: boolean
  /** The Linux daemon that shows it, once that is known, or `CLOSED_BY_USER`. */
  shownBy?: string
}

/**
 * The system's notifications. Each is kept on the screen until it is withdrawn or the user closes it:
 * one that failed, or went down with its daemon, is shown again. Until then it is a banner of Beckon's own.
 */
export class Notifications {
  readonly #held = new Map<string, Held>()
  /** What the last run left behind: on the screen if it crashed, or closed by the user. */
  readonly #leftOver: Map<string, string>
  readonly #banners = new Banners()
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
    // A click in the list of past notifications reaches no Notification object.
    if (process.platform === 'win32') {
      Notification.handleActivation((details) =>
        this.#click(this.#held.get(noticeOfToast(details.arguments))),
      )
    }
  }

  /** Reports now what would otherwise come out only with the first alarm. True if nothing is known to be wrong. */
  async check(): Promise<boolean> {
    if ((await hasNotificationDaemon()) === 'no') this.#fail(NOTIFICATION_DAEMON)
    else if (!Notification.isSupported()) this.#fail(IS_LINUX ? 'libnotify' : undefined)
    return !this.#isFailing
  }

  show(id: string, content: NotificationConstructorOptions, onClick?: () => void): void {
    const held = { content, onClick, shownBy: this.#leftOver.get(id) }
    this.#leftOver.delete(id)
    this.#held.set(id, held)
    if (held.shownBy === undefined) this.#display(held)
    if (IS_LINUX) this.#recheckIn(0)
  }

  withdraw(id: string): void {
    const held = this.#held.get(id)
    if (!held) return
    this.#held.delete(id)
    this.#removeBanner(held)
    held.notification?.close()
    this.#save()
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
    if (!IS_LINUX) held.answerTimer ??= setTimeout(() => this.#fail(undefined, [held]), ANSWER_LIMIT_MS)
    notification.on('click', () => this.#click(held))
    notification.on('show', () => {
      held.hasFailed = false
      this.#removeBanner(held)
      this.#recover()
    })
    notification.on('failed', (_event, error) => {
      held.hasFailed = true
      // In case Windows refused the layout, the next attempt leaves it to Electron.
      delete held.content.toastXml
      clearTimeout(held.answerTimer)
      this.#fail(error, [held])
    })
    notification.on('close', () => {
      // Windows also sends this when a toast only moves to the list of past notifications.
      if (IS_LINUX && held.notification === notification) this.#noteClosed(held)
    })
    notification.show()
    if (!IS_LINUX) return
    if (held.hasFailed) this.#fail(undefined, [held])
    else void this.#play(held.content)
  }

  #click(held: Held | undefined): void {
    if (!held || performance.now() - (held.clickedAt ?? -Infinity) < SAME_CLICK_MS) return
    held.clickedAt = performance.now()
    held.onClick?.()
  }

  #noteClosed(held: Held): void {
    held.shownBy = CLOSED_BY_USER
    this.#save()
  }

  #addBanner(held: Held): void {
    const { onClick, content } = held
    if (!onClick || !this.#open().includes(held)) return
    const text = [content.body, content.subtitle].filter(Boolean).join('\n')
    const body = IS_LINUX ? unescapeMarkup(text) : text
    this.#banners.add(held, {
      title: content.title ?? '',
      body,
      isSilent: content.silent,
      onClick,
      onClosed: () => this.#noteClosed(held),
    })
  }

  #removeBanner(held: Held): void {
    clearTimeout(held.answerTimer)
    this.#banners.remove(held)
  }

  /** Notifications that come together share one sound. */
  async #play({ sound, urgency }: NotificationConstructorOptions): Promise<void> {
    if (!sound || this.#playing.has(sound)) return
    this.#playing.add(sound)
    await playThemeSound(sound, urgency === 'critical')
    this.#playing.delete(sound)
  }

  #fail(detail?: string, unseen: Held[] = []): void {
    for (const held of unseen) this.#addBanner(held)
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
    if (this.#busId && !name) return this.#fail(NOTIFICATION_DAEMON, this.#open())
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
