import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, prompt } from '../support/dsh-rows.ts'
import { newUser, startBeckon } from './support/app.ts'
import { recordNotifications } from './support/notifications.ts'
import { ownDesktop } from './support/own-desktop.ts'
import { background, output } from './support/processes.ts'
import { eventually, until } from './support/until.ts'

/** A session in one of two tmux windows in an xterm, and a second xterm to look elsewhere. */
async function sessionInTmux(context) {
  const desktop = await ownDesktop(context)
  await Promise.all([desktop.startPanel(), desktop.startDaemon()])
  const user = newUser({ env: desktop.env })
  const tmux = async (...args) => (await output('tmux', ['-L', 'beckon', ...args], user.env)).trim()

  async function openXterm(title, ...command) {
    background('xterm', ['-T', title, '-e', ...command], user.env)
    return until(() => desktop.run('xdotool', 'search', '--onlyvisible', '--name', title).catch(() => false))
  }

  // A process with DSH's command line and home is what makes it the owner of the session.
  const agent = join(user.home, 'dsh')
  writeFileSync(agent, 'process.stdin.resume()')
  const pane = await tmux('new-session', '-d', '-P', '-F', '#{pane_id}', process.execPath, agent)
  onTestFinished(() => tmux('kill-server'))
  await tmux('new-window', 'cat')
  const terminal = await openXterm('agent', 'tmux', '-L', 'beckon', 'attach')
  await until(() => tmux('list-clients'))
  const elsewhere = await openXterm('elsewhere', 'cat')

  const notifications = await recordNotifications(user.env)
  const { tray } = await startBeckon(user)
  const log = dshLog(user.dshHome, { version: 0 })
  log.write(prompt())
  await eventually(async () => expect(await tray.colour()).toBe('green'))
  const typeIn = (window) => desktop.run('xdotool', 'windowactivate', '--sync', window, 'key', 'shift')
  return { desktop, user, tmux, pane, terminal, elsewhere, typeIn, tray, log, notifications }
}

it('lands on the session’s tmux pane when its notification is clicked', async (context) => {
  const { desktop, tmux, pane, terminal, elsewhere, typeIn, log, notifications } =
    await sessionInTmux(context)
  await typeIn(elsewhere)
  log.write(asksToRun('c', 'git reset --hard'))
  await eventually(async () => expect(await notifications()).toMatchObject([{ delivered: true }]))
  expect(await tmux('list-clients', '-F', '#{pane_id}')).not.toBe(pane)

  await until(async () => (await desktop.run('dunstctl', 'count', 'displayed')) === '1')
  await desktop.run('dunstctl', 'action', '0')
  await eventually(async () => expect(await desktop.run('xdotool', 'getactivewindow')).toBe(terminal))
  expect(await tmux('list-clients', '-F', '#{pane_id}')).toBe(pane)
})

it('is silent while the session’s terminal has the focus, and notifies once on looking elsewhere', async (context) => {
  const { user, tmux, pane, terminal, elsewhere, typeIn, tray, log, notifications } =
    await sessionInTmux(context)
  const titles = async () => (await notifications()).map(({ title }) => title)
  await tmux('select-window', '-t', pane)
  await typeIn(terminal)
  log.write(asksToRun('c', 'npm install'))
  await eventually(async () => expect(await tray.colour()).toBe('blue'))

  // A later alarm, of a session with no terminal, shows that the first has had its chance.
  const other = dshLog(user.dshHome, { id: 'other', cwd: '/srv/web-app' })
  writeFileSync(join(other.file, '../session.lock'), '')
  other.write(prompt(), asksToRun('c', 'npm install'))
  await eventually(async () => expect(await titles()).toEqual(['web-app is waiting for your approval']))

  await typeIn(elsewhere)
  await eventually(async () =>
    expect(await titles()).toEqual([
      'web-app is waiting for your approval',
      'shop-api is waiting for your approval',
    ]),
  )
})
