import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, toLines, watchHome, write, writeStatus } from './home.ts'
import { FIXTURES, logsIn, readRows, SESSION, START, say, system, user } from './rows.ts'

const MINUTE = 60_000

/** Recordings of Claude Code 2.1.358 whose process has left. */
const EXITS = [
  'cron-stopped-at-exit',
  'exit-after-turn',
  'print-monitor-ended',
  'print-server-killed',
  'terminal-closed-at-approval',
  'terminal-closed-mid-tool',
]

function recording(name) {
  const rows = readRows(logsIn(join(FIXTURES, name))[0])
  const { sessionId } = rows.find((row) => row.sessionId)
  const home = scratchFolder()
  return { rows, sessionId, home, file: join(home, 'projects', 'shop', `${sessionId}.jsonl`) }
}

const lastTime = (rows) => Math.max(...rows.map(({ timestamp }) => Date.parse(timestamp) || 0))

test.each(EXITS)('%s is closed for a monitor that starts later', async (name) => {
  const { rows, home, file } = recording(name)
  write(file, toLines(rows))
  const watch = await watchRoots([rootOf('claude-code', home)], { clock: fakeClock(lastTime(rows) + 10_000) })
  expect(watch.verdicts()).toEqual(['idle/closed'])
})

test.each(['terminal-closed-at-approval', 'terminal-closed-mid-tool'])(
  '%s stays closed, though its last rows come after its status file has gone',
  async (name) => {
    const { rows, sessionId, home, file } = recording(name)
    const exit = rows.findIndex(({ type }) => type === 'cost-state')
    const now = lastTime(rows.slice(0, exit))
    write(file, toLines(rows.slice(0, exit)))
    const owner = await startOwner()
    const status = writeStatus(home, owner, { sessionId, status: 'busy', statusUpdatedAt: now })
    const watch = await watchRoots([rootOf('claude-code', home)], { clock: fakeClock(now) })
    expect(watch.verdicts()).toEqual(['running/tool'])

    rmSync(status)
    await watch.pass(1000)
    appendFileSync(file, toLines(rows.slice(exit)))
    await owner.kill()
    await watch.pass(15 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['idle/closed'], []])
  },
)

const exitRow = (seconds) => ({ ...system(seconds), type: 'cost-state', sessionId: SESSION })

test('a session that is resumed out of sight is watched again', async () => {
  const watch = await watchHome()
  await watch.log([user(0, 'Go'), say(1, 'Done'), exitRow(2)])
  expect(watch.verdicts()).toEqual(['idle/closed'])
  await watch.log([user(60, 'Go on')])
  expect(watch.verdicts()).toEqual(['running/working'])
})

test('a long headless run out of sight still hands back as it exits', async () => {
  const watch = await watchHome()
  await watch.log([user(0, 'Go', { entrypoint: 'sdk-cli' })])
  await watch.log([say(120, 'Done'), exitRow(120)])
  await watch.until(130)
  expect(watch.notified()).toEqual(['waiting/handed-back'])
})

test('a turn whose status is idle before its last row lands is never called interrupted', async () => {
  const watch = await watchHome()
  const owner = await startOwner()
  writeStatus(watch.home, owner, { status: 'busy' })
  await watch.log([user(0, 'Go')])
  await watch.until(10)
  writeStatus(watch.home, owner, { status: 'idle', statusUpdatedAt: START + 10_000 })
  await watch.until(10.5)
  await watch.log([say(10, 'Done')])
  await watch.until(20)
  expect(watch.changes.map(({ session }) => session.reason)).toEqual(['working', 'handed-back'])
})
