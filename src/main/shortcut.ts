import { globalShortcut } from 'electron'
import type { AlertService } from '../alerts/types.ts'

/** Wayland gives no program keys that are pressed in another's window. Its users bind `beckon go` instead. */
export const canHaveShortcut = (): boolean => process.platform !== 'linux' || !process.env.WAYLAND_DISPLAY

/** Holds the keys of the `shortcut` setting for as long as the app runs, and reports when another program has them. */
export function holdShortcut(alertService: AlertService, onPress: () => void): void {
  let held = ''
  function apply(): void {
    const { shortcut } = alertService.settings()
    if (shortcut === held) return
    if (held) globalShortcut.unregister(held)
    held = shortcut && globalShortcut.register(shortcut, onPress) ? shortcut : ''
    alertService.setProblems(
      'shortcut',
      held === shortcut ? [] : [{ code: 'shortcut-taken', detail: shortcut }],
    )
  }
  if (!canHaveShortcut()) return
  apply()
  alertService.on('settings', apply)
}
