import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { findElectron } from '../src/os/electron-binary.ts'
import { timed } from './figure.ts'
import { type Env, Running } from './programs.ts'

export const BECKON = '.'
export const EMPTY_APP = join(import.meta.dirname, 'empty-app.mjs')

const WATCHER = 'org.kde.StatusNotifierWatcher'
const ITEM = 'org.kde.StatusNotifierItem'

async function callBus(destination: string, path: string, ...call: string[]): Promise<string> {
  return (await promisify(execFile)('dbus-send', ['--print-reply', `--dest=${destination}`, path, ...call]))
    .stdout
}

const readProperty = (destination: string, path: string, owner: string, name: string) =>
  callBus(destination, path, 'org.freedesktop.DBus.Properties.Get', `string:${owner}`, `string:${name}`)

/** A tray app, started straight on Electron and used from outside as a panel does. */
export class TrayApp {
  readonly running: Running
  /** Both apps print this once their dot is right. */
  readonly ready: Promise<unknown>

  constructor(app: string, env: Env) {
    const electron = findElectron()
    if (electron.status !== 'found') throw new Error('Start Beckon once, so that Electron is downloaded')
    this.running = new Running(
      electron.path,
      [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), app],
      env,
    )
    this.ready = this.running.line(/in the tray/)
  }

  async tooltip(): Promise<string> {
    return readProperty(...(await this.#item()), ITEM, 'ToolTip')
  }

  /** From the click until the window manager lists one window more or fewer. Both apps show theirs once painted. */
  async click(): Promise<number> {
    const item = await this.#item()
    const windows = new Running('xprop', ['-spy', '-root', '_NET_CLIENT_LIST'], process.env)
    await windows.line(/window id/)
    const took = await timed(() =>
      Promise.all([windows.line(/window id/), callBus(...item, `${ITEM}.Activate`, 'int32:0', 'int32:0')]),
    )
    await windows.stop()
    return took
  }

  async #item(): Promise<[name: string, path: string]> {
    const listed = await readProperty(
      WATCHER,
      '/StatusNotifierWatcher',
      WATCHER,
      'RegisteredStatusNotifierItems',
    )
    for (const [, name = '', path = '/StatusNotifierItem'] of listed.matchAll(
      /string "([^@/"]+)@?(\/[^"]*)?"/g,
    )) {
      const owner = await callBus(
        'org.freedesktop.DBus',
        '/',
        'org.freedesktop.DBus.GetConnectionUnixProcessID',
        `string:${name}`,
      )
      if (owner.includes(`uint32 ${this.running.pid}\n`)) return [name, path]
    }
    throw new Error('The panel does not list the icon')
  }
}

export async function withApp<Result>(
  app: string,
  env: Env,
  use: (app: TrayApp) => Promise<Result>,
): Promise<Result> {
  const started = new TrayApp(app, env)
  try {
    await started.ready
    return await use(started)
  } finally {
    await started.running.stop()
  }
}
