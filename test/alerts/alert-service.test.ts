import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { MINUTE, SECOND } from '../../src/engine/time.ts'
import { settingsFile } from '../../src/store/settings.ts'
import { asksToRun, decided, turnFailed } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { scratchFolder } from '../support/scratch.ts'
import { alertRecorder, phoneServer } from './receivers.ts'
import { alertServiceOn, eventually, machine, running } from './support.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force origin main')

async function working(settings = {}, options = {}) {
  const clock = fakeClock()
  const box = machine(settings)
  const log = box.session('shop', { now: clock.now })
  const opened = await alertServiceOn(box, { clock, ...options })
  await opened.run(SECOND)
  return { box, log, ...opened }
}

test('an alarm in a log reaches the screen with no time passing, and leaves it when answered', async () => {
  const { log, run, screen } = await working()
  log.write(FORCE_PUSH)
  await run(0)
  expect(screen()).toEqual(['shop dangerous'])
  log.write(decided('c1'))
  await run(0)
  expect(screen()).toEqual([])
})

test('the dot stays true through a mute, and dismissing changes only the dot', async () => {
  const { alertService, log, run, screen } = await working()
  alertService.updateSettings({ mutedProjects: ['/work/shop'] })
  log.write(FORCE_PUSH)
  await run(SECOND)
  expect([alertService.snapshot().state, screen()]).toEqual(['dangerous', []])
  alertService.dismiss(alertService.snapshot().sessions[0].episode)
  expect(alertService.snapshot()).toMatchObject({ state: 'idle', sessions: [{ state: 'dangerous' }] })
})

test('a mute by way of a link holds for an alarm that comes at once', async () => {
  const { box, clock, alertService, run, screen } = await working()
  const [real, link] = [realpathSync(scratchFolder()), join(scratchFolder(), 'link')]
  symlinkSync(real, link)
  alertService.updateSettings({ mutedProjects: [link] })
  box.session('secret', { now: clock.now, cwd: real }).write(FORCE_PUSH)
  box.session('other', { now: clock.now }).write(FORCE_PUSH)
  await run(SECOND)
  await eventually(() => expect(screen()).toEqual(['other dangerous']))
})

test('a snooze is shared with other processes, and ends on time after a sleep', async () => {
  const { box, clock, alertService, log, run, screen } = await working()
  const other = await alertServiceOn(box)
  alertService.snooze('30m')
  log.write(turnFailed())
  await run(SECOND)
  expect([alertService.snapshot().state, screen()]).toEqual(['erroring', []])
  await other.until(() => expect(other.alertService.snoozedUntil()).toBe(alertService.snoozedUntil()))
  clock.jump(30 * MINUTE)
  await run(62 * SECOND)
  expect([alertService.snoozedUntil(), screen()]).toEqual([undefined, ['shop erroring']])
})

test('a snooze lasts no longer for a clock that is set back', async () => {
  const { clock, alertService } = await working()
  alertService.snooze('30m')
  clock.jump(-60 * MINUTE)
  clock.advance(29 * MINUTE)
  expect(alertService.snoozedUntil()).toBe(clock.now() + MINUTE)
  clock.advance(MINUTE)
  expect(alertService.snoozedUntil()).toBeUndefined()
})

test('a watch that started first leaves the phone to the tray, and takes over when the tray quits', async () => {
  const { phone, titles } = await phoneServer()
  const { box, clock, log, run, until } = await working({ phone })
  const tray = await alertServiceOn(box, { clock, isTray: true, user: () => ({ idleMs: 0, locked: false }) })
  await eventually(() => expect(existsSync(join(box.paths.data, 'tray.lock'))).toBe(true))
  log.write(FORCE_PUSH)
  await run(2 * MINUTE)
  expect([tray.screen(), titles()]).toEqual([['shop dangerous'], []])
  await tray.alertService.close()
  await until(() => expect(titles()).toEqual(['shop needs you']))
})

test('the tray sends, though a watch that started first sees the user in tmux', async () => {
  const { phone, titles } = await phoneServer()
  const { box, clock, log } = await working({ phone }, { user: () => ({ idleMs: 0, locked: false }) })
  const tray = await alertServiceOn(box, { clock, isTray: true })
  log.write(FORCE_PUSH)
  await tray.until(() => expect(titles()).toEqual(['shop needs you']))
})

test('edits of the file apply at once, and a broken one keeps the last settings', async () => {
  const { box, alertService, problems } = await working()
  const languages = []
  alertService.on('settings', ({ language }) => languages.push(language))
  box.save({ language: 'fr', remotes: 5 })
  await eventually(() => expect(problems()).toMatchObject([{ code: 'bad-setting', key: 'remotes' }]))
  writeFileSync(settingsFile(box.paths.config), '{ "language": ')
  await eventually(() => expect(problems()).toMatchObject([{ code: 'settings-unreadable' }]))
  expect([languages, alertService.settings().language]).toEqual([['fr'], 'fr'])
})

