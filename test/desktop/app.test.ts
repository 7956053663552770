import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { beckon, CLI } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { prompt, turnFailed } from '../support/dsh-rows.ts'
import { driveBeckon, newUser, startBeckon } from './support/app.ts'
import { recordNotifications } from './support/notifications.ts'
import { background } from './support/processes.ts'
import { trayItems } from './support/tray.ts'
import { eventually, until } from './support/until.ts'

const windowCount = (app) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)

it('opens its popover for a second launch, which then exits', async () => {
  const user = newUser()
  const { app } = await driveBeckon(user)
  expect(await windowCount(app)).toBe(0)

  const second = await beckon([], { env: user.env })
  expect(second).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/already running/) })
  await until(() => app.windows().length === 1)
  expect(await trayItems(process.pid, user.env)).toHaveLength(1)
})

it('opens the popover on the first run only, sends a test notification, and offers start at login', async () => {
  const user = newUser({ firstRun: true })
  const notifications = await recordNotifications(user.env)
  const first = await driveBeckon(user)
  const page = await first.app.firstWindow()

  await eventually(async () => expect(await notifications()).toMatchObject([{ title: 'Notifications work' }]))

  await page.getByRole('switch', { name: /at login/i }).click()
  const entry = join(user.home, '.config/autostart/beckon.desktop')
  await eventually(() => expect(readFileSync(entry, 'utf8')).toContain(`"BECKON_HOME=${user.beckonHome}"`))
  await first.app.close()

  expect(await windowCount((await driveBeckon(user)).app)).toBe(0)
})

it('opens the popover on a session that it cannot go to', async () => {
  const user = newUser()
  dshLog(user.dshHome).write(prompt('Fix the cart'))
  const { app, tray } = await driveBeckon(user)
  await tray.choose('Fix the cart')
  const page = await app.firstWindow()
  await page.getByText('Its window could not be found.').waitFor()
  // It may still be running, and resuming it would start a second agent.
  expect(await page.getByText('dsh web').count()).toBe(0)
})

it('speaks the language of the settings', async () => {
  const { tray } = await startBeckon(newUser({ settings: { language: 'zh' } }))
  expect(await tray.menu()).toContain('退出')
})

it('quits from the menu, having printed no noise and written only to its own folder', async () => {
  const user = newUser({ firstRun: true })
  const { tray, exited, printed } = await startBeckon(user)
  await tray.choose('Quit')
  expect(await exited).toBe(0)
  expect(printed.stderr).toBe('')
  // The system's font and settings libraries keep caches for every program.
  expect(readdirSync(user.home).filter((name) => name !== '.cache')).toEqual(['.dsh', 'beckon'])
  expect(existsSync(join(user.beckonHome, 'settings.json'))).toBe(false)
})

it('keeps the machine awake only with the setting, and only while a session works', async () => {
  const user = newUser()
  const log = dshLog(user.dshHome)
  log.write(prompt())
  const { app } = await driveBeckon(user)
  const blockers = () =>
    app.evaluate(({ powerSaveBlocker }) => [0, 1, 2, 3].filter((id) => powerSaveBlocker.isStarted(id)))
  expect(await blockers()).toEqual([])

  writeFileSync(join(user.beckonHome, 'settings.json'), '{ "keepAwake": true }')
  await eventually(async () => expect(await blockers()).toHaveLength(1))
  log.write(turnFailed())
  await eventually(async () => expect(await blockers()).toEqual([]))
})

it('resolves no host, not even its own', async () => {
  const { app } = await driveBeckon(newUser())
  const lookUp = app.evaluate(({ net }) => net.resolveHost('localhost'))
  await expect(lookUp).rejects.toThrow('ERR_NAME_NOT_RESOLVED')
})

it('shows an error of its own as a problem, and goes on', async () => {
  const { app, tray } = await driveBeckon(newUser())
  await app.evaluate(() => {
    setImmediate(() => JSON.parse('{'))
  })
  await eventually(async () => expect(await tray.tooltip()).toContain('Beckon has 1 problem'))
})

it('watches in the terminal when the display is gone', async () => {
  const user = newUser({ env: { DISPLAY: ':4095', WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: 'x11' } })
  dshLog(user.dshHome).write(prompt())
  const { printed } = background(process.execPath, [CLI], user.env)
  await eventually(() => expect(printed.stdout).toContain('shop-api'))
  expect(printed.stderr).toContain('the display does not answer')
})
