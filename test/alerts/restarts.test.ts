import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { OnAlert } from '../../src/alerts/channels/on-alert.ts'
import { Phone } from '../../src/alerts/channels/phone.ts'
import { isOpenAlarm } from '../../src/engine/notify/notices.ts'
import { MINUTE, SECOND } from '../../src/engine/time.ts'
import { dshLog, dshLogPath, heldOpen, recordedFrames, retimed } from '../support/dsh-log.ts'
import { asksToRun, done, prompt, retry, turnFailed } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'
import { frameOf } from '../support/zstd.ts'
import { alertRecorder, phoneServer } from './receivers.ts'
import { alertServiceOn, eventually, machine, running } from './support.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force origin main')

async function withChannels() {
  const { phone, titles } = await phoneServer()
  const { onAlert, alerts } = alertRecorder()
  const told = () => ({
    phone: titles().sort(),
    onAlert: alerts()
      .map(({ id }) => id)
      .sort(),
  })
  return { box: machine({ phone, onAlert }), told, alerts, titles }
}

test.each(['SIGTERM', 'SIGKILL'])(
  'after %s, what was never delivered goes out, and nothing goes twice',
  async (signal) => {
    const { box, told } = await withChannels()
    // The phone is due 30 s after a request, so these are dated to save that wait.
    const ago = (seconds) => ({ now: () => Date.now() - seconds * SECOND })
    box.session('delivered', ago(60)).write(FORCE_PUSH)
    const first = running(['watch', '--json'], box.env)
    await eventually(() => expect(told()).toEqual({ phone: ['delivered needs you'], onAlert: ['delivered'] }))
    box.session('halfway', ago(15)).write(FORCE_PUSH)
    await eventually(() => expect(told().onAlert).toContain('halfway'))
    first.child.kill(signal)
    await first.exited

    box.session('missed', ago(60)).write(FORCE_PUSH)
    running(['watch', '--json'], box.env)
    const all = ['delivered', 'halfway', 'missed']
    await eventually(() =>
      expect(told()).toEqual({ phone: all.map((name) => `${name} needs you`), onAlert: all }),
    )
  },
)

test('the first start is silent about finished turns, and later ones tell those that came meanwhile until they are read', async () => {
  const clock = fakeClock()
  const box = machine()
  const session = (name) => box.session(name, { now: clock.now })
  const restart = async (previous) => {
    await previous?.alertService.close()
    clock.advance(MINUTE)
    const next = await alertServiceOn(box, { clock })
    await next.run(SECOND)
    return next
  }
  session('history').write(done())
  const later = session('later')
  const first = await restart()
  expect([first.alertService.snapshot().state, first.screen()]).toEqual(['running', []])

  await first.alertService.close()
  later.write(done())
  const second = await restart()
  expect([second.alertService.snapshot().state, second.screen()]).toEqual(['waiting', ['later waiting']])

  const third = await restart(second)
  expect(third.screen()).toEqual(['later waiting'])
  third.alertService.markSeen([third.alertService.snapshot().sessions[0].episode])
  const fourth = await restart(third)
  expect([fourth.alertService.snapshot().state, fourth.screen()]).toEqual(['idle', []])
})

test.each(['before', 'after'])(
  'a trouble that changes its form %s a restart is still told once',
  async (when) => {
    const { box, alerts } = await withChannels()
    const clock = fakeClock()
    const session = box.session('shop', { now: clock.now })
    const first = await alertServiceOn(box, { clock })
    for (const seconds of [0, 40, 40, 41]) {
      clock.advance(seconds * SECOND)
      session.write(retry())
      await first.run(0)
    }
    await eventually(() => expect(alerts()).toMatchObject([{ reason: 'retrying' }]))
    if (when === 'before') session.write(turnFailed())
    await first.run(SECOND)
    await first.alertService.close()

    const second = await alertServiceOn(box, { clock })
    await second.run(SECOND)
    if (when === 'after') session.write(turnFailed())
    await second.run(SECOND)
    expect(second.alertService.snapshot().sessions).toMatchObject([
      { reason: 'turn-failed', episode: alerts()[0].episode },
    ])
    session.write(prompt('Try again'), turnFailed())
    await second.until(() =>
      expect(alerts().map(({ reason }) => reason)).toEqual(['retrying', 'turn-failed']),
    )
  },
)

