import { expect, test, vi } from 'vitest'
import { readStatus } from '../../src/monitor/status.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { aMomentLater, startDsh } from '../agents/dsh/presence-support.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, bash, done, prompt, reply } from '../support/dsh-rows.ts'
import { rootOf, verdictOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

/** Real time, since processes start in it, but no poll runs by itself. */
const withoutPolls = { now: Date.now, after: () => () => {} }

async function afterDeath() {
  const [home, dataFolder] = [scratchFolder(), scratchFolder()]
  const roots = [rootOf('dsh', home)]
  const dsh = await startDsh(home)
  const session = dshLog(home, { version: 0 })
  session.write(prompt(), bash('a', 'make'))
  const watched = await watchRoots(roots, { clock: withoutPolls, dataFolder })
  await dsh.kill()
  await watched.pass()
  expect(watched.notified()).toEqual(['erroring/died'])
  return { ...watched, home, session, roots, dataFolder }
}

test('a session that a restarted agent takes up does not die a second time', async () => {
  const { home, session, notified, monitor } = await afterDeath()
  await aMomentLater()
  await startDsh(home)
  await vi.waitFor(() => {
    session.write(reply('Carrying on'))
    expect(monitor.snapshot().sessions[0].owner).not.toBe('gone')
  }, 20_000)
  expect(notified()).toEqual(['erroring/died'])
})

test.each([
  ['after its turn', done()],
  ['at an approval', asksToRun('a', 'git push --force')],
])(
  'an agent that was seen to exit %s stays closed for a later status, and after a restart',
  async (_, rows) => {
    const [home, dataFolder] = [scratchFolder(), scratchFolder()]
    const roots = [rootOf('dsh', home)]
    const dsh = await startDsh(home)
    dshLog(home, { version: 0 }).write(prompt(), rows)
    const watched = await watchRoots(roots, { clock: withoutPolls, dataFolder })
    await dsh.kill()
    await watched.pass()
    await watched.monitor.close()
    const { sessions } = await readStatus({ settings: defaultSettings(), roots, dataFolder })
    const restarted = await watchRoots(roots, { clock: withoutPolls, dataFolder })
    expect([sessions.map(verdictOf), restarted.verdicts()]).toEqual([['idle/closed'], ['idle/closed']])
  },
)

test('a death that one process saw is known to the others, but not to a look at the files alone', async () => {
  const { roots, dataFolder } = await afterDeath()
  const verdictsAt = async (at) =>
    (await readStatus({ settings: defaultSettings(), roots, dataFolder, at })).sessions.map(verdictOf)
  expect([await verdictsAt(undefined), await verdictsAt(Date.now())]).toEqual([
    ['erroring/died'],
    ['running/tool'],
  ])
})
