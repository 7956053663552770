import { describe, expect, test } from 'vitest'
import {
  alive,
  allow,
  ask,
  end,
  gone,
  heartbeat,
  ms,
  prompt,
  result,
  retry,
  say,
  session,
  shell,
  tool,
} from './timeline.ts'

const HOUR = 3600
const quota = { kind: 'quota', message: 'No balance' }
const repeat = (count, act) => Array.from({ length: count }, (_, i) => act(i + 1))

describe('1 died, 2 closed', () => {
  test('an owner that goes while the agent works has died', () => {
    const s = session().at(1, shell('a', 'make'))
    expect(s.reasonAt(9, alive)).toBe('tool')
    expect(s.verdictAt(10, gone(10))).toMatchObject({ state: 'erroring', reason: 'died', cause: 'process' })
  })

  test.each([
    ['it was never seen alive', [shell('a', 'make')], { wasSeenAlive: false }],
    ['it left on purpose', [shell('a', 'make')], { deliberateExit: true }],
    ['it was awaiting an approval', [shell('a', 'rm -rf src'), ask('a')], {}],
    ['its turn was over', [say(), end()], {}],
    ['its turn may have been over', [say('Done.', { mayEndTurn: true })], {}],
  ])('it is only closed when %s', (_, events, record) => {
    expect(
      session()
        .at(1, ...events)
        .reasonAt(10, gone(10, record)),
    ).toBe('closed')
  })

  test('a sub-agent at work dies with it', () => {
    const s = session().at(1, { kind: 'subagent-start', id: 'c', label: 'Audit' }, end())
    s.subagent('c', 1)
    expect(s.reasonAt(10, gone(10))).toBe('died')
  })

  test('a death does not turn into an inferred approval as time passes', () => {
    const s = session({ approvals: 'unlogged' }).at(1, shell('a', 'make', { probablyPendingAfterMs: 40_000 }))
    expect(s.reasonAt(100, gone(10))).toBe('died')
    expect(s.reasonAt(100, gone(50))).toBe('closed')
  })

  test('a headless run still tells that it failed, or is done after more than 60 s', () => {
    const run = (seconds, ending) => session({ headless: true }).at(seconds, ending)
    expect(run(2, end('failed', quota)).reasonAt(3, gone(3))).toBe('turn-failed')
    expect(run(60, end()).reasonAt(70, gone(61))).toBe('closed')
    expect(run(61, end()).reasonAt(70, gone(62))).toBe('handed-back')
    expect(run(61, end()).reasonAt(70, gone(62, { wasSeenAlive: false }))).toBe('closed')
  })
})

describe('3 destructive, 4 approval, question and plan', () => {
  test('a destructive approval is dangerous at once, and only while it is pending', () => {
    const s = session().at(1, shell('a', 'npm test && git push --force'))
    expect(s.reasonAt(1)).toBe('tool')
    expect(s.at(2, ask('a')).verdictAt(2)).toMatchObject({
      state: 'dangerous',
      since: ms(2),
      evidence: { basis: 'exact', destructive: 'git push --force' },
    })
    expect(s.at(3, allow('a')).reasonAt(3)).toBe('tool')
  })

  test("only the approval's own call counts", () => {
    const s = session().at(1, shell('a', 'rm -rf src'), shell('b', 'ls'), ask('b'))
    expect(s.reasonAt(10)).toBe('approval')
  })

  test.each([
    ['approval', [shell('a', 'ls'), ask('a')]],
    ['question', [tool('q', 'question')]],
    ['plan', [tool('p', 'plan')]],
    ['plan', [end('plan')]],
  ])('%s waits from 5 s on', (reason, events) => {
    const s = session().at(10, ...events)
    expect(s.verdictAt(14.999).state).toBe('running')
    expect(s.judgeAt(14.999).validUntil).toBe(ms(15))
    expect(s.verdictAt(15)).toMatchObject({ state: 'waiting', reason })
  })

  test('an approval with no call on disk shows no command', () => {
    expect(session().at(1, ask('x')).verdictAt(6)).toMatchObject({
      reason: 'approval',
      evidence: { call: undefined },
    })
  })

  test('nothing is amber while something is pending', () => {
    const s = session()
    repeat(5, (i) => s.fail(i, 'make'))
    s.at(6, shell('a', 'ls'), ask('a'))
    expect([s.reasonAt(7), s.reasonAt(2 * HOUR)]).toEqual(['tool', 'approval'])
  })
})

