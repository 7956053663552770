import { Notification, type NotificationConstructorOptions } from 'electron'
import type { Problem } from '../engine/view/snapshot.ts'
import { hasNotificationDaemon, isNotificationDaemonUp, NOTIFICATION_DAEMON } from '../os/desktop-check.ts'

const RECHECK_MS = 10_000

interface Held {
  content: NotificationConstructorOptions
  onClick(): void
  /** Electron drops the click handler of one that is no longer referenced. */
  notification: Notification
  delivered: boolean
}

/** The system's notifications, and whether they work. */
export class Notifications {
  readonly #held = new Map<string, Held>()
  readonly #report: (problems: Problem[]) => void
  #recheck: NodeJS.Timeout | undefined

  constructor(report: (problems: Problem[]) => void) {
    this.#report = report
  }

  /** Reports now what would otherwise come out only with the first alarm. */
  async check(): Promise<void> {
    if ((await hasNotificationDaemon()) === 'no') this.#fail(NOTIFICATION_DAEMON)
    else if (!Notification.isSupported()) this.#fail(process.platform === 'linux' ? 'libnotify' : undefined)
  }

  show(id: string, content: NotificationConstructorOptions, onClick: () => void): void {
    this.withdraw(id)
    const held = { content, onClick, notification: new Notification(content), delivered: false }
    this.#held.set(id, held)
    held.notification.on('click', onClick)
    held.notification.on('failed', (_event, error) => this.#fail(error))
    held.notification.on('show', () => {
      held.delivered = true
      this.#report([])
    })
    held.notification.show()
    // On Linux `show` fires before the call returns, and `failed` never does.
    if (process.platform === 'linux' && !held.delivered) this.#fail()
  }

  withdraw(id: string): void {
    this.#held.get(id)?.notification.close()
    this.#held.delete(id)
  }

  /** Once Beckon is gone, nothing would withdraw them or answer a click. */
  close(): void {
    clearTimeout(this.#recheck)
    for (const id of this.#held.keys()) this.withdraw(id)
  }

  #fail(detail?: string): void {
    this.#report([{ code: 'notifications-failed', detail }])
    // A Linux daemon may start after Beckon does at login, or be restarting.
    if (process.platform === 'linux') this.#recheckLater()
  }

  #recheckLater(): void {
    clearTimeout(this.#recheck)
    this.#recheck = setTimeout(() => this.#recover(), RECHECK_MS)
  }

  async #recover(): Promise<void> {
    // Simply trying again could block the app for as long as the bus waits for a daemon to start.
    const daemon = await isNotificationDaemonUp()
    if (daemon === 'no') this.#recheckLater()
    if (daemon !== 'yes' || !Notification.isSupported()) return
    this.#report([])
    for (const [id, { content, onClick, delivered }] of [...this.#held]) {
      if (!delivered) this.show(id, content, onClick)
    }
  }
}
