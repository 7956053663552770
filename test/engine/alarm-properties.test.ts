import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Episodes } from '../../src/engine/notify/episodes.ts'
import { isAlarm } from '../../src/engine/view/snapshot.ts'
import {
  alive,
  allow,
  ask,
  end,
  heartbeat,
  ms,
  prompt,
  reports,
  result,
  retry,
  say,
  session,
  tool,
} from './timeline.ts'

const HOUR = 3600
const SEEDED = { seed: 11, numRuns: 500 }
const ROLES = 'shell read write web poll delegate question plan permission todo other'.split(' ')
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined })
const seconds = (max) => fc.integer({ min: 1, max })

const openCalls = fc.record({
  approvals: fc.constantFrom('logged', 'never', 'unlogged'),
  role: fc.constantFrom(...ROLES),
  timeout: maybe(seconds(24 * HOUR)),
  probablyPendingAfter: maybe(seconds(600)),
  earlierRuns: fc.array(seconds(3 * HOUR), { maxLength: 5 }),
  queuedBehindIt: fc.array(fc.constantFrom(...ROLES), { maxLength: 2 }),
  after: fc.constantFrom(
    'nothing',
    'approved',
    'seen to run',
    'nested call open',
    'nested call over',
    'sub-agent over',
  ),
  isReportedBusy: fc.boolean(),
  isInSubagent: fc.boolean(),
})

test('every open call raises an alarm within 2 h of its start or its declared deadline', () => {
  const property = fc.property(openCalls, (given) => {
    const s = session({ approvals: given.approvals })
    if (given.isInSubagent)
      s.at(0, tool('task', 'delegate'), { kind: 'subagent-start', id: 'x', label: '', callId: 'task' })
    const caller = given.isInSubagent ? s.subagent('x', 0) : s
    let at = 1
    for (const [i, took] of given.earlierRuns.entries()) {
      caller.at(at, tool(`earlier${i}`, given.role))
      at += took
      caller.at(at, result(`earlier${i}`))
    }
    const declared = {
      timeoutMs: given.timeout && given.timeout * 1000,
      probablyPendingAfterMs: given.probablyPendingAfter && given.probablyPendingAfter * 1000,
    }
    caller.at(
      at,
      tool('a', given.role, declared),
      ...given.queuedBehindIt.map((role, i) => tool(`q${i}`, role)),
    )
    if (given.after === 'approved') caller.at(at, ask('a'), allow('a'))
    if (given.after === 'seen to run') caller.at(at, { kind: 'call-running', callId: 'a' })
    if (given.after.startsWith('nested')) caller.at(at, tool('n', 'shell', { parentId: 'a' }))
    if (given.after === 'nested call over') caller.at(at, result('n'))
    if (given.after === 'sub-agent over') s.subagent('y', at, caller.thread.facts.id).at(at, say(), end())

    const presence = given.isReportedBusy ? { ...alive, ...reports('busy', at) } : {}
    const { state } = s.verdictAt(at + (given.timeout ?? 0) + 2 * HOUR, presence)
    expect(isAlarm(state), state).toBe(true)
  })
  fc.assert(property, SEEDED)
})

test.each(['delegate', 'poll', 'other'])('but a %s call raises none while its sub-agent works', (role) => {
  const s = session().at(1, tool('a', role))
  const subagent = s.subagent('x', 2)
  for (let at = 60; at < 5 * HOUR; at += 60) {
    subagent.run(at, `step ${at}`)
    expect(s.verdictAt(at + 59).state).toBe('running')
  }
})

const quota = { kind: 'quota', message: 'Used up' }
const turnStart = { kind: 'turn-start' }
const times = (count, act) => Array.from({ length: count }, (_, i) => act(i))

/** A session whose clock runs on, and whose notifications of amber are counted. */
function watched() {
  const s = session()
  const episodes = new Episodes('a')
  const self = {
    now: 0,
    notifications: 0,
    /** Applies the events, then judges at each moment at which the verdict can change. */
    play(wait, ...events) {
      s.at(self.now, ...events)
      const until = self.now + wait
      for (let at = ms(self.now); at < ms(until); ) {
        const { verdict, validUntil } = s.judgeAt((at - ms(0)) / 1000)
        if (episodes.update(verdict, at, false).notify && verdict.state !== 'waiting') self.notifications++
        at = Math.min(validUntil, episodes.releaseAt)
      }
      self.now = until
    },
    call(wait, name, outcome = 'ok') {
      const id = `c${self.now}`
      self.play(wait, tool(id, 'shell', { args: name }), result(id, name, outcome))
    },
  }
  return self
}

/** The forms that one trouble can take. Most end on something that looks like a recovery, but is none. */
const TROUBLES = {
  provider: [
    (s) => s.play(60, turnStart, end('failed', quota)),
    (s) => {
      s.play(1, turnStart, { kind: 'request' })
      times(3, () => s.play(70, retry()))
    },
    (s) => {
      s.play(700, turnStart)
      s.play(30, heartbeat)
    },
  ],
  work: [
    (s) => {
      times(7, () => s.call(1, 'npm test'))
      s.call(30, `look ${s.now}`)
    },
    (s) => {
      times(5, (i) => s.call(40, `try ${i}`, 'failed'))
      s.call(30, `look ${s.now}`)
    },
    (s) => {
      times(7, () => s.play(1, say('Done.'), { kind: 'continuation' }))
      s.play(30, say(`Let me think, ${s.now}`))
    },
  ],
}

const RECOVERIES = [(s) => s.play(30, prompt), (s) => times(3, () => s.call(30, `work ${s.now}`))]

const bouts = fc.record({
  kind: fc.constantFrom('provider', 'work'),
  forms: fc.array(fc.nat(2), { minLength: 1, maxLength: 6 }),
  recovery: fc.constantFrom(...RECOVERIES),
})

test('one trouble notifies once, whatever forms it takes, and again after a prompt or real progress', () => {
  const property = fc.property(fc.array(bouts, { minLength: 1, maxLength: 4 }), (given) => {
    const s = watched()
    for (const [i, { kind, forms, recovery }] of given.entries()) {
      for (const form of forms) TROUBLES[kind][form](s)
      expect(s.notifications).toBe(i + 1)
      recovery(s)
    }
  })
  fc.assert(property, SEEDED)
})
