import { appendFileSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, it, vi } from 'vitest'
import { autostartEntry, launchAgent } from '../../src/os/login-item.ts'
import { scratchFolder } from '../support/scratch.ts'
import { scriptedRun } from './support.ts'

afterEach(() => vi.unstubAllEnvs())

function entryFor(command) {
  const config = scratchFolder()
  vi.stubEnv('XDG_CONFIG_HOME', config)
  return { item: autostartEntry(command, '/icon.png'), file: join(config, 'autostart/beckon.desktop') }
}

it('switches a Linux autostart entry on and off', () => {
  const { item } = entryFor(['/opt/beckon'])
  const states = [false, true, true, false].map((on) => {
    item.set(on)
    return item.isOn()
  })
  expect(states).toEqual([false, true, true, false])
})

it('quotes paths as the desktop entry specification says', () => {
  const { item, file } = entryFor(['/opt/我的 apps/100%', '$x "y" a\\b'])
  item.set(true)
  expect(readFileSync(file, 'utf8')).toContain(String.raw`Exec="/opt/我的 apps/100%%" "\\$x \\"y\\" a\\\\b"`)
})

it.each(['Hidden=true', 'X-GNOME-Autostart-enabled=false'])(
  'is off once the desktop has added %s',
  (line) => {
    const { item, file } = entryFor(['/opt/beckon'])
    item.set(true)
    appendFileSync(file, `${line}\n`)
    expect(item.isOn()).toBe(false)
    item.set(true)
    expect(item.isOn()).toBe(true)
  },
)

it('writes a macOS launch agent with its arguments and variables as text', async () => {
  await launchAgent(
    ['/R&D/Electron', '<app>'],
    { DSH_HOME: '/a&b' },
    scriptedRun(() => '1\n'),
  ).set(true)
  const plist = readFileSync(join(homedir(), 'Library/LaunchAgents/app.beckon.tray.plist'), 'utf8')
  expect(plist).toContain('<array><string>/R&amp;D/Electron</string><string>&lt;app&gt;</string></array>')
  expect(plist).toContain('<key>DSH_HOME</key><string>/a&amp;b</string>')
})

// The numbers are those of SMAppServiceStatus, in Apple's ServiceManagement framework.
it.each([
  ['enabled', '1\n', true],
  ['switched off in System Settings', '2\n', false],
  ['not yet known to macOS', '3\n', true],
  ['of unknown status', undefined, true],
])('follows macOS for a launch agent that is %s', async (_, status, isOn) => {
  const run = scriptedRun(() => status)
  const item = launchAgent(['/Beckon'], {}, run)
  await item.set(true)
  expect(await item.isOn()).toBe(isOn)
  expect(run.calls.some(({ program }) => program === '/usr/bin/open')).toBe(!isOn)
})