test('a caller’s problems join the snapshot, and replace its earlier ones', async () => {
  const { alertService } = await working()
  const codes = []
  alertService.on('snapshot', ({ problems }) => codes.push(problems.map(({ code }) => code)))
  alertService.setProblems('tray', [{ code: 'notifications-failed' }])
  await eventually(() => expect(codes.at(-1)).toEqual(['notifications-failed']))
  alertService.setProblems('tray', [])
  await eventually(() => expect(codes.at(-1)).toEqual([]))
})

test('the lock is taken only while there is somewhere to send to', async () => {
  const { box, alertService, log, run } = await working()
  const isLocked = () => existsSync(join(box.paths.data, 'sender.lock'))
  log.write(FORCE_PUSH)
  await run(SECOND)
  expect(isLocked()).toBe(false)
  alertService.updateSettings({ onAlert: [process.execPath, '-e', ''] })
  await eventually(() => expect(isLocked()).toBe(true))
  alertService.updateSettings({ onAlert: null })
  await eventually(() => expect(isLocked()).toBe(false))
})

describe('onAlert', () => {
  test('gets the alert as JSON, and its arguments as they are', async () => {
    const { onAlert, alerts } = alertRecorder()
    const { log, until } = await working({ onAlert })
    log.write(FORCE_PUSH)
    await until(() => expect(alerts()).toHaveLength(1))
    expect(alerts()[0]).toMatchObject({
      agent: 'dsh',
      id: 'shop',
      state: 'dangerous',
      reason: 'destructive',
      headline: 'shop wants to run a destructive command',
      body: 'git push --force origin main',
    })
  })

  test.each([
    ['no-such-program', 'ENOENT'],
    [[process.execPath, '-e', 'console.error("no speaker"); process.exit(3)'], 'exit code 3: no speaker'],
  ])('that fails is a problem: %j', async (onAlert, detail) => {
    const { log, run, problems } = await working({ onAlert })
    log.write(FORCE_PUSH)
    await run(0)
    await eventually(() =>
      expect(problems()).toMatchObject([
        { code: 'on-alert-failed', detail: expect.stringContaining(detail) },
      ]),
    )
  })

  test.skipIf(process.platform === 'win32')(
    'that cannot be started is tried again, and one that ran and failed is not',
    async () => {
      const program = join(scratchFolder(), 'lamp')
      const { log, run, until, problems } = await working({ onAlert: program })
      log.write(FORCE_PUSH)
      await until(() => expect(problems()).toMatchObject([{ detail: expect.stringContaining('ENOENT') }]))
      writeFileSync(program, '#!/bin/sh\necho ran >> "$0.log"; exit 3', { mode: 0o755 })
      await until(() => expect(problems()).toMatchObject([{ detail: 'exit code 3' }]))
      await run(2 * MINUTE)
      expect(readFileSync(`${program}.log`, 'utf8')).toBe('ran\n')
    },
  )

  test('is not held up by a dead process’s lock from before the clock was set back', async () => {
    const { onAlert, alerts } = alertRecorder()
    const box = machine({ onAlert })
    const [lock, inAnHour] = [join(box.paths.data, 'sender.lock'), new Date(Date.now() + 60 * MINUTE)]
    mkdirSync(lock)
    utimesSync(lock, inAnHour, inAnHour)
    box.session('shop').write(FORCE_PUSH)
    await (await alertServiceOn(box)).until(() => expect(alerts()).toHaveLength(1))
  })

  test('that hangs is stopped', async () => {
    const { log, until, problems } = await working({
      onAlert: [process.execPath, '-e', 'setTimeout(() => {}, 9e4)'],
    })
    log.write(FORCE_PUSH)
    await until(() => expect(problems()).toMatchObject([{ detail: 'stopped after 30 s' }]))
  })

  test('runs in one process only, and another takes over after kill -9 without a repeat', async () => {
    const { onAlert, alerts } = alertRecorder()
    const box = machine({ onAlert })
    const [first, second] = [box.session('first'), box.session('second')]
    const holder = running(['watch', '--json'], box.env)
    await eventually(() => expect(existsSync(join(box.paths.data, 'sender.lock'))).toBe(true))
    const standby = running(['watch', '--json'], box.env)
    await eventually(() => expect(standby.lines()).toHaveLength(2))
    first.write(FORCE_PUSH)
    await eventually(() =>
      expect([alerts().length, standby.verdicts().at(-1)]).toEqual([1, 'first dangerous!']),
    )
    holder.child.kill('SIGKILL')
    await holder.exited
    second.write(FORCE_PUSH)
    await eventually(() => expect(alerts().map(({ id }) => id)).toEqual(['first', 'second']))
  })
})