describe('5 expired', () => {
  test('after 12 h with no event, unless its alarm is unseen', () => {
    const s = session().at(0, end())
    expect(s.reasonAt(12 * HOUR - 1)).toBe('handed-back')
    expect(s.reasonAt(12 * HOUR)).toBe('expired')
    expect(s.reasonAt(12 * HOUR, { hasUnseenAlarm: true })).toBe('handed-back')
  })

  test('an approval outlasts it only with a living owner', () => {
    const s = session().at(0, shell('a', 'rm -rf src'), ask('a'))
    expect([s.reasonAt(13 * HOUR), s.reasonAt(13 * HOUR, alive)]).toEqual(['expired', 'destructive'])
  })
})

describe('6 turn-failed, 7 interrupted', () => {
  test('a failed turn is erroring at once, until the next begins', () => {
    const s = session()
    expect(s.reasonAt(1)).toBe('working')
    expect(s.at(1, end('failed', quota)).verdictAt(1)).toMatchObject({
      reason: 'turn-failed',
      evidence: { failure: quota },
    })
    expect(s.at(2, prompt).reasonAt(2)).toBe('working')
  })

  test.each([
    ['quota', 'capacity'],
    ['rate-limit', 'capacity'],
    ['access', 'access'],
    ['output-limit', 'context'],
  ])('a %s failure has the cause %s', (kind, cause) => {
    expect(
      session()
        .at(1, end('failed', { kind, message: '' }))
        .verdictAt(1).cause,
    ).toBe(cause)
  })

  test('a stopped turn is idle, and closes its calls and approvals', () => {
    const s = session().at(1, shell('a', 'rm -rf src'), ask('a'))
    expect(s.reasonAt(2)).toBe('destructive')
    expect(s.at(2, end('interrupted')).reasonAt(HOUR)).toBe('interrupted')
  })

  test('a resume forgets what was open', () => {
    expect(session().at(1, shell('a', 'rm -rf src'), ask('a')).at(9, { kind: 'resumed' }).reasonAt(9)).toBe(
      'interrupted',
    )
  })
})

describe('8 background, 9 handed-back', () => {
  const job = (wakes) => ({ kind: 'job-start', id: 'j', label: 'npm run dev', wakes })

  test('a completed turn is handed back after 5 s', () => {
    const s = session().at(90, say('All green.'), end())
    expect(s.verdictAt(94.999).state).toBe('running')
    expect(s.verdictAt(95)).toMatchObject({
      reason: 'handed-back',
      evidence: { reply: 'All green.', turnMs: 90_000 },
    })
  })

  test('a background command holds it for 120 s, and is then named', () => {
    const s = session().at(10, job(true), end())
    expect([s.reasonAt(129), s.reasonAt(134)]).toEqual(['background', 'working'])
    expect(s.verdictAt(135)).toMatchObject({ reason: 'handed-back', evidence: { job: 'npm run dev' } })
  })

  test('the 5 s count from the end of that command', () => {
    const s = session().at(10, job(true), end()).at(40, { kind: 'job-end', id: 'j' })
    expect(s.reasonAt(44)).toBe('working')
    expect(s.verdictAt(45)).toMatchObject({ reason: 'handed-back', evidence: { job: undefined } })
  })

  test('a command that would not wake the agent, or is from an earlier turn, holds nothing', () => {
    expect(session().at(10, job(false), end()).reasonAt(15)).toBe('handed-back')
    expect(session().at(5, job(true), end()).at(10, prompt, end()).reasonAt(15)).toBe('handed-back')
  })
})

