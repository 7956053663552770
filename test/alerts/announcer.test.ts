import { describe, expect, test, vi } from 'vitest'
import { Announcer } from '../../src/alerts/announcer.ts'
import { DeliveryQueue } from '../../src/alerts/delivery-queue.ts'
import { MINUTE, SECOND } from '../../src/engine/time.ts'
import { settingsSchema } from '../../src/store/settings-schema.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { alarm } from './alarm.ts'
import { pass } from './support.ts'

const NEVER = new Promise(() => {})
const names = (alarms) => alarms.map(({ id }) => id).join('+')

/** The user starts at the keyboard, looking at no session. `log` has what happened, by the second. */
async function scene({ settings = {}, channel = undefined } = {}) {
  const clock = fakeClock(0)
  const log = []
  const note = (what) => log.push(`${clock.now() / SECOND} ${what}`)
  const world = { leftAt: undefined, locked: false, focus: (_) => false, isDown: false }
  const alertPreferences = { settings: settingsSchema.parse(settings), snoozedUntil: undefined }
  const probes = {
    user: vi.fn(() => ({ idleMs: clock.now() - (world.leftAt ?? clock.now()), locked: world.locked })),
    hasFocus: vi.fn(async (session) => world.focus(session)),
  }
  const records = { receipts: () => new Set(), addReceipts: () => {} }
  const deliveryQueue = (name) => {
    const deliver = async (alarms, onSent) => {
      note(`${name} ${names(alarms)}${world.isDown ? ' failed' : ''}`)
      return world.isDown ? { problem: { code: 'phone-failed' }, isRefusal: world.isRefusal } : onSent()
    }
    const pack = (alarms) => alarms.map((one) => [one])
    return new DeliveryQueue(
      { name, isConfigured: () => channel === name, pack, deliver },
      { isSender: async () => true, records, clock, report: () => {}, wake: () => announcer.review() },
    )
  }
  const announcer = new Announcer({
    clock,
    probes,
    phone: deliveryQueue('phone'),
    onAlert: deliveryQueue('onAlert'),
    alertPreferences: () => alertPreferences,
    markSeen: (episodes) => note(`seen ${episodes}`),
    notifier: {
      show: (notice) => note(`show ${names(notice.sessions ?? [notice.session])}`),
      withdraw: (id) => note(`withdraw ${id}`),
    },
  })
  const until = (seconds) => pass(clock, seconds * SECOND - clock.now())
  const alarms = (sessions, wokeAt = undefined) => {
    announcer.update({ sessions: sessions.map((session) => ({ pid: 1, ...session })), wokeAt })
    return pass(clock, 0)
  }
  return { clock, log, world, alertPreferences, probes, announcer, until, alarms }
}

const handBack = (turnSeconds) => alarm('a', 'handed-back', { evidence: { turnMs: turnSeconds * SECOND } })

