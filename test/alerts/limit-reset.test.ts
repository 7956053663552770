import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '../../src/engine/time.ts'
import { describeSession } from '../../src/text/verdicts/index.ts'
import { prompt, turnFailed } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { alertRecorder } from './receivers.ts'
import { alertServiceOn, machine } from './support.ts'

const NOON = new Date(2026, 2, 30, 12).getTime()

/** A session that its quota stops at noon. The user is told, and reads it. */
async function stoppedUntil(time) {
  const { onAlert, alerts } = alertRecorder()
  const [clock, box] = [fakeClock(NOON), machine({ onAlert })]
  const opened = await alertServiceOn(box, { clock })
  const log = box.session('shop', { now: clock.now })
  log.write(turnFailed({ message: `Usage limit reached. Try again at ${time}.`, code: 'QUOTA', status: 429 }))
  await opened.until(() => expect(alerts()).toHaveLength(1))
  opened.alertService.markSeen([alerts()[0].episode])
  return { ...opened, box, log, alerts }
}

test.each([
  ['in the afternoon', 'Mar 30th, 2026 2:20 PM', 2 * HOUR + 20 * MINUTE, '14:20'],
  ['days later', 'Apr 2nd, 2026 12:00 PM', 3 * DAY, 'Apr 2 12:00'],
])('a limit that resets %s is told once more', async (_, time, after, shown) => {
  const { alertService, clock, run, until, screen, alerts } = await stoppedUntil(time)
  expect(alerts()[0].headline).toBe(`shop stopped: quota used up until ${shown}`)
  clock.jump(NOON + after - 2 * MINUTE - clock.now())
  await run(2 * MINUTE - SECOND)
  expect(screen()).toEqual([])
  await until(() => expect(alerts()).toHaveLength(2))
  await run(2 * MINUTE)
  expect(screen()).toEqual(['shop erroring'])
  expect(alerts().slice(1)).toMatchObject([
    {
      headline: 'shop can go on: its limit has reset',
      body: `The limit reset at ${shown.slice(-5)}. Say continue`,
    },
  ])
  const [session] = alertService.snapshot().sessions
  expect(['fr', 'zh'].map((language) => describeSession(session, language, clock.now()).headline)).toEqual([
    'shop peut reprendre\u00a0: sa limite est renouvelée',
    'shop 可以继续了：限额已重置',
  ])
})

test('a reset that came while Beckon was down is told at the next start', async () => {
  const { alertService, box, clock } = await stoppedUntil('Mar 30th, 2026 2:20 PM')
  await alertService.close()
  clock.jump(3 * HOUR)
  const { run, screen } = await alertServiceOn(box, { clock })
  await run(SECOND)
  expect(screen()).toEqual(['shop erroring'])
})

test('a session that has gone on meanwhile hears nothing of the reset', async () => {
  const { log, run, screen, alerts } = await stoppedUntil('Mar 30th, 2026 12:03 PM')
  log.write(prompt('Use the other model'))
  await run(4 * MINUTE)
  expect([screen(), alerts().length]).toEqual([[], 1])
})