describe('10 retrying', () => {
  const retried = (...seconds) => seconds.reduce((s, at) => s.at(at, retry()), session())

  test('takes 3 retries over 120 s', () => {
    expect(retried(10, 130).reasonAt(130)).toBe('working')
    expect(retried(10, 70, 129).reasonAt(129)).toBe('working')
    expect(retried(10, 70, 130).verdictAt(130)).toMatchObject({
      reason: 'retrying',
      cause: 'capacity',
      evidence: { count: 3 },
    })
  })

  test('a long announced delay is part of the span', () => {
    const s = retried(10, 11).at(12, retry(300_000))
    expect([s.reasonAt(129), s.reasonAt(130)]).toEqual(['working', 'retrying'])
  })

  test('a quick burst and then a long think is healthy', () => {
    expect(retried(1, 2, 4).reasonAt(300)).toBe('working')
  })

  test.each([[say()], [heartbeat], [prompt]])('ends with %o', (event) => {
    expect(retried(10, 70, 130).at(131, event).reasonAt(131)).toBe('working')
  })

  test('a retry is no advance', () => {
    expect(retried(300).reasonAt(600)).toBe('silent')
  })
})

describe('11 failing', () => {
  test('takes 4 calls with the same error, whatever its colours and spacing', () => {
    const s = session()
    repeat(3, (i) => s.fail(i, `make ${i}`, 'no  such\nfile'))
    expect(s.reasonAt(3)).toBe('working')
    s.fail(4, 'make 4', '\u001b[31mno such file\u001b[0m')
    expect(s.verdictAt(4)).toMatchObject({ reason: 'failing', cause: 'task', evidence: { count: 4 } })
  })

  test('different commands that fail without a word have no error in common', () => {
    const failing = (commandOf) => {
      const s = session()
      repeat(4, (i) => s.fail(i, commandOf(i), '(no output)\n[exit code: 1]'))
      return s.reasonAt(4)
    }
    expect([failing((i) => `grep name${i} src`), failing(() => 'make check')]).toEqual(['working', 'failing'])
  })

  test('or 5 with any', () => {
    const s = session()
    repeat(4, (i) => s.fail(i, 'make', `error on line ${i}`))
    expect(s.reasonAt(4)).toBe('working')
    expect(s.fail(5, 'make', 'error on line 5').reasonAt(5)).toBe('failing')
  })

  test('text and to-do updates do not break the run; a success, a denial or a prompt does', () => {
    const afterInterruption = (interrupt) => {
      const s = session()
      repeat(3, (i) => s.fail(i, `make ${i}`))
      interrupt(s)
      return s.fail(5, 'make 5').reasonAt(5)
    }
    expect(afterInterruption((s) => s.at(4, say(), tool('t', 'todo'), result('t')))).toBe('failing')
    expect(afterInterruption((s) => s.run(4, 'ls'))).toBe('working')
    expect(afterInterruption((s) => s.run(4, 'ls', 'boom', { outcome: 'denied' }))).toBe('working')
    expect(afterInterruption((s) => s.at(4, prompt))).toBe('working')
  })

  test('a script that succeeds does not hide the failures nested in it', () => {
    const s = session()
    repeat(4, (i) =>
      s.at(
        i,
        tool(`s${i}`, 'other'),
        shell(`n${i}`, 'make', { parentId: `s${i}` }),
        result(`n${i}`, 'boom', 'failed'),
        result(`s${i}`),
      ),
    )
    expect(s.reasonAt(4)).toBe('failing')
  })
})