test.each([15, 40])('a log whose clock is %i min behind is still so after a restart', async (minutes) => {
  const [clock, box] = [fakeClock(), machine()]
  const first = await alertServiceOn(box, { clock })
  await first.run(SECOND)
  const now = () => clock.now() - minutes * MINUTE
  const ends = box.session('ends', { now })
  box.session('works', { now })
  await first.run(5 * SECOND)
  await first.alertService.close()
  clock.advance(MINUTE)
  ends.write(done())

  const { alertService, run, screen } = await alertServiceOn(box, { clock })
  await run(6 * SECOND)
  expect(screen()).toEqual(['ends waiting'])
  expect(alertService.snapshot().sessions.find(({ id }) => id === 'works').state).toBe('running')
})

test('a folder that is added later brings no news of turns that had ended in it', async () => {
  const [clock, box, folder] = [fakeClock(), machine(), scratchFolder()]
  const { alertService, run, until, screen } = await alertServiceOn(box, { clock })
  await run(SECOND)
  dshLog(folder, { now: clock.now }).write(prompt(), turnFailed())
  await run(10 * SECOND)
  box.save({ roots: [{ agent: 'dsh', path: folder }] })
  await until(() =>
    expect(alertService.snapshot().sessions).toMatchObject([{ reason: 'turn-failed', seen: true }]),
  )
  await run(SECOND)
  expect(screen()).toEqual([])
})

test.skipIf(process.platform === 'win32')(
  'a remote’s alarm that was dismissed stays so after a restart',
  async () => {
    const bin = scratchFolder()
    const line = {
      at: 1,
      agent: 'dsh',
      id: 'far',
      episode: 'e',
      state: 'waiting',
      reason: 'approval',
      notify: false,
    }
    writeFileSync(join(bin, 'ssh'), `#!/bin/sh\necho '${JSON.stringify(line)}'\nexec cat >/dev/null\n`, {
      mode: 0o755,
    })
    vi.stubEnv('PATH', `${bin}:${process.env.PATH}`)
    onTestFinished(() => void vi.unstubAllEnvs())
    const box = machine({ remotes: ['box'] })
    const first = await alertServiceOn(box)
    await first.until(() => expect(first.screen()).toEqual(['far waiting']))
    first.alertService.dismiss(first.alertService.snapshot().sessions[0].episode)
    await first.alertService.close()
    const { alertService, until, screen } = await alertServiceOn(box)
    await until(() =>
      expect(alertService.snapshot().sessions).toMatchObject([{ id: 'far', dismissed: true }]),
    )
    expect(screen()).toEqual([])
  },
)

test('what could not be saved is a problem, and is saved once the data folder can be written', async () => {
  const { box, told } = await withChannels()
  const data = join(box.paths.data, 'data')
  const blocked = { paths: { ...box.paths, data } }
  writeFileSync(data, 'a file in the way')
  const clock = fakeClock()
  box.session('shop', { now: clock.now }).write(FORCE_PUSH)
  const first = await alertServiceOn(blocked, { clock })
  await first.until(() => expect(told()).toEqual({ phone: ['shop needs you'], onAlert: ['shop'] }))
  expect(first.problems()).toContainEqual(expect.objectContaining({ code: 'cannot-save' }))
  rmSync(data)
  await first.until(() => expect(first.problems()).toEqual([]))
  await first.alertService.close()

  box.session('next', { now: clock.now }).write(FORCE_PUSH)
  const second = await alertServiceOn(blocked, { clock })
  await second.until(() =>
    expect(told()).toEqual({ phone: ['next needs you', 'shop needs you'], onAlert: ['next', 'shop'] }),
  )
})

const RECORDINGS = ['approval-force-push-approved', 'question-answered', 'http-401-fatal']

