import { execFileSync } from 'node:child_process'
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { dshLog, dshLogPath } from '../support/dsh-log.ts'
import { asksToRun, bash, done, prompt, reply, times, turnFailed } from '../support/dsh-rows.ts'
import { watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'
import { watchDsh } from './watch-dsh.ts'

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const isWindows = process.platform === 'win32'

function placeFor(home) {
  const file = dshLogPath(home, 'bad')
  mkdirSync(dirname(file), { recursive: true })
  return file
}

describe('a problem is named, and the other sessions go on', () => {
  const everywhere = [
    ['a corrupt line', 'corrupt', ({ log }) => log({ id: 'bad' }).append('{"type":\n')],
    ['a corrupt frame', 'corrupt', ({ log }) => log({ id: 'bad', compressed: true }).append('not a frame')],
    ['an unknown format', 'unknown-format', ({ log }) => log({ id: 'bad', version: 9 }).write(prompt())],
    [
      'a log with no header',
      'headerless',
      ({ home }) => writeFileSync(placeFor(home), '{"type":"turn/start","time":1}\n'),
    ],
    ['a folder named like a log', 'unreadable', ({ home }) => mkdirSync(placeFor(home))],
    [
      'the SQLite store',
      'database-store',
      ({ home }) => {
        mkdirSync(join(home, 'sessions/.segments'), { recursive: true })
        writeFileSync(join(home, 'sessions/.segments/sessions.sqlite'), '')
      },
    ],
  ]
  const onUnix = [
    ['a FIFO named like a log', 'unreadable', ({ home }) => execFileSync('mkfifo', [placeFor(home)])],
    [
      'a symlink loop named like a log',
      'unreadable',
      ({ home }) => symlinkSync(placeFor(home), placeFor(home)),
    ],
  ]

  test.each([...everywhere, ...(isWindows ? [] : onUnix)])('%s', async (_, code, damage) => {
    const watched = await watchDsh()
    damage(watched)
    watched.log().write(prompt(), turnFailed())
    await watched.pass(MINUTE)
    expect(watched.problems()).toMatchObject([{ code, agent: 'dsh' }])
    expect(watched.notified()).toEqual(['erroring/turn-failed'])
  })
})

test('unknown rows and fields are skipped without a word', async () => {
  const { log, pass, problems, notified } = await watchDsh()
  log({ novelty: true }).write(prompt(), [['future/row', { x: 1 }]], done(), [['future/row', null]])
  await pass(MINUTE)
  expect([problems(), notified()]).toEqual([[], ['waiting/handed-back']])
})

test('a log that grows with no known event is said to be not understood, and is never stuck', async () => {
  const { log, pass, problems, notified, verdicts } = await watchDsh()
  const session = log()
  session.write(prompt())
  for (let i = 0; i < 6; i++) {
    session.write([['future/reply', {}]])
    await pass(3 * MINUTE)
  }
  expect(problems()).toMatchObject([{ code: 'not-understood', detail: 'v4', path: session.file }])
  expect([notified(), verdicts()]).toEqual([[], ['idle/unknown']])
  session.write(reply('Still here'))
  await pass()
  expect([problems(), verdicts()]).toEqual([[], ['running/working']])
})

test.skipIf(isWindows)(
  'a log that can no longer be read raises no false alarm, and is taken up again',
  async () => {
    const { log, pass, problems, notified } = await watchDsh()
    const session = log()
    session.write(prompt())
    await pass()
    renameSync(session.file, `${session.file}.aside`)
    symlinkSync(session.file, session.file)
    await pass(15 * MINUTE)
    expect([problems().map(({ code }) => code), notified()]).toEqual([['unreadable'], []])
    session.write(turnFailed())
    renameSync(`${session.file}.aside`, session.file)
    await pass()
    expect([problems(), notified()]).toEqual([[], ['erroring/turn-failed']])
  },
)

test.skipIf(isWindows)('a home that is deleted and made again is followed again', async () => {
  const { home, log, pass, problems, notified, verdicts } = await watchDsh()
  log().write(prompt())
  await pass()
  rmSync(home, { recursive: true })
  await pass(15 * MINUTE)
  expect([verdicts(), problems()]).toEqual([[], []])
  log().write(prompt(), asksToRun('a', 'git push -f'))
  await pass()
  expect(notified()).toEqual(['dangerous/destructive'])
})

describe('time', () => {
  test('sleep raises nothing, and the time of waking is known', async () => {
    const { log, clock, pass, notified, monitor } = await watchDsh()
    log({ id: 'thinking' }).write(prompt())
    log({ id: 'building' }).write(prompt(), bash('a', 'make'))
    await pass(MINUTE)
    clock.jump(8 * HOUR)
    const wokeAt = clock.now()
    await pass(8 * MINUTE)
    expect([notified(), monitor.snapshot().wokeAt]).toEqual([[], wokeAt])
    await pass(MINUTE)
    expect(notified()).toEqual(['stuck/silent'])
  })

  test('a late poll is not sleep, and reads the log before it judges', async () => {
    const { log, clock, pass, notified, monitor } = await watchDsh()
    const session = log()
    session.write(prompt())
    await pass(590_000)
    session.write(reply('Thought long'))
    clock.jump(29_000)
    await pass()
    expect([notified(), monitor.snapshot().wokeAt]).toEqual([[], undefined])
  })

  test('after the clock is set back, nothing is false and new alarms still notify', async () => {
    const { log, clock, pass, notified } = await watchDsh()
    const session = log()
    session.write(prompt())
    await pass(MINUTE)
    clock.jump(-3 * HOUR)
    await pass(MINUTE)
    session.write(done())
    await pass(6000)
    expect(notified()).toEqual(['waiting/handed-back'])
  })
})

describe('marks', () => {
  async function withHandBack(dataFolder) {
    const watched = await watchDsh({ dataFolder })
    const other = await watchDsh({ home: watched.home, clock: watched.clock, dataFolder })
    watched.log().write(prompt(), done())
    await watched.pass(6000)
    await other.pass()
    return { ...watched, other, episode: watched.monitor.snapshot().sessions[0].episode }
  }

  test.each(['seen', 'dismissed'])('%s changes the dot only, in every process', async (mark) => {
    const { monitor, other, episode } = await withHandBack(scratchFolder())
    expect(other.monitor.snapshot().state).toBe('waiting')
    if (mark === 'seen') monitor.markSeen([episode])
    else monitor.dismiss(episode)
    await other.pass()
    expect(other.monitor.snapshot()).toMatchObject({
      state: 'idle',
      sessions: [{ state: 'waiting', [mark]: true }],
    })
  })

  test('one that cannot be saved still holds, and that is said', async () => {
    const notAFolder = join(scratchFolder(), 'file')
    writeFileSync(notAFolder, '')
    const { monitor, episode } = await withHandBack(notAFolder)
    monitor.markSeen([episode])
    expect(monitor.snapshot()).toMatchObject({ state: 'idle', problems: [{ code: 'cannot-save' }] })
  })
})

test('roots added to the settings are followed at once, with no alert for what they already hold', async () => {
  const [home, missing] = [scratchFolder(), join(scratchFolder(), 'unmounted')]
  const { monitor, clock, pass, notified, verdicts, problems } = await watchRoots(undefined)
  const session = dshLog(home, { now: clock.now })
  session.write(prompt(), turnFailed())
  await pass(MINUTE)
  const roots = [
    { agent: 'dsh', path: home },
    { agent: 'codex', path: missing },
    { agent: 'vim', path: home },
  ]
  await monitor.applySettings({
    ...defaultSettings(),
    roots: roots.map((root) => ({ ...root, local: false })),
  })
  expect([verdicts(), notified()]).toEqual([['erroring/turn-failed'], []])
  expect(problems()).toMatchObject([
    { code: 'bad-setting', key: 'roots[2].agent' },
    { code: 'root-missing', path: missing },
  ])
  session.write(
    prompt(),
    times(1, () => asksToRun('a', 'git push -f')),
  )
  await pass()
  expect(notified()).toEqual(['dangerous/destructive'])
})
