import { expect, it } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, decided, prompt } from '../support/dsh-rows.ts'
import { driveBeckon, newUser } from './support/app.ts'
import { ownDesktop } from './support/own-desktop.ts'
import { eventually } from './support/until.ts'

const COMMAND = 'rm -rf src && echo "<b>项目</b>"'

/** Beckon with a dangerous alarm, on a desktop that has no notification daemon. */
async function alarmWithoutDaemon(context) {
  const desktop = await ownDesktop(context)
  await desktop.startPanel()
  const user = newUser({ env: desktop.env })
  const { app } = await driveBeckon(user)
  const log = dshLog(user.dshHome)
  log.write(prompt('Fix the cart'), asksToRun('c', COMMAND))
  const banner = await app.firstWindow()
  await banner.getByText(COMMAND).waitFor()
  return { desktop, app, log, banner }
}

it('shows an alarm in a banner until it is answered, and the next one until a daemon takes it', async (context) => {
  const { desktop, app, log, banner } = await alarmWithoutDaemon(context)
  expect(await banner.getByRole('alert').innerText()).toContain('wants to run a destructive command')
  log.write(decided('c'))
  await eventually(() => expect(app.windows()).toEqual([]))

  log.write(asksToRun('d', 'git reset --hard'))
  await eventually(() => expect(app.windows()).toHaveLength(1))
  await desktop.startDaemon()
  await eventually(() => expect(app.windows()).toEqual([]))
  expect(await desktop.run('dunstctl', 'count', 'displayed')).toBe('1')
})

it('goes to the session at a click on its banner, which then closes', async (context) => {
  const { desktop, app, banner } = await alarmWithoutDaemon(context)
  const isVisible = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible())
  await eventually(async () => expect(await isVisible()).toBe(true))
  const { x, y } = await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
  const opened = app.waitForEvent('window')
  await desktop.run('xdotool', 'mousemove', String(x + 50), String(y + 30), 'click', '1')
  await (await opened).getByText('Fix the cart').first().waitFor()
  expect(banner.isClosed()).toBe(true)
})
