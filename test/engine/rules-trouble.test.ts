import { describe, expect, test } from 'vitest'
import { allow, ask, heartbeat, prompt, result, retry, say, session, shell, tool } from './timeline.ts'

const HOUR = 3600
const repeat = (count, act) => Array.from({ length: count }, (_, i) => act(i + 1))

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
    expect(s.reasonAt(99)).toBe('working')
    s.fail(4, 'make 4', '\u001b[31mno such file\u001b[0m')
    expect(s.reasonAt(33.9)).toBe('working')
    expect(s.verdictAt(34)).toMatchObject({ reason: 'failing', cause: 'task', evidence: { count: 4 } })
  })

  test('different commands that fail without a word have no error in common', () => {
    const failing = (commandOf) => {
      const s = session()
      repeat(4, (i) => s.fail(i, commandOf(i), '(no output)\n[exit code: 1]'))
      return s.reasonAt(34)
    }
    expect([failing((i) => `grep name${i} src`), failing(() => 'make check')]).toEqual(['working', 'failing'])
  })

  test('or 5 with any', () => {
    const s = session()
    repeat(4, (i) => s.fail(i, 'make', `error on line ${i}`))
    expect(s.reasonAt(99)).toBe('working')
    expect(s.fail(5, 'make', 'error on line 5').reasonAt(35)).toBe('failing')
  })

  test('text and to-do updates do not break the run; a success, a denial or a prompt does', () => {
    const afterInterruption = (interrupt) => {
      const s = session()
      repeat(3, (i) => s.fail(i, `make ${i}`))
      interrupt(s)
      return s.fail(5, 'make 5').reasonAt(35)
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
    expect(s.reasonAt(34)).toBe('failing')
  })

  test('one call that fails alike 5 times is failing at once, and never first a loop', () => {
    const s = session()
    const reasons = repeat(6, (i) => s.fail(i, 'make').reasonAt(i))
    expect(reasons).toEqual([...repeat(4, () => 'working'), 'failing', 'failing'])
  })

  test('nor is it a loop where its rows are dated after the clock was read', () => {
    const s = session()
    repeat(5, (i) => s.fail(1 + i / 100, 'make'))
    expect(s.reasonAt(1)).toBe('failing')
  })

  test('a batch is one attempt, also where its results land between its calls', () => {
    const together = session().at(
      1,
      ...repeat(9, (i) => shell(`c${i}`, `cat ${i}`)),
      ...repeat(9, (i) => result(`c${i}`, 'gone', 'failed')),
    )
    const oneByOne = session()
    repeat(9, (i) =>
      oneByOne.at(i, shell(`c${i}`, `cat ${i}`, { replyId: 'r' }), result(`c${i}`, 'gone', 'failed')),
    )
    expect([together.reasonAt(99), oneByOne.reasonAt(99)]).toEqual(['working', 'working'])
  })

  test('a call that begins within the 30 s is waited for, since it may succeed', () => {
    const afterProbes = () => {
      const s = session()
      repeat(5, (i) => s.fail(i, `which tool${i}`))
      return s.at(10, shell('a', 'npm install'))
    }
    expect(afterProbes().reasonAt(99)).toBe('tool')
    expect(afterProbes().at(100, result('a')).reasonAt(100)).toBe('working')
    expect(
      afterProbes()
        .at(100, result('a', 'boom', 'failed'))
        .reasonAt(100),
    ).toBe('failing')
  })

  test('calls that the safety check cannot rule on count after 2 min, with reads between them or not', () => {
    const s = session()
    const refuse = (at) =>
      s.at(at, shell(`c${at}`, `deploy ${at}`), {
        ...result(`c${at}`, 'No ruling', 'denied'),
        unchecked: true,
      })
    for (const at of [1, 20, 60, 120]) refuse(at).at(at + 0.5, tool(`r${at}`, 'read'), result(`r${at}`))
    expect(s.reasonAt(121)).toBe('working')
    expect(refuse(121).verdictAt(121)).toMatchObject({
      reason: 'failing',
      cause: 'capacity',
      evidence: { count: 5 },
    })
    expect(s.run(130, 'deploy').reasonAt(130)).toBe('working')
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

  test.each([0, 1, 16_383, 16_384, 49_999])('one other character, at %i of a long text, does', (place) => {
    const s = session()
    const args = (i) => ({ text: `${'é'.repeat(place)}${i}${'x'.repeat(49_999 - place)}` })
    repeat(9, (i) => s.at(i, tool(`c${i}`, 'read', { args: args(i) }), result(`c${i}`)))
    expect(s.reasonAt(9)).toBe('working')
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

  test.each([
    ['a command that sleeps', shell('a', 'sleep 9'), HOUR],
    ['a web search', tool('a', 'web'), 300],
    ['an MCP call', tool('a', 'other'), 300],
    ['a call with a timeout', tool('a', 'other', { timeoutMs: 900_000 }), 1500],
    ['a long sleep', tool('a', 'poll', { timeoutMs: 3 * HOUR * 1000 }), 3 * HOUR + 600],
  ])('%s has its limit, also where an approval could be hidden', (_, call, limit) => {
    const s = session({ approvals: 'unlogged' }).at(0, call)
    expect([s.reasonAt(limit - 1), s.reasonAt(limit)]).toEqual(['tool', 'tool-overdue'])
  })

  test('quick earlier runs do not cut a declared timeout short', () => {
    const s = afterRuns(3, 1).at(1000, shell('a', 'make', { timeoutMs: 600_000 }))
    expect([s.reasonAt(1659), s.reasonAt(1660)]).toEqual(['tool', 'tool-overdue'])
  })

  test('a call that is seen to run awaits no approval, and is timed from then', () => {
    const s = session({ approvals: 'unlogged' }).at(
      0,
      shell('a', 'make', { probablyPendingAfterMs: 150_000 }),
    )
    s.at(100, { kind: 'call-running', callId: 'a' }).at(200, { kind: 'call-running', callId: 'a' })
    expect([s.reasonAt(1899), s.reasonAt(1900)]).toEqual(['tool', 'tool-overdue'])
  })

  test('a call that the model has gone on without counts only once the model stops', () => {
    const s = session().at(0, tool('orphan', 'web'))
    repeat(9, (i) => s.run(i * 100, `step ${i}`))
    expect([s.reasonAt(1199), s.reasonAt(1200)]).toEqual(['tool', 'tool-overdue'])
  })

  test('with the result, the call is no longer open', () => {
    const s = session().at(1, shell('a', 'make'))
    expect(s.reasonAt(700)).toBe('tool')
    expect(s.at(700, result('a')).reasonAt(700)).toBe('working')
  })
})
