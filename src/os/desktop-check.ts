import { callBus } from './dbus.ts'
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

const BUS = 'org.freedesktop.DBus'

const askBus = ({ run }: System, method: string, ...args: string[]) =>
  callBus(run, { bus: 'session', destination: BUS, path: '/', method: `${BUS}.${method}`, args })

/** With no address and no runtime folder, a client would start a new, empty bus and ask that. */
const hasBus = (system: System) =>
  usesSessionBus(system) && Boolean(system.env.DBUS_SESSION_BUS_ADDRESS || system.env.XDG_RUNTIME_DIR)

async function isOnBus(system: System, name: string, lists = ['ListNames']): Promise<Availability> {
  if (!hasBus(system)) return 'unknown'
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

const quotedIn = (reply: string | undefined) => reply?.split(/["']/)[1]

/** Differs at each login. Undefined where the session bus cannot be asked. */
export const sessionBusId = async (): Promise<string | undefined> =>
  hasBus(THIS_SYSTEM) ? quotedIn(await askBus(THIS_SYSTEM, 'GetId')) : undefined

/** The daemon's connection to the bus, such as `:1.42`, which changes when it restarts. Starts one if the bus can. */
export async function notificationDaemonName(): Promise<string | undefined> {
  const ask = (method: string, ...args: string[]) =>
    askBus(THIS_SYSTEM, method, `string:${NOTIFICATION_DAEMON}`, ...args)
  const running = await ask('GetNameOwner')
  return quotedIn(running ?? ((await ask('StartServiceByName', 'uint32:0')) && (await ask('GetNameOwner'))))
}

/** Starts and downloads nothing. */
export async function checkDesktop(system: System = THIS_SYSTEM): Promise<DesktopCheck> {
  const electron = findElectron().status
  if (!hasDisplay(system)) return { display: false, electron, tray: 'no', notifications: 'no' }
  const [tray, notifications] = await Promise.all([hasPanel(system), hasNotificationDaemon(system)])
  return { display: true, electron, tray, notifications }
}
