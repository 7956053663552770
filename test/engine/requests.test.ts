import { describe, expect, test } from 'vitest'
import { alive, end, ms, reports, result, say, session, shell, tool } from './timeline.ts'

const unlogged = () => session({ approvals: 'unlogged' })
const slow = (id, command) => shell(id, command, { probablyPendingAfterMs: 40_000 })
const asking = reports('approval', 10, { coversSubagents: true })

describe('inference', () => {
  test('a call open past its limit is probably awaiting approval', () => {
    const s = unlogged().at(10, slow('a', 'git push -f'))
    expect(s.reasonAt(49)).toBe('tool')
    expect(s.verdictAt(50)).toMatchObject({ reason: 'destructive', evidence: { basis: 'inferred' } })
  })

  test('only the first open call can be, and its clock starts at the previous result', () => {
    const s = unlogged().at(10, slow('a', 'ls'), slow('b', 'rm -rf src'))
    expect(s.reasonAt(50)).toBe('approval')
    s.at(60, result('a'))
    expect([s.reasonAt(99), s.reasonAt(100)]).toEqual(['tool', 'destructive'])
  })

  test('never where nobody is asked, or where the agent says that it is busy', () => {
    expect(session({ approvals: 'never' }).at(10, slow('a', 'git push -f')).reasonAt(500)).toBe('tool')
    expect(unlogged().at(10, slow('a', 'git push -f')).reasonAt(500, reports('busy', 12))).toBe('tool')
  })
})

describe("the agent's own word", () => {
  test('names the open call at once', () => {
    const verdict = unlogged().at(10, slow('a', 'git push -f')).verdictAt(10, asking)
    expect(verdict).toMatchObject({ reason: 'destructive', evidence: { basis: 'exact' } })
  })

  test('with no call on disk is an approval, never a stall', () => {
    expect(unlogged().verdictAt(900, asking)).toMatchObject({
      reason: 'approval',
      evidence: { call: undefined },
    })
  })

  test('takes a call that the agent handed over', () => {
    const handedOver = reports('approval', 10, { call: shell('h', 'git push -f').call })
    expect(unlogged().reasonAt(10, handedOver)).toBe('destructive')
  })

  test('is red only if every candidate is destructive', () => {
    const withChildren = (...commands) => {
      const parent = unlogged().at(1, tool('d', 'delegate'))
      for (const [i, command] of commands.entries()) parent.subagent(`c${i}`, 2).at(3, shell('a', command))
      return parent
    }
    expect(withChildren('rm -rf src', 'git push -f').reasonAt(20, asking)).toBe('destructive')
    expect(withChildren('rm -rf src', 'ls').reasonAt(20, asking)).toBe('approval')
    // The parent is at work again, and a call of its own may be held back from the log.
    const announced = withChildren('rm -rf src').at(
      4,
      { kind: 'subagent-start', id: 'c0', label: '' },
      result('d'),
    )
    expect(announced.reasonAt(20, asking)).toBe('approval')
  })

  test('ends an open turn when it is newer than the last event', () => {
    const s = unlogged().at(10, tool('q', 'question'))
    expect([s.reasonAt(900, reports('idle', 11)), s.reasonAt(900, reports('idle', 9))]).toEqual([
      'interrupted',
      'question',
    ])
  })

  test('is no interruption while the end of the turn may still be on its way to the log', () => {
    const s = unlogged()
    expect(s.judgeAt(11.2, reports('idle', 11))).toMatchObject({
      verdict: { reason: 'working' },
      validUntil: ms(14),
    })
    expect(s.reasonAt(14, reports('idle', 11))).toBe('interrupted')
  })

  test('settles whether a reply ended the turn', () => {
    const s = unlogged().at(10, say('Done.', { mayEndTurn: true }))
    expect([s.reasonAt(900, reports('idle', 11)), s.reasonAt(900, reports('busy', 1))]).toEqual([
      'handed-back',
      'silent',
    ])
  })

  test('holds a hand-back while it is busy, but not for ever', () => {
    const s = unlogged().at(10, end())
    expect([s.reasonAt(609, reports('busy', 1)), s.reasonAt(610, reports('busy', 1))]).toEqual([
      'working',
      'handed-back',
    ])
  })

  test('starts the overdue clock when the approval ended', () => {
    const s = unlogged().at(10, slow('a', 'make'))
    expect([s.reasonAt(2799, reports('busy', 1000)), s.reasonAt(2800, reports('busy', 1000))]).toEqual([
      'tool',
      'tool-overdue',
    ])
  })
})

describe('a call that is queued behind another', () => {
  test('is not overdue, nor awaiting approval, while a sub-agent ahead of it works', () => {
    const parent = unlogged().at(1, tool('d', 'delegate'), slow('a', 'rm -rf dist'))
    parent.subagent('c', 1).at(2000, say())
    expect([parent.reasonAt(2001), parent.reasonAt(2001, reports('busy', 0))]).toEqual(['tool', 'tool'])
  })

  test('is timed from the result before it', () => {
    const s = session({ approvals: 'never' }).run(1, 'ls', 'a').run(2, 'ls', 'b').run(3, 'ls', 'c')
    s.at(10, shell('build', 'make'), shell('list', 'ls'))
    expect(s.reasonAt(900)).toBe('tool')
    s.at(900, result('build'))
    expect([s.reasonAt(1079), s.reasonAt(1080)]).toEqual(['tool', 'tool-overdue'])
  })
})

test('a call that a sub-agent makes while the prompt is open does not change whose it is', () => {
  const parent = unlogged()
    .at(1, { kind: 'subagent-start', id: 'c', label: '' })
    .at(10, shell('a', 'git push -f'))
  const child = parent.subagent('c', 2)
  const before = parent.verdictAt(11, asking)
  child.at(15, shell('g', 'grep x'))
  expect(parent.verdictAt(16, asking)).toMatchObject({ reason: 'destructive', mark: before.mark })
})

test('a report that a killed agent left behind gives way to a log that has moved on', () => {
  const s = unlogged().at(9, shell('a', 'ls')).at(30, result('a'), shell('b', 'rm -rf src'))
  expect(s.reasonAt(31, asking)).toBe('tool')
  expect(s.at(40, end()).reasonAt(45, asking)).toBe('handed-back')
})

describe('a call that the log shows running while the agent still reports its prompt', () => {
  const begun = (command) => session().at(30, shell('a', command), { kind: 'call-running', callId: 'a' })

  test('has been approved, and does not flash red', () => {
    expect(begun('git push --force').reasonAt(30, { ...alive, ...asking })).toBe('tool')
  })

  test('does not hide a prompt that stays open beside it', () => {
    expect(begun('make').reasonAt(40, { ...alive, ...asking })).toBe('approval')
  })
})
