import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isOpenAlarm, NO_NOTICES, planNotices } from '../../src/engine/notify/notices.ts'
import { SECOND } from '../../src/engine/time.ts'
import { alarm } from '../alerts/alarm.ts'

const episodesOf = (notice) => (notice.sessions ?? [notice.session]).map(({ episode }) => episode)

/** Plans at each given time and whenever the policy asks, and keeps what a user would see. */
function timeline() {
  let state = NO_NOTICES
  let nextAt: number
  let world = { alarms: [], wokeAt: undefined, mayTell: (_) => true }
  const screen = new Map()
  const shown = []
  const plan = (now) => {
    const planned = planNotices(state, { ...world, now })
    ;({ state, nextAt } = planned)
    for (const id of planned.withdraw) expect(screen.delete(id)).toBe(true)
    for (const notice of planned.show) {
      screen.set(notice.id, notice)
      shown.push({ now, notice })
    }
  }
  return {
    shown,
    at(seconds, change = {}) {
      while (nextAt <= seconds * SECOND) plan(nextAt)
      world = { ...world, ...change }
      plan(seconds * SECOND)
    },
    screen: () => [...screen.values()].map((notice) => episodesOf(notice).join('+')),
    log: () => shown.map(({ now, notice }) => `${now / SECOND} ${episodesOf(notice).join('+')}`),
  }
}

/** One more alarm at each of these times, named a, b, c… */
function trickle(run, times, reason = 'approval') {
  const alarms = times.map((time, i) => alarm('abcdefgh'[i], reason, { since: time * SECOND }))
  for (const [i, time] of times.entries()) run.at(time, { alarms: alarms.slice(0, i + 1) })
  return alarms
}

test('an episode is told once, whatever its reason becomes, and withdrawn when it ends', () => {
  const run = timeline()
  run.at(0, { alarms: [alarm('a', 'failing')] })
  run.at(60, { alarms: [alarm('a', 'retrying')] })
  expect(run.screen()).toEqual(['a'])
  run.at(61, { alarms: [] })
  expect(run.screen()).toEqual([])
  run.at(62, { alarms: [alarm('a', 'failing')] })
  expect(run.log()).toEqual(['0 a'])
})

test('what was already so at the start is told too', () => {
  const run = timeline()
  run.at(0, { alarms: [alarm('a', 'destructive', { fresh: false })] })
  expect(run.log()).toEqual(['0 a'])
})

test('an alarm is open until it is dismissed, or is about something that is over and seen', () => {
  expect(isOpenAlarm(alarm('a', 'approval', { seen: true }))).toBe(true)
  expect(isOpenAlarm(alarm('a', 'approval', { dismissed: true }))).toBe(false)
  expect(isOpenAlarm(alarm('a', 'handed-back', { seen: true }))).toBe(false)
})

test('a fourth within 10 s makes one summary of them all, and one after 10 s does not', () => {
  const burst = timeline()
  trickle(burst, [0, 3, 6, 9.9])
  expect(burst.screen()).toEqual(['a+b+c+d'])
  const steady = timeline()
  trickle(steady, [0, 3, 6, 10])
  expect(steady.screen()).toEqual(['a', 'b', 'c', 'd'])
})

test('a burst that goes on renews its summary once per 10 s', () => {
  const run = timeline()
  trickle(run, [0, 1, 2, 3, 4, 5, 30])
  expect(run.log().slice(3)).toEqual(['3 a+b+c+d', '13 a+b+c+d+e+f', '30 g'])
  expect(run.screen()).toEqual(['a+b+c+d+e+f', 'g'])
})

test('a summary is withdrawn with the last of its episodes', () => {
  const run = timeline()
  const alarms = trickle(run, [0, 1, 2, 3])
  run.at(4, { alarms: alarms.slice(3) })
  expect(run.screen()).toHaveLength(1)
  run.at(5, { alarms: [] })
  expect(run.screen()).toEqual([])
})

test('dangerous alarms are never folded in, nor kept waiting by a summary', () => {
  const run = timeline()
  const others = [...'abcd'].map((name) => alarm(name, 'loop'))
  run.at(0, { alarms: others })
  run.at(1, { alarms: [...others, ...[...'wxyz'].map((name) => alarm(name, 'destructive'))] })
  expect(run.log()).toEqual(['0 a+b+c+d', '1 w', '1 x', '1 y', '1 z'])
})

test('after a wake, faults are held for 60 s, and one summary tells what is still so', () => {
  const run = timeline()
  const lasting = [alarm('a', 'silent'), alarm('b', 'retrying'), alarm('asks', 'question')]
  run.at(5, { wokeAt: 0, alarms: [...lasting, alarm('recovers', 'retrying')] })
  run.at(40, { alarms: lasting })
  run.at(90, { alarms: [...lasting, alarm('later', 'loop', { since: 90 * SECOND })] })
  expect(run.log()).toEqual(['5 asks', '60 a+b', '90 later'])
})

test('a long-lived alarm is not forgotten among thousands that end', () => {
  const run = timeline()
  for (let i = 0; i < 1200; i++)
    run.at(20 * i, { alarms: [alarm('old', 'approval'), alarm(`n${i}`, 'died')] })
  expect(run.log().filter((line) => line.endsWith('old'))).toHaveLength(1)
})

test('no run announces an episode twice, shows an ended one, or loses one that is still due', () => {
  const step = fc.record({
    seconds: fc.constantFrom(0, 1, 2, 9, 10, 61),
    begin: fc.array(fc.constantFrom('destructive', 'approval', 'loop', 'died'), { maxLength: 4 }),
    end: fc.array(fc.nat(), { maxLength: 2 }),
    held: fc.array(fc.nat(), { maxLength: 3 }),
    wake: fc.nat(9),
  })
  const property = fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
    const run = timeline()
    let [time, count, alarms] = [0, 0, []]
    const picks = (indexes, i) => indexes.some((index) => index % alarms.length === i)
    for (const { seconds, begin, end, held, wake } of steps) {
      time += seconds
      const begun = begin.map((reason) => alarm(`e${count++}`, reason, { since: time * SECOND }))
      alarms = [...alarms.filter((_, i) => !picks(end, i)), ...begun]
      const waiting = alarms.filter((_, i) => picks(held, i))
      run.at(time, {
        alarms,
        mayTell: (one) => !waiting.includes(one),
        ...(wake === 0 && { wokeAt: time * SECOND }),
      })
      const open = new Set(alarms.map(({ episode }) => episode))
      for (const notice of run.screen())
        expect(notice.split('+').some((episode) => open.has(episode))).toBe(true)
    }
    run.at(time, { mayTell: () => true })
    run.at(time + 100)

    const told = new Set()
    for (const { notice } of run.shown) {
      expect(episodesOf(notice).some((episode) => !told.has(episode))).toBe(true)
      for (const episode of episodesOf(notice)) told.add(episode)
      if (notice.kind !== 'summary') continue
      expect(notice.sessions.length).toBeGreaterThan(1)
      expect(notice.sessions.map(({ state }) => state)).not.toContain('dangerous')
    }
    const onScreen = run.screen().flatMap((notice) => notice.split('+'))
    for (const { episode } of alarms) expect(onScreen.filter((shown) => shown === episode)).toHaveLength(1)
  })
  fc.assert(property, { seed: 2, numRuns: 120 })
})
