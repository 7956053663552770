import { expect, it } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, prompt, turnFailed } from '../support/dsh-rows.ts'
import { fuseMount } from '../support/fuse-mount.ts'
import { newUser, startBeckon } from './support/app.ts'
import { eventually } from './support/until.ts'

it('follows a root on a mount, and still turns red for a local session once that mount has stopped', async () => {
  const mount = await fuseMount()
  const user = newUser({ settings: { roots: [{ agent: 'dsh', path: mount.point }] } })
  const { tray } = await startBeckon(user)
  dshLog(mount.source, { id: 'far' }).write(prompt(), turnFailed())
  await eventually(async () => expect(await tray.colour()).toBe('amber'))
  mount.stop()
  await eventually(async () => expect(await tray.tooltip()).toContain('problem'))
  dshLog(user.dshHome).write(prompt(), asksToRun('a', 'git push --force'))
  await eventually(async () => expect(await tray.colour()).toBe('red'))
})