describe('focus', () => {
  test('an approval in front of the user is told once, when they look elsewhere', async () => {
    const { log, world, until, alarms } = await scene()
    world.focus = ({ id }) => id === 'a'
    await alarms([alarm('a', 'approval'), alarm('b', 'question')])
    await until(99)
    world.focus = () => false
    await until(120)
    world.focus = () => true
    await until(130)
    world.focus = () => false
    await until(140)
    expect(log).toEqual(['0 show b', '100 show a'])
  })

  test.each([
    ['leave the keyboard', { leftAt: 10 * SECOND }, '70 show a'],
    ['lock the screen', { locked: true }, '12 show a'],
  ])('or when they %s', async (_, change, told) => {
    const { log, world, until, alarms } = await scene()
    world.focus = () => true
    await alarms([alarm('a', 'destructive')])
    await until(10)
    Object.assign(world, change)
    await until(200)
    expect(log).toEqual([told])
  })

  test('one that is answered meanwhile is never told', async () => {
    const { log, world, until, alarms } = await scene()
    world.focus = () => true
    await alarms([alarm('a', 'approval')])
    await until(20)
    await alarms([])
    world.focus = () => false
    await until(60)
    expect(log).toEqual([])
  })

  test('is not asked for when the user is away, or the session has no process', async () => {
    const { log, world, probes, alarms } = await scene()
    await alarms([alarm('a', 'destructive', { pid: undefined })])
    world.locked = true
    await alarms([alarm('b', 'destructive')])
    expect(log).toEqual(['0 show a', '0 withdraw a', '0 show b'])
    expect(probes.hasFocus).not.toHaveBeenCalled()
  })

  test('a probe that hangs delays a dangerous alarm by a quarter of a second at most', async () => {
    const { log, world, until, alarms } = await scene()
    world.focus = () => NEVER
    await alarms([alarm('a', 'approval')])
    await until(1)
    await alarms([alarm('b', 'destructive'), alarm('a', 'approval')])
    await until(5)
    expect(log).toEqual(['1.25 show b', '3 show a'])
  })

  test('a probe that fails silences nothing', async () => {
    const { log, world, alarms } = await scene()
    world.focus = () => Promise.reject(new Error('no display'))
    await alarms([alarm('a', 'loop')])
    expect(log).toEqual(['0 show a'])
  })

  test('alarms that come together stay one summary', async () => {
    const { log, alarms } = await scene()
    await alarms([...'abcde'].map((name) => alarm(name, 'retrying')))
    expect(log).toEqual(['0 show a+b+c+d+e'])
  })
})

describe('hand-backs', () => {
  test('one in front of the user is seen, and never told', async () => {
    const { log, world, until, alarms } = await scene()
    world.focus = () => true
    await alarms([handBack(300)])
    world.locked = true
    await until(200)
    expect(log).toEqual(['0 seen a'])
  })

  test('a terminal that was left with the focus has not been seen', async () => {
    const { log, world, until, alarms } = await scene()
    Object.assign(world, { focus: () => true, leftAt: -40 * SECOND })
    await alarms([handBack(35)])
    await until(200)
    expect(log).toEqual(['20 show a'])
  })

  test('going to the terminal withdraws one that was told', async () => {
    const { log, world, until, alarms } = await scene()
    await alarms([handBack(10)])
    await until(9)
    world.focus = () => true
    await until(20)
    expect(log).toEqual(['0 show a', '10 seen a', '10 withdraw a'])
  })

  test.each([
    [29, undefined, []],
    [30, undefined, ['0 show a']],
    [29, -MINUTE, ['0 show a']],
  ])('with focus unknown, after a turn of %d s and a last key at %s: %j', async (turn, leftAt, expected) => {
    const { log, world, until, alarms } = await scene()
    Object.assign(world, { focus: () => undefined, leftAt })
    await alarms([handBack(turn)])
    world.locked = true
    await until(200)
    expect(log).toEqual(expected)
  })

  test('one is seen after 10 min at the machine, not counting time away', async () => {
    const { log, world, until, alarms } = await scene({ settings: { mutedProjects: ['a'] } })
    await alarms([handBack(300)])
    await until(300)
    world.locked = true
    await until(1001)
    world.locked = false
    await until(1400)
    expect(log).toEqual(['1302 seen a'])
  })

  test('an approval is never settled by being seen', async () => {
    const { log, until, alarms } = await scene()
    await alarms([alarm('a', 'approval')])
    await until(900)
    expect(log).toEqual(['0 show a'])
  })
})

