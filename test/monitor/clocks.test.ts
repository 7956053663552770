import { describe, expect, test } from 'vitest'
import { asksToRun, done, prompt, reply } from '../support/dsh-rows.ts'
import { watchDsh } from './watch-dsh.ts'

const MINUTE = 60_000

describe.each([-120, -40, -15, -2, -0.2, 10])('with a log whose clock is %d min off', (minutes) => {
  async function watchSkewed() {
    const watched = await watchDsh()
    return { ...watched, session: watched.log({ now: () => watched.clock.now() + minutes * MINUTE }) }
  }

  test('a force-push in a new log is red at once, and notifies', async () => {
    const { session, pass, notified } = await watchSkewed()
    session.write(prompt(), asksToRun('a', 'git push --force'))
    await pass()
    expect(notified()).toEqual(['dangerous/destructive'])
  })

  test('work is running, and its end is handed back, dated by this machine', async () => {
    const { session, pass, notified, verdicts, monitor, clock } = await watchSkewed()
    session.write(prompt())
    await pass(MINUTE)
    expect(verdicts()).toEqual(['running/working'])
    session.write(done())
    const endedAt = clock.now()
    await pass(6000)
    expect(notified()).toEqual(['waiting/handed-back'])
    expect(Math.abs(monitor.snapshot().sessions[0].since - endedAt)).toBeLessThan(15_000)
  })

  test('a silence is stuck after the usual ten minutes', async () => {
    const { session, pass, notified } = await watchSkewed()
    session.write(prompt())
    await pass(9.5 * MINUTE)
    expect(notified()).toEqual([])
    await pass(MINUTE)
    expect(notified()).toEqual(['stuck/silent'])
  })
})

test('a clock that falls behind in mid-turn, and is put right again, raises nothing', async () => {
  const { log, clock, pass, notified, verdicts } = await watchDsh()
  let offset = 0
  const session = log({ now: () => clock.now() + offset })
  session.write(prompt())
  for (offset of [-40 * MINUTE, -40 * MINUTE, -40 * MINUTE, 0]) {
    await pass(5 * MINUTE)
    session.write(reply(`At ${clock.now()}`))
  }
  await pass(5 * MINUTE)
  expect([verdicts(), notified()]).toEqual([['running/working'], []])
})

test('a session that is copied in keeps its own times', async () => {
  const { log, clock, pass, notified, verdicts } = await watchDsh()
  await pass(MINUTE)
  let at = clock.now() - 20 * MINUTE
  const copy = log({ now: () => at })
  copy.write(prompt())
  at += 5 * MINUTE
  copy.write(reply('Still looking'))
  await pass()
  expect([verdicts(), notified()]).toEqual([['stuck/silent'], []])
})

test.each([1, 3, 180])(
  'after the system clock is set back %i min, a hand-back still takes 5 s',
  async (minutes) => {
    const { log, clock, pass, notified } = await watchDsh()
    const session = log()
    session.write(prompt())
    await pass(10_000)
    clock.jump(-minutes * MINUTE)
    await pass(1000)
    session.write(done())
    await pass(4000)
    expect(notified()).toEqual([])
    await pass(2000)
    expect(notified()).toEqual(['waiting/handed-back'])
  },
)
