import { expect, it } from 'vitest'
import { checkDesktop, hasDisplay } from '../../src/os/desktop-check.ts'
import { scriptedRun } from './support.ts'

const SESSION = { DISPLAY: ':0', DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/user/1000/bus' }
const DAEMON = 'org.freedesktop.Notifications'
const WATCHER = 'org.kde.StatusNotifierWatcher'

const PRINTERS = {
  'dbus-send': (names) =>
    `method return\n   array [\n${names.map((name) => `      string "${name}"\n`).join('')}   ]\n`,
  gdbus: (names) => `([${names.map((name) => `'${name}'`).join(', ')}],)\n`,
}

const busWith = (client, running, activatable = []) =>
  scriptedRun((line) =>
    line.startsWith(client)
      ? PRINTERS[client](line.endsWith('.ListNames') ? running : activatable)
      : undefined,
  )

it.each([
  ['linux', {}, false],
  ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, true],
  ['linux', { DISPLAY: 'localhost:10', SSH_CONNECTION: 'a 1 b 22' }, true],
  ['darwin', {}, true],
  ['darwin', { SSH_CONNECTION: 'a 1 b 22' }, false],
  ['win32', {}, true],
])('tells whether %s with %j has a display', (platform, env, expected) => {
  expect(hasDisplay({ platform, env })).toBe(expected)
})

it.each(Object.keys(PRINTERS))(
  'finds the panel, and a daemon that starts on demand, with %s',
  async (client) => {
    const run = busWith(client, [WATCHER], [DAEMON])
    expect(await checkDesktop({ platform: 'linux', env: SESSION, run })).toMatchObject({
      tray: 'yes',
      notifications: 'yes',
    })
  },
)

it('does not take a longer name for the daemon', async () => {
  const run = busWith('dbus-send', [`${DAEMON}Extra`])
  expect(await checkDesktop({ platform: 'linux', env: SESSION, run })).toMatchObject({
    tray: 'no',
    notifications: 'no',
  })
})

it.each([
  ['no client answers', 'linux', SESSION, scriptedRun(() => undefined)],
  ['there is no bus to ask', 'linux', { DISPLAY: ':0' }, busWith('dbus-send', [])],
  ['the system has no bus', 'darwin', SESSION, busWith('dbus-send', [])],
])('does not know where %s', async (_, platform, env, run) => {
  expect(await checkDesktop({ platform, env, run })).toMatchObject({
    tray: 'unknown',
    notifications: 'unknown',
  })
})
