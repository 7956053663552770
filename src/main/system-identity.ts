import { join } from 'node:path'
import { app, shell } from 'electron'
import type { Problem } from '../engine/view/snapshot.ts'
import { APP_ID, APP_NAME } from '../os/identity.ts'
import { APP_FOLDER, asset } from './assets.ts'

/** Electron keeps a shortcut that has one of these, and replaces any other with one that starts no app. */
const TOAST_ACTIVATOR = '{6F1B7C52-3D0E-4A9B-8C47-B2E5D91A04F3}'

/** Must precede `ready`. */
export function claimIdentity(): void {
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID)
  if (process.platform === 'darwin') app.setActivationPolicy('accessory')
}

/** Makes a copy from npm known to the notification system, as an installer would. Gives what stands in the way. */
export function registerForNotifications(): Problem[] {
  if (!process.defaultApp) return []
  // The launcher runs a bare Electron on macOS only when it could not make the signed bundle.
  if (process.platform === 'darwin') return [{ code: 'notifications-failed', detail: 'codesign' }]
  if (process.platform !== 'win32') return []
  const path = join(app.getPath('appData'), 'Microsoft/Windows/Start Menu/Programs', `${APP_NAME}.lnk`)
  const written = shell.writeShortcutLink(path, 'create', {
    target: process.execPath,
    args: `"${APP_FOLDER}"`,
    icon: asset('icon.ico'),
    iconIndex: 0,
    appUserModelId: APP_ID,
    toastActivatorClsid: TOAST_ACTIVATOR,
  })
  return written ? [] : [{ code: 'notifications-failed', path }]
}
