import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { app, shell } from 'electron'
import type { Problem } from '../engine/view/snapshot.ts'
import { APP_ID, APP_NAME } from '../os/identity.ts'
import { APP_FOLDER, asset } from './assets.ts'

/** Windows sends a click on a notification to the class that the app's shortcut names. */
const TOAST_ACTIVATOR = '{6F1B7C52-3D0E-4A9B-8C47-B2E5D91A04F3}'
/** Electron writes its shortcut in the background, soon after notifications are first used. */
const ELECTRON_SHORTCUT_MS = 15_000

const shortcutPath = (name: string) =>
  join(app.getPath('appData'), 'Microsoft/Windows/Start Menu/Programs', `${name}.lnk`)

/** Must precede `ready`. */
export function claimIdentity(): void {
  if (process.platform === 'darwin') app.setActivationPolicy('accessory')
  if (process.platform !== 'win32') return
  app.setAppUserModelId(APP_ID)
  // Otherwise Electron listens for clicks under a random class.
  app.setToastActivatorCLSID(TOAST_ACTIVATOR)
}

/**
 * A bare Electron adds an `Electron` shortcut with Beckon's id at each start (EnsureShortcut in its
 * windows_toast_activator.cc). That shortcut starts no app, and Windows may label notifications by it.
 */
function removeElectronShortcut(): void {
  const path = shortcutPath('Electron')
  try {
    if (existsSync(path) && shell.readShortcutLink(path).appUserModelId === APP_ID) rmSync(path)
  } catch {
    // Notifications still arrive, and the next start tries again.
  }
}

/** Makes a copy from npm known to the notification system, as an installer would. Gives what stands in the way. */
export function registerForNotifications(): Problem[] {
  if (!process.defaultApp) return []
  // The launcher runs a bare Electron on macOS only when it could not make the signed bundle.
  if (process.platform === 'darwin') return [{ code: 'notifications-failed', detail: 'codesign' }]
  if (process.platform !== 'win32') return []
  // Before the first notification too, since Electron prefers the class of a shortcut that it finds.
  removeElectronShortcut()
  setTimeout(removeElectronShortcut, ELECTRON_SHORTCUT_MS)
  app.once('before-quit', removeElectronShortcut)
  const path = shortcutPath(APP_NAME)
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
