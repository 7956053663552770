import { type ElectronBinary, findElectron } from './electron-binary.ts'
import { type Run, runProgram } from './run.ts'

/** `unknown`: only the running app can tell, as on macOS and Windows, or the session bus cannot be asked. */
export type Availability = 'yes' | 'no' | 'unknown'

export interface DesktopCheck {
  display: boolean
  electron: ElectronBinary['status']
  /** On Linux, `no` means that no panel shows StatusNotifier icons. GNOME needs the AppIndicator extension. */
  tray: Availability
  /** On Linux, `no` means that no notification daemon runs or can be started. */
  notifications: Availability
}

interface System {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  run: Run
}

export const NOTIFICATION_DAEMON = 'org.freedesktop.Notifications'

const THIS_SYSTEM: System = { platform: process.platform, env: process.env, run: runProgram }

const usesSessionBus = ({ platform }: System) => platform !== 'darwin' && platform !== 'win32'

export function hasDisplay(system: System = THIS_SYSTEM): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = system.env
  return usesSessionBus(system) ? Boolean(DISPLAY || WAYLAND_DISPLAY) : !SSH_CONNECTION
}

/** Distributions ship one of these two clients, or both. */
async function askBus({ run }: System, method: string): Promise<string | undefined> {
  const bus = 'org.freedesktop.DBus'
  return (
    (await run('dbus-send', ['--session', '--print-reply', `--dest=${bus}`, '/', `${bus}.${method}`])) ??
    run('gdbus', ['call', '--session', '--dest', bus, '--object-path', '/', '--method', `${bus}.${method}`])
  )
}

async function isOnBus(system: System, name: string, lists = ['ListNames']): Promise<Availability> {
  // With no address and no runtime folder, a client would start a new, empty bus and ask that.
  const { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = system.env
  if (!usesSessionBus(system) || !(DBUS_SESSION_BUS_ADDRESS || XDG_RUNTIME_DIR)) return 'unknown'
  for (const method of lists) {
    const names = await askBus(system, method)
    if (names === undefined) return 'unknown'
    if (names.split(/["']/).includes(name)) return 'yes'
  }
  return 'no'
}

export const hasPanel = (system: System = THIS_SYSTEM): Promise<Availability> =>
  isOnBus(system, 'org.kde.StatusNotifierWatcher')

/** Counts one that the bus would start on demand. */
export const hasNotificationDaemon = (system: System = THIS_SYSTEM): Promise<Availability> =>
  isOnBus(system, NOTIFICATION_DAEMON, ['ListNames', 'ListActivatableNames'])

export const isNotificationDaemonUp = (): Promise<Availability> => isOnBus(THIS_SYSTEM, NOTIFICATION_DAEMON)

/** Starts and downloads nothing. */
export async function checkDesktop(system: System = THIS_SYSTEM): Promise<DesktopCheck> {
  const electron = findElectron().status
  if (!hasDisplay(system)) return { display: false, electron, tray: 'no', notifications: 'no' }
  const [tray, notifications] = await Promise.all([hasPanel(system), hasNotificationDaemon(system)])
  return { display: true, electron, tray, notifications }
}