/** Appends a recording one frame at a time, as if it were happening now. */
function player(home, name, clock) {
  const frames = recordedFrames(`dsh-v4/${name}`)
  const [[{ id, version }]] = frames
  const append = heldOpen(dshLogPath(home, id, { version, compressed: true }))
  return { frames, next: () => append(frameOf(retimed(frames.shift(), clock.now()))) }
}

/** The real channel, with a record of each send and of whether a kill cut it short. */
function recordSends(Channel) {
  const sends = []
  const { deliver } = Channel.prototype
  const spy = vi.spyOn(Channel.prototype, 'deliver').mockImplementation(function (alarms, onSent) {
    const own = alarms.map(({ episode }) => ({ episode, hasArrived: false, wasCutShort: false }))
    sends.push(...own)
    const ended = deliver.call(this, alarms, () => {
      for (const send of own) send.hasArrived = true
      onSent()
    })
    for (const send of own) send.ended = ended
    return ended
  })
  onTestFinished(() => spy.mockRestore())
  return sends
}

const STEP = fc.record({
  recording: fc.nat(RECORDINGS.length - 1),
  seconds: fc.constantFrom(0, 0, 1, 6, 31),
  action: fc.constantFrom('play', 'play', 'play', 'kill or start', 'check'),
})

test.each([1, 2, 3, 4])(
  'killed at random points of recorded sessions, it tells each alarm once (seed %d)',
  async (seed) => {
    const { box, alerts, titles } = await withChannels()
    const clock = fakeClock()
    const home = join(box.paths.data, 'dsh')
    const players = RECORDINGS.map((name) => player(home, name, clock))
    const channels = [recordSends(Phone), recordSends(OnAlert)]
    const neverKilled = await watchRoots([rootOf('dsh', home, false)], { clock })
    let data = scratchFolder()
    const start = () => alertServiceOn({ paths: { ...box.paths, data } }, { clock })
    let beckon = await start()

    /** The next start sees the data folder as it is at this instant, whatever closing still writes. */
    async function kill() {
      const frozen = scratchFolder()
      cpSync(data, frozen, { recursive: true, filter: (path) => !path.endsWith('.lock') })
      data = frozen
      for (const send of channels.flat()) send.wasCutShort ||= !send.hasArrived
      await beckon.alertService.close()
      beckon = undefined
    }

    /** A send takes real time, and must not run into its time limit on the fake clock. */
    async function runFor(seconds) {
      await beckon.run(0)
      for (let second = 0; second < seconds; second++) {
        await Promise.all(channels.flat().map(({ ended }) => ended))
        await beckon.run(SECOND)
      }
    }

    async function check() {
      beckon ??= await start()
      await runFor(31)
      await neverKilled.pass()
      const lasting = neverKilled.monitor.snapshot().sessions.filter(isOpenAlarm)
      const hasArrived = (sends) =>
        lasting.every(({ episode }) => sends.some((send) => send.episode === episode && send.hasArrived))
      await eventually(() => expect(channels.map(hasArrived)).toEqual([true, true]))
      expect(beckon.screen()).toEqual(
        expect.arrayContaining(lasting.map(({ id, state }) => `${id} ${state}`)),
      )
    }

    for (const { recording, seconds, action } of fc.sample(STEP, { seed, numRuns: 300, unbiased: true })) {
      const unfinished = players.filter(({ frames }) => frames.length > 0)
      if (unfinished.length === 0) break
      if (action === 'check') await check()
      else if (action === 'play') unfinished[recording % unfinished.length].next()
      else if (beckon) await kill()
      else beckon = await start()
      await (beckon ? runFor(seconds) : neverKilled.pass(seconds * SECOND))
    }
    await check()

    for (const sends of channels) {
      const whole = sends.filter(({ wasCutShort }) => !wasCutShort).map(({ episode }) => episode)
      expect(whole).toEqual([...new Set(whole)])
      expect(sends.length).toBeGreaterThanOrEqual(RECORDINGS.length)
    }
    await eventually(() =>
      expect([titles().length, alerts().length]).toEqual(channels.map(({ length }) => length)),
    )
  },
)
