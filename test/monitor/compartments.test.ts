import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { dsh } from '../../src/agents/dsh/index.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, prompt, turnFailed } from '../support/dsh-rows.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

const FORCE_PUSH = asksToRun('a', 'git push --force')
const fail = () => {
  throw new Error('database is locked')
}

/** Two homes. The agent of the first has some of its parts replaced. */
async function watchTwo(replaced) {
  const [odd, sound] = [scratchFolder(), scratchFolder()]
  const watched = await watchRoots([
    { agent: { ...dsh, ...replaced }, path: odd, local: true },
    rootOf('dsh', sound),
  ])
  const log = (home, id) => dshLog(home, { id, now: watched.clock.now })
  return { ...watched, odd, sound, log }
}

describe('a root that throws is named, and the other goes on', () => {
  const withStore = (change) => async () => {
    const format = await dsh.loadFormat()
    return { ...format, openStore: (...args) => change(format.openStore(...args)) }
  }
  test.each([
    ['as its code loads', { loadFormat: async () => fail() }],
    [
      'in its store',
      { loadFormat: withStore((store) => Object.assign(store, { poll: async () => fail() })) },
    ],
    ['in its presence', { loadPresence: async () => () => ({ read: fail }) }],
  ])('%s', async (_, replaced) => {
    const { odd, sound, log, pass, notified, problems } = await watchTwo(replaced)
    log(sound, 'b').write(prompt(), FORCE_PUSH)
    await pass()
    expect(notified()).toEqual(['dangerous/destructive'])
    expect(problems()).toEqual([{ code: 'internal', agent: 'dsh', path: odd, detail: 'database is locked' }])
  })
})

test('while presence gives no answer, logs under both roots still raise alarms, and it is named', async () => {
  let answer = Promise.resolve()
  const read = () => answer.then(() => ({ sessions: new Map() }))
  const { odd, sound, log, monitor, pass, notified, problems } = await watchTwo({
    loadPresence: async () => () => ({ read }),
  })
  let release = () => {}
  answer = new Promise((resolve) => {
    release = resolve
  })
  log(odd, 'a').write(prompt(), FORCE_PUSH)
  log(sound, 'b').write(prompt(), turnFailed())
  const refreshed = monitor.refresh()
  await vi.waitFor(
    () => expect(notified().sort()).toEqual(['dangerous/destructive', 'erroring/turn-failed']),
    30_000,
  )
  await refreshed
  expect(problems()).toEqual([{ code: 'process-list', agent: 'dsh', path: odd }])
  release()
  await pass(1000)
  expect(problems()).toEqual([])
})

test('an agent loads no code until its home exists', async () => {
  const home = join(scratchFolder(), 'absent')
  const agent = { ...dsh, loadFormat: vi.fn(dsh.loadFormat), loadPresence: vi.fn(dsh.loadPresence) }
  const { pass, clock, verdicts } = await watchRoots([{ agent, path: home, local: true }])
  await pass(60_000)
  expect([agent.loadFormat.mock.calls, agent.loadPresence.mock.calls]).toEqual([[], []])
  dshLog(home, { now: clock.now }).write(prompt())
  await pass()
  expect(verdicts()).toEqual(['running/working'])
})

test('a listener that throws is named, and the monitor goes on', async () => {
  const { sound, log, monitor, pass, notified, problems } = await watchTwo({})
  const stopFailing = monitor.on('look', fail)
  await pass()
  expect(problems()).toEqual([{ code: 'internal', detail: 'database is locked' }])
  stopFailing()
  log(sound, 'b').write(prompt(), FORCE_PUSH)
  await pass()
  expect([notified(), problems()]).toEqual([['dangerous/destructive'], []])
})

test('a session with a copy under a second root is listed and announced once', async () => {
  const { odd, sound, log, pass, notified, verdicts } = await watchTwo({})
  const copies = [log(odd, 'a'), log(sound, 'a')]
  for (const copy of copies.toReversed()) {
    copy.write(prompt(), FORCE_PUSH)
    await pass()
  }
  expect([verdicts(), notified()]).toEqual([['dangerous/destructive'], ['dangerous/destructive']])
})

test('a sub-agent that asks while its session has no log is named as a problem', async () => {
  const { sound, clock, pass, problems, log } = await watchTwo({})
  const parent = log(sound, 'parent')
  parent.write(prompt())
  const child = dshLog(sound, {
    id: 'child',
    now: clock.now,
    parentSession: 'parent',
    origin: 'subagent',
    delegationDepth: 1,
  })
  child.write(prompt(), FORCE_PUSH)
  await pass()
  expect(problems()).toEqual([])
  rmSync(parent.file)
  await pass()
  expect(problems()).toEqual([{ code: 'orphan', agent: 'dsh', path: child.file }])
})
