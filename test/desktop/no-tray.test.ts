import { expect, it } from 'vitest'
import { beckon } from '../support/cli.ts'
import { launchBeckon, newUser, startBeckon } from './support/app.ts'
import { ownDesktop } from './support/own-desktop.ts'
import { eventually } from './support/until.ts'

it('says in the terminal and as a problem that there is no tray, until a panel starts', async (context) => {
  const desktop = await ownDesktop(context)
  await desktop.startDaemon()
  const user = newUser({ env: desktop.env })
  const problems = async () =>
    JSON.parse((await beckon(['status', '--json'], { env: user.env })).stdout).problems
  const { printed, tray } = await startBeckon(user)
  expect(printed.stdout).toMatch(/^No tray was found.*AppIndicator/)
  await eventually(async () => expect(await problems()).toMatchObject([{ code: 'no-tray' }]))

  await desktop.startPanel()
  await eventually(async () => expect(await tray.colour()).toBe('grey'))
  await eventually(async () => expect(await problems()).toEqual([]))
})

it('says on the welcome page that there is no tray', async (context) => {
  const desktop = await ownDesktop(context)
  await desktop.startDaemon()
  const app = await launchBeckon(newUser({ env: desktop.env, firstRun: true }))
  await (await app.firstWindow()).getByText('No tray was found').waitFor()
})
