import { mkdirSync, readFileSync, renameSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { dshHeader, dshLog, dshLogPath } from '../support/dsh-log.ts'
import {
  asksToRun,
  bash,
  decided,
  done,
  failed,
  prompt,
  ran,
  reply,
  result,
  times,
  turnFailed,
} from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'
import { toLines } from '../support/zstd.ts'
import { watchDsh } from './watch-dsh.ts'

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE

test('a healthy run is silent, and each alarm notifies once', async () => {
  const { log, pass, notified, verdicts } = await watchDsh()
  const session = log({ compressed: true })
  session.write(prompt(), ran('a', 'npm test'))
  await pass(MINUTE)
  expect([verdicts(), notified()]).toEqual([['running/working'], []])
  session.write(asksToRun('b', 'git push --force'))
  await pass(MINUTE)
  session.write(decided('b'), result('b'), done())
  await pass(10 * MINUTE)
  expect(notified()).toEqual(['dangerous/destructive', 'waiting/handed-back'])
})

test('an append is heard of without waiting for a poll, also a second one at once', async () => {
  const { log, pass, notified } = await watchDsh()
  const session = log()
  session.write(prompt())
  await pass()
  let count = 0
  // The clock stands still, so only the watcher can wake the monitor. It takes a moment to start.
  await vi.waitFor(() => {
    session.write(ran(`a${count}`, `step ${count}`))
    session.write(asksToRun(`b${count++}`, 'git push --force'))
    expect(notified()).toContain('dangerous/destructive')
  }, 20_000)
})

test('among many busy logs, an alarm is still heard of without waiting for a poll', async () => {
  const { log, pass, notified } = await watchDsh()
  const sessions = times(8, (i) => log({ id: `s${i}` }))
  for (const session of sessions) session.write(prompt())
  await pass()
  sessions[3].write(asksToRun('a', 'git push --force'))
  await vi.waitFor(() => expect(notified()).toEqual(['dangerous/destructive']), 20_000)
})

test('the PowerShell parser is there for the first command that needs it', async () => {
  const { log, pass, notified } = await watchDsh()
  const call = {
    callId: 'a',
    name: 'pwsh',
    arguments: JSON.stringify({ command: 'Remove-Item -Recurse C:\\work' }),
  }
  log().write(prompt(), [
    ['tool/call', call],
    ['approval/asked', { id: 'x', callId: 'a' }],
  ])
  await pass(6000)
  expect(notified()).toEqual(['dangerous/destructive'])
})

test('many sessions are followed at once, and the most pressing is the dot', async () => {
  const { log, pass, monitor } = await watchDsh()
  const sessions = times(150, (i) => log({ id: `s${i}` }))
  for (const session of sessions) session.write(prompt())
  await pass()
  sessions[140].write(turnFailed())
  await pass()
  const { state, sessions: views } = monitor.snapshot()
  expect([state, views.length, views[0].id]).toEqual(['erroring', 150, 's140'])
})

test('a session with no prompt, and a sub-agent with no parent, are not listed', async () => {
  const { log, pass, verdicts } = await watchDsh()
  log({ id: 'empty' })
  log({ id: 'orphan', origin: 'subagent', parentSession: 'nobody' }).write(prompt())
  await pass()
  expect(verdicts()).toEqual([])
})

test('a home that appears after the start is found', async () => {
  const home = join(scratchFolder(), 'later', '.dsh')
  const { pass, notified, clock } = await watchRoots([rootOf('dsh', home)])
  await pass(MINUTE)
  dshLog(home, { now: clock.now }).write(prompt(), turnFailed())
  await pass()
  expect(notified()).toEqual(['erroring/turn-failed'])
})

describe('at the start', () => {
  async function startAfter(ms, ...rows) {
    const home = scratchFolder()
    const clock = fakeClock()
    const session = dshLog(home, { now: clock.now })
    session.write(prompt(), ...rows)
    clock.jump(ms)
    return { session, ...(await watchRoots([rootOf('dsh', home)], { clock })) }
  }

  test('a pending approval colours the dot but does not notify', async () => {
    const { monitor, pass, notified } = await startAfter(MINUTE, asksToRun('a', 'git push -f'))
    await pass(MINUTE)
    expect([monitor.snapshot().state, notified()]).toEqual(['dangerous', []])
  })

  test('an old hand-back counts as seen', async () => {
    const { monitor, verdicts } = await startAfter(MINUTE, done())
    expect([monitor.snapshot().state, verdicts()]).toEqual(['idle', ['waiting/handed-back']])
  })

  test('a silence that passes its limit afterwards does notify', async () => {
    const { pass, notified } = await startAfter(9 * MINUTE)
    await pass(2 * MINUTE)
    expect(notified()).toEqual(['stuck/silent'])
  })

  test('a turn that was left 30 min ago is closed, until its log grows', async () => {
    expect((await startAfter(29 * MINUTE, bash('a', 'make'))).verdicts()).toEqual(['running/tool'])
    const { session, pass, verdicts } = await startAfter(30 * MINUTE, bash('a', 'make'))
    await pass(1000)
    expect(verdicts()).toEqual(['idle/closed'])
    session.write(result('a'))
    await pass()
    expect(verdicts()).toEqual(['running/working'])
  })
})

describe('history that a file repeats raises nothing', () => {
  /** An approval that was answered before Beckon looked, then a hand-back that it announced. */
  async function afterOneTurn() {
    const watched = await watchDsh()
    const session = watched.log({ version: 3 })
    session.write(prompt(), asksToRun('a', 'git push -f'))
    const atApproval = readFileSync(session.file).length
    watched.clock.jump(500)
    session.write(decided('a'), result('a'), done())
    await watched.pass(MINUTE)
    return { ...watched, session, atApproval, bytes: readFileSync(session.file) }
  }

  test.each([
    ['shrinks', ({ session, atApproval }) => truncateSync(session.file, atApproval)],
    [
      'is replaced',
      ({ session, bytes }) => {
        writeFileSync(`${session.file}.1.tmp`, bytes)
        renameSync(`${session.file}.1.tmp`, session.file)
      },
    ],
    [
      'is deleted and restored',
      async ({ session, bytes, pass, verdicts }) => {
        rmSync(session.file)
        await pass(1000)
        expect(verdicts()).toEqual([])
        writeFileSync(session.file, bytes)
      },
    ],
  ])('when it %s', async (_, change) => {
    const watched = await afterOneTurn()
    await change(watched)
    await watched.pass(MINUTE)
    expect(watched.verdicts()).toHaveLength(1)
    expect([watched.notified(), watched.problems()]).toEqual([['waiting/handed-back'], []])
  })

  test('when it gains a newer generation, which is followed from then on', async () => {
    const { home, bytes, clock, pass, notified, monitor } = await afterOneTurn()
    const newer = dshLogPath(home, 'session-a')
    writeFileSync(newer, bytes.toString().replace('"version":3', '"version":4'))
    await pass(MINUTE)
    const rows = [...prompt(), ...turnFailed()].map(([type, data]) => ({ type, time: clock.now(), data }))
    writeFileSync(newer, toLines(rows), { flag: 'a' })
    await pass()
    expect(notified()).toEqual(['waiting/handed-back', 'erroring/turn-failed'])
    expect(monitor.snapshot().sessions.map(({ files }) => files)).toEqual([[newer]])
  })
})

describe('old logs', () => {
  async function besideOldLog(header = {}) {
    const home = scratchFolder()
    const clock = fakeClock(Date.now() - 30 * DAY)
    const session = dshLog(home, { now: clock.now, ...header })
    session.write(prompt(), done())
    const age = () =>
      utimesSync(session.file, new Date(Date.now() - 30 * DAY), new Date(Date.now() - 30 * DAY))
    age()
    clock.jump(30 * DAY)
    return { home, session, age, ...(await watchRoots([rootOf('dsh', home)], { clock })) }
  }

  test('are counted but not opened, and one that grows is noticed by its size alone', async () => {
    const { session, age, pass, verdicts, notified, monitor } = await besideOldLog()
    expect([verdicts(), monitor.snapshot().folders[0].logs]).toEqual([[], 1])
    session.write(prompt(), asksToRun('a', 'git push -f'))
    age()
    await pass(MINUTE)
    expect(notified()).toEqual(['dangerous/destructive'])
  })

  test('one that is resumed into a newer format is noticed', async () => {
    const { home, clock, pass, notified } = await besideOldLog({ version: 0 })
    dshLog(home, { now: clock.now }).write(prompt(), turnFailed())
    await pass(MINUTE)
    expect(notified()).toEqual(['erroring/turn-failed'])
  })

  test('an old unpacked copy does not hide the compressed log beside it', async () => {
    const { home, clock } = await besideOldLog()
    dshLog(home, { now: clock.now, compressed: true }).write(prompt(), asksToRun('a', 'git push -f'))
    const { verdicts } = await watchRoots([rootOf('dsh', home)], { clock })
    expect(verdicts()).toEqual(['dangerous/destructive'])
  })

  test('a session that has gone quiet is let go, and taken up again', async () => {
    const { log, clock, pass, verdicts, monitor } = await watchDsh()
    const session = log()
    session.write(prompt(), done())
    await pass(MINUTE)
    clock.jump(2 * DAY)
    await pass(2000)
    expect(verdicts()).toEqual(['waiting/handed-back'])
    monitor.markSeen([monitor.snapshot().sessions[0].episode])
    await pass(2000)
    await pass(2000)
    expect(verdicts()).toEqual([])
    session.write(prompt())
    await pass(MINUTE)
    expect(verdicts()).toEqual(['running/working'])
  })
})

describe('a very large log is judged from near its end', () => {
  const padding = (megabytes) => times(megabytes * 10, (i) => ran(`p${i}`, `step ${i}`, 'x'.repeat(100_000)))

  async function verdictsOf(...rows) {
    const { log, pass, monitor } = await watchDsh()
    log().write(prompt('Migrate it'), ...rows)
    await pass(MINUTE)
    return monitor.snapshot()
  }

  test('with what its header says, and without its middle', async () => {
    const corruptIfRead = [['session', {}]]
    const { sessions, problems } = await verdictsOf(
      padding(8),
      corruptIfRead,
      padding(10),
      asksToRun('a', 'git push -f'),
    )
    expect(sessions).toMatchObject([{ reason: 'destructive', cwd: '/srv/shop-api', title: 'Migrate it' }])
    expect(problems).toEqual([])
  })

  test('and from further back when its end is one enormous row', async () => {
    const { sessions } = await verdictsOf(
      padding(12),
      times(4, (i) => failed(`f${i}`, 'make')),
      reply('x'.repeat(6e6)),
    )
    expect(sessions).toMatchObject([{ reason: 'failing' }])
  })
})

test('a second copy of a session, in another root, is one session', async () => {
  const [first, second] = [scratchFolder(), scratchFolder()]
  const { clock, pass, verdicts } = await watchRoots([rootOf('dsh', first), rootOf('dsh', second, false)])
  const copies = [first, second].map((home) => dshLog(home, { now: clock.now }))
  for (const copy of copies) copy.write(prompt())
  await pass(1000)
  copies[1].write(turnFailed())
  await pass()
  expect(verdicts()).toEqual(['erroring/turn-failed'])
})

test('a log that is published into a folder made long before is found', async () => {
  const { home, clock, pass, verdicts } = await watchDsh()
  const file = dshLogPath(home, 'a')
  mkdirSync(join(file, '..'), { recursive: true })
  await pass(MINUTE)
  const rows = prompt().map(([type, data]) => ({ type, time: clock.now(), data }))
  writeFileSync(file, toLines([dshHeader('a', clock.now()), ...rows]))
  await pass()
  expect(verdicts()).toEqual(['running/working'])
})
