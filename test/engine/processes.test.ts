import { describe, expect, test } from 'vitest'
import { ms, reports, result, session, shell, tool } from './timeline.ts'

const TIMER = { probablyPendingAfterMs: 150_000 }

/** A session whose approvals no file shows, with a command called at second 10. */
const calling = (command, more = {}) =>
  session({ approvals: 'unlogged' }).at(10, shell('a', command, { ...TIMER, ...more }))

/** A process that ran from `from` to `to`, or runs still. */
const ran = (line, from, to = undefined, more = {}) => ({ line, from, to, more })

/** The evidence of a check at that second. */
function checked(seconds, processes = [], isShared = false) {
  const commands = processes.map(({ line, from, to = seconds, more }) => ({
    startedAt: ms(from),
    lastSeenAt: ms(to),
    leadsSession: true,
    commandLines: [line],
    ...more,
  }))
  return { processesOf: () => ({ checkedAt: ms(seconds), commands, isShared }) }
}

const reasonsAt = (s, times, ...evidence) => times.map((at) => s.reasonAt(at, checked(at, ...evidence)))

describe('a shell call with no process', () => {
  test('is probably an approval after 10 s', () => {
    const s = calling('git push --force')
    expect(s.judgeAt(19, checked(19))).toMatchObject({ verdict: { reason: 'tool' }, validUntil: ms(20) })
    expect(s.verdictAt(20, checked(20))).toMatchObject({
      reason: 'destructive',
      since: ms(10),
      evidence: { basis: 'inferred' },
    })
  })

  test.each([
    ['there is no evidence', calling('make'), {}],
    ['the last check was too early', calling('make'), checked(19)],
    ['the call may do other work first', calling('make', { mayRunWithoutProcess: true }), checked(100)],
    [
      'it is no shell call',
      session({ approvals: 'unlogged' }).at(10, tool('a', 'write', TIMER)),
      checked(100),
    ],
    ['an unknown command began just before it', calling('make'), checked(100, [ran('vite', 9)])],
    ["an unknown command may be another session's", calling('make'), checked(100, [ran('vite', 11)], true)],
  ])('keeps its timer where %s', (_, s, evidence) => {
    expect([s.reasonAt(159, evidence), s.reasonAt(160, evidence)]).toEqual(['tool', 'approval'])
  })

  test.each([
    ['nobody is asked', session({ approvals: 'never' }), {}],
    ['approvals are logged', session(), {}],
    ['the agent says that it is busy', session({ approvals: 'unlogged' }), reports('busy', 1)],
  ])('is running where %s', (_, s, input) => {
    expect(s.at(10, shell('a', 'make')).reasonAt(60, { ...checked(60), ...input })).toBe('tool')
  })

  test.each([
    ['a server from an earlier call, though it is the same command', ran('sh -c make', 1)],
    ['a helper that leads no session', ran('node script-host.js', 11, undefined, { leadsSession: false })],
    ['a hook whose name holds its letters', ran('sh /hooks/makes-noise', 10, 10)],
  ])('is not explained by %s', (_, process) => {
    expect(reasonsAt(calling('make'), [20], [process])).toEqual(['approval'])
  })
})

describe('a process that starts after the call', () => {
  test('postpones the approval while it lives', () => {
    const s = calling('make')
    expect(reasonsAt(s, [500], [ran('hook.sh', 11)])).toEqual(['tool'])
    expect(reasonsAt(s, [39, 40], [ran('hook.sh', 11, 30)])).toEqual(['tool', 'approval'])
  })

  test.each([
    [`echo 'a b' > out`, `/bin/bash -c source snap.sh && eval 'echo '"'"'a b'"'"' > out' < /dev/null`],
    ['make\nmake test', 'bash -c (\n trap x EXIT\nmake\nmake test\n)'],
    ['cd app && CI=1 git push "origin"', 'git push origin'],
  ])('and runs %j settles it for good', (command, line) => {
    expect(reasonsAt(calling(command), [500], [ran(line, 9.5, 30)])).toEqual(['tool'])
  })

  test('does not settle a later call that begins with the same words', () => {
    const s = calling('make').at(10, shell('b', 'make && rm -rf src')).at(31, result('a'))
    expect(reasonsAt(s, [40, 41], [ran('make', 11, 30)])).toEqual(['tool', 'destructive'])
  })

  test('passes the doubt on to the next call, where results are logged together', () => {
    const s = calling('make').at(10, shell('b', 'rm -rf src'))
    expect(reasonsAt(s, [60], [ran('make', 11)])).toEqual(['tool'])
    expect(reasonsAt(s, [39, 40], [ran('make', 11, 30)])).toEqual(['tool', 'destructive'])
  })

  test('ends an approval whose answer the agent never reports', () => {
    const s = calling('make')
    const reasonWith = (from) =>
      s.reasonAt(60, { ...reports('approval', 20), ...checked(60, [ran('make', from)]) })
    expect([reasonWith(11), reasonWith(30)]).toEqual(['approval', 'tool'])
  })
})

describe('an overdue command', () => {
  const s = session().at(0, shell('a', 'make'))
  const LIMIT = 1800
  const reasonAt = (at, busyAt, line = 'make', isShared = false) =>
    s.reasonAt(at, checked(at, [ran(line, 1, at, { busyAt: ms(busyAt) })], isShared))

  test('is left alone until it has been quiet for 2 min', () => {
    expect([reasonAt(LIMIT + 219, LIMIT + 100), reasonAt(LIMIT + 220, LIMIT + 100)]).toEqual([
      'tool',
      'tool-overdue',
    ])
  })

  test('is reported 30 min late at most, however busy', () => {
    expect([reasonAt(3599, 3599), reasonAt(3600, 3600)]).toEqual(['tool', 'tool-overdue'])
  })

  test("is not excused by another session's work", () => {
    expect(reasonAt(LIMIT, LIMIT, 'cargo build', true)).toBe('tool-overdue')
  })
})

describe('an editor that git has opened', () => {
  const editing = (to = undefined) => [
    ran('git commit', 10, to, { editor: { name: 'vi', pid: 7, startedAt: ms(11) } }),
  ]

  test('is stuck after 30 s, and no longer once it has gone', () => {
    const s = session().at(10, shell('a', 'git add . && git commit'))
    expect(reasonsAt(s, [40, 41], editing())).toEqual(['tool', 'tool-overdue'])
    expect(s.verdictAt(41, checked(41, editing())).evidence.editor).toBe('vi')
    expect(reasonsAt(s, [60], editing(50))).toEqual(['tool'])
  })

  test('is stuck while the agent polls it, but not while the agent does something else', () => {
    const job = { kind: 'job-start', id: 'j', label: 'git commit', wakes: false }
    const yielded = () => session().at(10, shell('a', 'git commit')).at(20, result('a'), job)
    expect(reasonsAt(yielded().at(25, tool('b', 'poll')), [50], editing())).toEqual(['tool-overdue'])
    expect(reasonsAt(yielded().at(25, shell('b', 'make')), [50], editing())).toEqual(['tool'])
  })
})
