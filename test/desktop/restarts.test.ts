import { once } from 'node:events'
import { expect, it } from 'vitest'
import { readShown } from '../../src/store/shown-notifications.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, decided, prompt } from '../support/dsh-rows.ts'
import { driveBeckon, newUser, startBeckon } from './support/app.ts'
import { recordNotifications } from './support/notifications.ts'
import { ownDesktop } from './support/own-desktop.ts'
import { eventually } from './support/until.ts'

it('shows the right dot on a panel that has restarted', async (context) => {
  const desktop = await ownDesktop(context)
  const [stopPanel] = await Promise.all([desktop.startPanel(), desktop.startDaemon()])
  const user = newUser({ env: desktop.env })
  const { tray } = await startBeckon(user)
  await eventually(async () => expect(await tray.colour()).toBe('grey'))

  await stopPanel()
  dshLog(user.dshHome).write(prompt(), asksToRun('c', 'git reset --hard'))
  await desktop.startPanel()
  await eventually(async () => expect(await tray.colour()).toBe('red'))
  expect(await tray.menu()).toContain('Quit')
})

it('says so while there is no notification daemon, and delivers what still holds once there is', async (context) => {
  const desktop = await ownDesktop(context)
  const [stopDaemon] = await Promise.all([desktop.startDaemon(), desktop.startPanel()])
  const user = newUser({ env: desktop.env })
  const notifications = await recordNotifications(user.env)
  const delivered = async () =>
    (await notifications()).filter((call) => call.delivered).map(({ body }) => body)
  const { tray } = await startBeckon(user)
  const log = dshLog(user.dshHome)
  log.write(prompt(), asksToRun('a', 'rm -rf before'))
  await eventually(async () => expect(await delivered()).toHaveLength(1))

  await stopDaemon()
  log.write(decided('a'), asksToRun('b', 'rm -rf during'))
  await eventually(async () => expect(await tray.tooltip()).toContain('Beckon has 1 problem'))

  await desktop.startDaemon()
  await eventually(async () => expect(await tray.tooltip()).not.toContain('problem'))
  expect(await delivered()).toEqual([expect.stringContaining('before'), expect.stringContaining('during')])
})

it('shows a notification again when its daemon has restarted, unless the user had closed it', async (context) => {
  const desktop = await ownDesktop(context)
  const [stopDaemon] = await Promise.all([desktop.startDaemon(), desktop.startPanel()])
  const user = newUser({ env: desktop.env })
  const notifications = await recordNotifications(user.env)
  await startBeckon(user)
  dshLog(user.dshHome, { id: 'a' }).write(prompt(), asksToRun('a', 'rm -rf closed'))
  await eventually(() => expect(readShown(user.beckonHome).size).toBe(1))
  await desktop.run('dunstctl', 'close-all')
  dshLog(user.dshHome, { id: 'b' }).write(prompt(), asksToRun('b', 'rm -rf open'))
  await eventually(() => expect(readShown(user.beckonHome).size).toBe(2))

  await stopDaemon()
  await desktop.startDaemon()
  await eventually(async () => expect(await desktop.run('dunstctl', 'count', 'displayed')).toBe('1'))
  expect((await notifications()).map(({ body }) => body.split('\n')[0])).toEqual([
    'rm -rf closed',
    'rm -rf open',
    'rm -rf open',
  ])
})

it('after a crash repeats no notification that is still on the screen', async (context) => {
  const desktop = await ownDesktop(context)
  await Promise.all([desktop.startDaemon(), desktop.startPanel()])
  const user = newUser({ env: desktop.env })
  const notifications = await recordNotifications(user.env)
  const bodies = async () => (await notifications()).map(({ body }) => body.split('\n')[0])
  const { app } = await driveBeckon(user)
  dshLog(user.dshHome, { id: 'a' }).write(prompt(), asksToRun('a', 'rm -rf before'))
  await eventually(() => expect(readShown(user.beckonHome).size).toBe(1))
  expect(await bodies()).toEqual(['rm -rf before'])
  const crashed = once(app.process(), 'exit')
  app.process().kill('SIGKILL')
  await crashed

  dshLog(user.dshHome, { id: 'b' }).write(prompt(), asksToRun('b', 'rm -rf meanwhile'))
  await startBeckon(user)
  await eventually(() => expect(readShown(user.beckonHome).size).toBe(2))
  expect(await bodies()).toEqual(['rm -rf before', 'rm -rf meanwhile'])
})

it('says at once that there is no notification daemon, and finds a panel that starts later', async (context) => {
  const desktop = await ownDesktop(context)
  const { tray } = await startBeckon(newUser({ env: desktop.env }))
  await desktop.startPanel()
  await eventually(async () => expect(await tray.tooltip()).toContain('Beckon has 1 problem'))
})
