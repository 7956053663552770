import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { driveBeckon, newUser, startBeckon } from './support/app.ts'
import { recordNotifications } from './support/notifications.ts'
import { trayItems } from './support/tray.ts'
import { eventually, until } from './support/until.ts'

it('plays every state beside the real app, touches nothing of the user’s, and leaves nothing', async () => {
  const temporary = scratchFolder()
  const user = newUser({ settings: { notify: { stuck: false } }, env: { TMPDIR: temporary } })
  const notifications = await recordNotifications(user.env)
  const real = await startBeckon(user)
  const demo = await startBeckon(user, ['demo'])

  for (const colour of ['green', 'blue', 'amber', 'red', 'blue']) {
    await eventually(async () => expect(await demo.tray.colour()).toBe(colour))
    await notifications()
  }
  expect(await demo.exited).toBe(0)

  expect((await notifications()).map(({ title }) => title)).toEqual([
    'Beckon demo · shop-api is waiting for your approval',
    'Beckon demo · shop-api is going in circles',
    'Beckon demo · shop-api keeps failing',
    'Beckon demo · shop-api wants to run a destructive command',
    expect.stringMatching(/^Beckon demo · shop-api is done/),
  ])
  expect(await real.tray.colour()).toBe('grey')
  expect(readdirSync(join(user.dshHome, 'sessions'))).toEqual([])
  expect(readdirSync(temporary).filter((name) => name.startsWith('beckon'))).toEqual([])
})

it('starts from the first-run view, and ends with the app', async () => {
  const user = newUser({ firstRun: true, env: { TMPDIR: scratchFolder() } })
  const { app } = await driveBeckon(user)
  await (await app.firstWindow()).getByRole('button', { name: /demo/i }).click()
  await until(async () => (await trayItems(process.pid, user.env)).length === 2)
  await app.close()
  await until(async () => (await trayItems(process.pid, user.env)).length === 0)
})
