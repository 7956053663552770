import { describe, expect, test } from 'vitest'
import { alive, allow, ask, end, gone, ms, prompt, result, say, session, shell, tool } from './timeline.ts'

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

test('a resume hands nothing back, though the last reply may have ended the turn', () => {
  const s = session()
    .at(1, say('Done.', { mayEndTurn: true }))
    .at(5000, { kind: 'resumed' })
  expect(s.verdictAt(5010).state).toBe('idle')
})

test('an answer stays the answer when only a to-do update follows it', () => {
  const s = session().at(1, say('Fixed.'), tool('t', 'todo'), result('t'), end())
  expect(s.verdictAt(10)).toMatchObject({ reason: 'handed-back', evidence: { reply: 'Fixed.' } })
})