describe('12 loop', () => {
  test('takes one call 5 times with the same result', () => {
    const s = session()
    repeat(4, (i) => s.run(i, 'npm test'))
    expect(s.reasonAt(4)).toBe('working')
    expect(s.run(5, 'npm test').verdictAt(5)).toMatchObject({
      state: 'stuck',
      reason: 'loop',
      evidence: { count: 5, cycle: 1 },
    })
  })

  test('a changing result is progress', () => {
    const s = session()
    repeat(9, (i) => s.run(i, 'npm test', `${i} passed`))
    expect(s.reasonAt(9)).toBe('working')
  })

  test('key order and descriptions do not make a call another', () => {
    const s = session()
    const args = (i) =>
      i % 2 ? { a: 1, b: 2, description: `try ${i}` } : { b: 2, a: 1, justification: `${i}` }
    repeat(5, (i) => s.at(i, tool(`c${i}`, 'read', { args: args(i) }), result(`c${i}`)))
    expect(s.reasonAt(5)).toBe('loop')
  })

  test.each([2, 3, 4])('or a cycle of %i calls 3 times', (cycle) => {
    const s = session()
    repeat(3 * cycle - 1, (i) => s.run(i, `step ${i % cycle}`))
    expect(s.reasonAt(20)).toBe('working')
    expect(s.run(20, 'step 0').verdictAt(20)).toMatchObject({ reason: 'loop', evidence: { count: 3, cycle } })
  })

  test('a cycle of 5 is not looked for', () => {
    const s = session()
    repeat(25, (i) => s.run(i, `step ${i % 5}`))
    expect(s.reasonAt(25)).toBe('working')
  })

  test('polls, and the checks between them, count only after 30 min, and add up to no stall', () => {
    const s = session()
    const poll = (i) => s.run(i * 60, 'sleep 30', '', { took: 30 }).run(i * 60 + 40, 'gh run view')
    repeat(30, poll)
    expect(s.reasonAt(30 * 60 + 50)).toBe('working')
    expect(poll(31).reasonAt(31 * 60 + 50)).toBe('loop')
  })

  test('it is over as soon as another call begins', () => {
    const s = session()
    repeat(5, (i) => s.run(i, 'npm test'))
    expect(s.at(6, shell('a', 'npm test')).reasonAt(6)).toBe('loop')
    expect(s.at(7, result('a'), shell('b', 'make')).reasonAt(7)).toBe('tool')
  })
})

describe('13 tool-overdue, 14 tool', () => {
  const afterRuns = (count, took) => {
    const s = session()
    repeat(count, (i) => s.run(i * 200, 'make', `built ${i}`, { took }))
    return s
  }

  test.each([
    ['no baseline: 30 min', 2, 1, 1800],
    ['quick earlier runs: 180 s', 3, 1, 180],
    ['slow earlier runs: twice their p99', 3, 150, 300],
  ])('%s', (_, count, took, limit) => {
    const s = afterRuns(count, took).at(1000, shell('a', 'make'))
    expect(s.reasonAt(1000 + limit - 0.001)).toBe('tool')
    expect(s.verdictAt(1000 + limit)).toMatchObject({
      reason: 'tool-overdue',
      cause: 'tool',
      evidence: { limitMs: limit * 1000 },
    })
  })

  test('the baseline is of the same command, and of runs that worked', () => {
    expect(afterRuns(3, 1).at(1000, shell('a', 'make all')).reasonAt(2000)).toBe('tool')
    const s = session()
    repeat(3, (i) => s.fail(i, 'make', `error ${i}`))
    expect(s.at(1000, shell('a', 'make')).reasonAt(2000)).toBe('tool')
  })

  test('time awaiting approval is left out', () => {
    const s = afterRuns(3, 1).at(1000, shell('a', 'make'), ask('a')).at(2000, allow('a'))
    expect([s.reasonAt(2179), s.reasonAt(2180)]).toEqual(['tool', 'tool-overdue'])
  })

  test('a poll is never overdue, nor a call that may be awaiting an unseen approval', () => {
    expect(
      session()
        .at(1, shell('a', 'sleep 9000'))
        .reasonAt(2 * HOUR),
    ).toBe('tool')
    expect(
      session({ approvals: 'unlogged' })
        .at(1, shell('a', 'make'))
        .reasonAt(2 * HOUR),
    ).toBe('tool')
    expect(
      session({ approvals: 'never' })
        .at(1, shell('a', 'make'))
        .reasonAt(2 * HOUR),
    ).toBe('tool-overdue')
  })

  test('with the result, the call is no longer open', () => {
    const s = session().at(1, shell('a', 'make'))
    expect(s.reasonAt(700)).toBe('tool')
    expect(s.at(700, result('a')).reasonAt(700)).toBe('working')
  })
})

