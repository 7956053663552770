import { trayWords } from '../text/tray.ts'
import { asset } from './assets.ts'
import { languageOf } from './language.ts'
import type { PopoverHost } from './popover/host.ts'

/** If the system refuses it, that shows as a problem until a later attempt arrives. */
export function sendTestNotification({ notifications, alertService }: PopoverHost): void {
  const icon = process.platform === 'darwin' ? undefined : asset('notification/waiting.png')
  notifications.show(`test ${Date.now()}`, { ...trayWords(languageOf(alertService.settings())).test, icon })
}