describe('preferences', () => {
  test.each([
    [{}, ['0 show a', '0 show b']],
    [{ done: false }, ['0 show b']],
    [{ waiting: false }, []],
    [{ waiting: false, done: true }, ['0 show a']],
  ])('done has its own switch, which follows waiting until it is set: %j', async (notify, expected) => {
    const { log, alarms } = await scene({ settings: { notify } })
    await alarms([handBack(300), alarm('b', 'approval')])
    expect(log).toEqual(expected)
  })

  test('only dangerous passes a snooze, and what lasts is told when it ends', async () => {
    const { log, alertPreferences, announcer, until, alarms } = await scene()
    const lasting = [alarm('a', 'destructive'), alarm('b', 'approval')]
    alertPreferences.snoozedUntil = 100 * SECOND
    await alarms([...lasting, alarm('c', 'loop')])
    await alarms(lasting)
    await until(100)
    alertPreferences.snoozedUntil = undefined
    announcer.review()
    await until(110)
    expect(log).toEqual(['0 show a', '100 show b'])
  })

  test.each(['phone', 'onAlert'])(
    'a muted project and a state that is off reach no screen and no %s',
    async (channel) => {
      const settings = { mutedProjects: ['/work/a'], notify: { stuck: false } }
      const { log, world, until, alarms } = await scene({ settings, channel })
      world.locked = true
      await alarms([alarm('a', 'destructive'), alarm('b', 'loop'), alarm('c', 'failing')])
      await until(100)
      expect(log).toEqual(['0 show c', channel === 'phone' ? '30 phone c' : '0 onAlert c'])
    },
  )
})

describe('the phone', () => {
  test('hears of an alarm only once the user has been gone for 2 min', async () => {
    const { log, world, until, alarms } = await scene({ channel: 'phone' })
    await alarms([alarm('a', 'approval')])
    await until(100)
    world.leftAt = 100 * SECOND
    await until(600)
    expect(log).toEqual(['0 show a', '220 phone a'])
  })

  test('does not hear of one that is answered within 30 s', async () => {
    const { log, world, until, alarms } = await scene({ channel: 'phone' })
    world.locked = true
    await alarms([alarm('a', 'approval')])
    await until(29)
    await alarms([])
    await until(100)
    expect(log).toEqual(['0 show a', '29 withdraw a'])
  })

  test('is tried again with back-off, for what is still true', async () => {
    const { log, world, until, alarms } = await scene({ channel: 'phone' })
    Object.assign(world, { locked: true, isDown: true })
    await alarms([alarm('a', 'approval'), alarm('b', 'approval')])
    await until(35)
    await alarms([alarm('a', 'approval')])
    await until(40)
    world.isDown = false
    await until(300)
    const attempts = (id) =>
      log.filter((line) => line.includes(`phone ${id}`)).map((line) => line.replace(` phone ${id}`, ''))
    expect(attempts('a')).toEqual(['30 failed', '31 failed', '33 failed', '37 failed', '45'])
    expect(attempts('b')).toEqual(['30 failed', '31 failed', '33 failed'])
  })

  test('that refuses is asked ever more rarely, down to every 15 min', async () => {
    const { log, world, until, alarms } = await scene({ channel: 'phone' })
    Object.assign(world, { locked: true, isDown: true, isRefusal: true })
    await alarms([alarm('a', 'approval')])
    await until(3000)
    expect(log.slice(-4).map(Number.parseFloat)).toEqual([541, 1053, 1953, 2853])
  })

  test.each([
    ['before the first attempt', 10, false],
    ['between two attempts', 40, true],
  ])('is told no later for a clock that is set back an hour %s', async (_, seconds, isDown) => {
    const { clock, log, world, until, alarms } = await scene({ channel: 'phone' })
    Object.assign(world, { locked: true, isDown })
    await alarms([alarm('a', 'approval')])
    await until(seconds)
    clock.jump(-60 * MINUTE)
    world.isDown = false
    await pass(clock, 10 * SECOND)
    expect(log.at(-1)).toMatch(/phone a$/)
  })

  test('waits out the minute after a wake', async () => {
    const { log, world, until, alarms } = await scene({ channel: 'phone' })
    world.locked = true
    await alarms([alarm('a', 'retrying')], 0)
    await until(100)
    expect(log).toEqual(['60 show a', '60 phone a'])
  })
})

test('no timer or probe runs once there is nothing left to decide', async () => {
  const { clock, probes, until, alarms } = await scene({ channel: 'onAlert' })
  await alarms([alarm('a', 'approval'), alarm('b', 'tool', { episode: undefined })])
  await until(1)
  probes.user.mockClear()
  const after = vi.spyOn(clock, 'after')
  await until(100)
  expect(after).not.toHaveBeenCalled()
  expect(probes.user).not.toHaveBeenCalled()
})