describe('15 silent, 16 working', () => {
  /** `count` model silences of `gap` seconds. The last result comes at the returned second. */
  function withTempo(facts, count, gap) {
    const s = session(facts)
    repeat(count, (i) => s.at(i * gap, say(`Step ${i}`)).run(i * gap, `step ${i}`))
    return [s, count * gap]
  }

  test.each([
    ['a cold start', { streams: true }, 19, 2, 600],
    ['a cold start, however slow', {}, 19, 500, 600],
    ['a streaming log with a tempo', { streams: true }, 20, 2, 180],
    ['a log that does not stream', {}, 20, 2, 600],
    ['a slow streaming session', { streams: true }, 20, 160, 240],
    ['a slow session', {}, 20, 500, 750],
  ])('%s', (_, facts, count, gap, limit) => {
    const [s, last] = withTempo(facts, count, gap)
    expect(s.reasonAt(last + limit - 0.001)).toBe('working')
    expect(s.verdictAt(last + limit)).toMatchObject({ reason: 'silent', cause: 'model', since: ms(last) })
  })

  test("stalls, tool time and the user's breaks stay out of the tempo", () => {
    const [s] = withTempo({ streams: true }, 20, 2)
    s.at(1000, say('Back'))
      .run(1001, 'make', 'ok', { took: 1000 })
      .at(2002, end())
      .at(9000, prompt)
      .at(9001, say())
    expect(s.reasonAt(9181)).toBe('silent')
  })

  test('a row that is dated far back does not turn the clock back, but two in a row do', () => {
    const late = session().at(1, shell('a', 'ls'), shell('b', 'make')).at(700, result('b')).at(2, result('a'))
    expect(late.reasonAt(705)).toBe('working')
    expect(session().at(9000, say()).at(100, say()).at(101, end()).reasonAt(106)).toBe('handed-back')
  })

  test('streamed tokens restart the clock', () => {
    const s = session().at(500, heartbeat)
    expect([s.reasonAt(1099), s.reasonAt(1100)]).toEqual(['working', 'silent'])
  })

  test('a repeat is no advance, and the clock stands still while it runs', () => {
    const s = session().run(10, 'make').run(310, 'make', 'ok', { took: 1000 })
    expect([s.reasonAt(1609), s.reasonAt(1610)]).toEqual(['working', 'silent'])
  })

  test('a repeated call with a new result is one', () => {
    expect(session().run(10, 'make').run(310, 'make', 'other').reasonAt(700)).toBe('working')
  })

  test.each([
    ['a reply that may have ended the turn', say('Done.', { mayEndTurn: true }), {}],
    ['a row that could not be read', { kind: 'lost' }, {}],
    ['a log that is not understood', say(), { illegible: true }],
  ])('after %s, it is unknown rather than stuck', (_, event, circumstances) => {
    const s = session().at(0, event)
    expect([s.reasonAt(599, circumstances), s.reasonAt(600, circumstances)]).toEqual(['working', 'unknown'])
  })

  test('a call whose result may have been lost is never overdue', () => {
    const s = session().at(1, shell('a', 'make'), { kind: 'lost' })
    expect(s.reasonAt(HOUR)).toBe('tool')
    expect(s.at(5, say()).reasonAt(6)).toBe('working')
  })
})

describe('sleep is nobody’s time', () => {
  const slept = [[100, 4000]]

  test('for a silence', () => {
    const s = session({}, slept)
    expect([s.reasonAt(4499), s.reasonAt(4500)]).toEqual(['working', 'silent'])
  })

  test('for an open call', () => {
    const s = session({}, slept).at(0, shell('a', 'make'))
    expect([s.reasonAt(5699), s.reasonAt(5700)]).toEqual(['tool', 'tool-overdue'])
  })

  test("for a call's baseline", () => {
    const s = session({}, slept).run(1, 'make', 'a').run(2, 'make', 'b').run(99, 'make', 'c', { took: 3902 })
    expect(s.at(5000, shell('a', 'make')).reasonAt(5180)).toBe('tool-overdue')
  })

  test('for a run of retries', () => {
    expect(session({}, slept).at(90, retry()).at(95, retry()).at(4001, retry()).reasonAt(4002)).toBe(
      'working',
    )
  })
})
