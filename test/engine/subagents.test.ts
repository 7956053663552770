import { expect, test } from 'vitest'
import { ask, end, heartbeat, ms, prompt, result, retry, say, session, shell, tool } from './timeline.ts'

const started = (id) => ({ kind: 'subagent-start', id, label: 'Audit' })

/** The parent's turn is over, and its sub-agent goes on. */
function inBackground() {
  const parent = session().at(1, started('c')).at(2, end())
  return [parent, parent.subagent('c', 1)]
}

/** The parent is blocked on a sub-agent that it never announced. */
function inForeground() {
  const parent = session().at(1, tool('d', 'delegate'))
  return [parent, parent.subagent('c', 1)]
}

test('the hand-back waits for a sub-agent, and counts its 5 s from there', () => {
  const [parent, child] = inBackground()
  child.at(500, heartbeat)
  expect(parent.reasonAt(900)).toBe('background')
  child.at(900, end())
  expect([parent.reasonAt(904), parent.reasonAt(905)]).toEqual(['working', 'handed-back'])
})

test.each([inBackground, inForeground])('a hung sub-agent is its parent’s stall (%o)', (start) => {
  const [parent, child] = start()
  child.at(100, say())
  expect(parent.verdictAt(699).state).toBe('running')
  expect(parent.verdictAt(700)).toMatchObject({
    reason: 'silent',
    evidence: { subagent: expect.any(String) },
  })
})

test.each([
  ['loop', (child) => [2, 3, 4, 5, 6].map((at) => child.run(at, 'ls')), 6],
  ['retrying', (child) => [10, 70, 130].map((at) => child.at(at, retry())), 130],
  ['tool-overdue', (child) => child.at(2, shell('a', 'make')), 1802],
  ['destructive', (child) => child.at(2, shell('a', 'git reset --hard'), ask('a')), 2],
])('a sub-agent raises %s', (reason, act, at) => {
  const [parent, child] = inForeground()
  act(child)
  expect(parent.reasonAt(at)).toBe(reason)
})

test('its failures and its finishing raise nothing', () => {
  const [parent, child] = inForeground()
  for (const at of [2, 3, 4, 5, 6]) child.fail(at, `make ${at}`)
  expect(parent.reasonAt(7)).toBe('tool')
  child.at(8, end('failed'))
  expect(parent.reasonAt(20)).toBe('tool')
})

test('a parent is not silent while its sub-agent runs a long command', () => {
  const [parent, child] = inForeground()
  child.at(2, shell('a', 'make'))
  expect(parent.reasonAt(1500)).toBe('tool')
})

test('nor is a sub-agent that waits on one of its own', () => {
  const [parent, child] = inForeground()
  child.at(2, tool('e', 'delegate'))
  parent.subagent('g', 2, 'c').at(3, shell('a', 'make'))
  expect(parent.reasonAt(1500)).toBe('tool')
})

test('a parent that stays blocked after its sub-agent has finished is stuck', () => {
  const [parent, child] = inForeground()
  child.at(100, end())
  expect([parent.reasonAt(699), parent.reasonAt(700)]).toEqual(['tool', 'silent'])
})

test('one with no log counts as working for 600 s', () => {
  const parent = session().at(1, started('c')).at(2, end())
  expect([parent.reasonAt(601), parent.reasonAt(607)]).toEqual(['background', 'handed-back'])
})

test('a parent blocked on one with no log is unknown, never stuck', () => {
  const parent = session().at(1, tool('d', 'delegate'))
  expect([parent.reasonAt(600), parent.reasonAt(601)]).toEqual(['tool', 'unknown'])
})

test('one whose log stops mid-turn is forgotten when its parent says it ended, or moves on', () => {
  const [told] = inBackground()
  expect(told.at(9, { kind: 'subagent-end', id: 'c' }).reasonAt(900)).toBe('handed-back')
  const [resumed] = inBackground()
  expect(resumed.at(9, { kind: 'resumed' }, prompt, end()).reasonAt(900)).toBe('handed-back')
  const [movedOn] = inForeground()
  expect(movedOn.at(9, result('d'), end()).reasonAt(900)).toBe('handed-back')
})

test('one that was never announced is forgotten when the call that ran it returns', () => {
  const [parent] = inForeground()
  parent.at(9, result('d')).at(500, say())
  expect(parent.reasonAt(900)).toBe('working')
})

test('polling for a sub-agent is a loop only 30 min after it last worked', () => {
  const parent = session().at(1, started('c'))
  const child = parent.subagent('c', 1)
  for (let at = 60; at <= 3600; at += 60) {
    parent.run(at, 'sleep 50', 'timed out')
    child.run(at, `step ${at}`)
  }
  expect(parent.reasonAt(3601)).toBe('working')
  child.at(3602, end())
  expect(parent.reasonAt(3603)).toBe('working')
  for (let at = 3660; at <= 5460; at += 60) parent.run(at, 'sleep 50', 'timed out')
  expect(parent.reasonAt(5461)).toBe('loop')
})

test('one that died with an earlier process does not haunt the resumed session', () => {
  const resumedAt = (seconds) => {
    const [parent, child] = inBackground()
    child.at(5, shell('a', 'make'))
    return parent.at(seconds, prompt, end())
  }
  expect(resumedAt(604).reasonAt(700)).toBe('background')
  expect(resumedAt(605).reasonAt(700)).toBe('handed-back')
  expect(resumedAt(60).reasonAt(70, { ownerSince: ms(50) })).toBe('handed-back')
})

test('a tool of any name that runs one is waited on like any other', () => {
  const parent = session().at(1, tool('x', 'other'), { ...started('c'), callId: 'x' })
  parent.subagent('c', 1).at(2000, say())
  expect(parent.reasonAt(2001)).toBe('tool')
})
