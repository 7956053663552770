import { describe, expect, test } from 'vitest'
import { end, prompt, result, say, session, shell, tool } from './timeline.ts'

const push = { kind: 'continuation' }
const turnStart = { kind: 'turn-start' }
const compacted = { kind: 'compaction', phase: 'end' }

/** Plays one round each 10 s, and returns the session. */
function rounds(count, round) {
  const s = session()
  for (let i = 1; i <= count; i++) s.at(10 * i, ...round(i))
  return s
}

describe('a goal or a Stop hook', () => {
  test.each([
    ['a hook that gets the same reply', () => [say('All done.'), push], 5],
    ['a goal that gets the same reply', () => [say('All done.'), end(), turnStart, push], 6],
    ['a goal that gets no reply', () => [end(), turnStart, push], 6],
    ['two replies in turn', (i) => [say(i % 2 ? 'Done.' : 'Finished.'), push], 6],
    [
      'a goal that gets the same check each turn',
      (i) => [shell(`c${i}`, 'git status'), result(`c${i}`), say(), end(), turnStart, push],
      6,
    ],
  ])('%s is a loop', (_, round, count) => {
    expect(rounds(count - 1, round).reasonAt(99)).toBe('working')
    expect(rounds(count, round).verdictAt(99)).toMatchObject({
      reason: 'loop',
      evidence: { count: 5, restartedBy: 'continuation' },
    })
  })

  test.each([
    ['new replies', (i) => [say(`Step ${i}`), push]],
    ['new results', (i) => [shell(`c${i}`, 'npm test'), result(`c${i}`, `${i} pass`), say(), push]],
    ['a wait in each round', (i) => [shell(`c${i}`, 'sleep 5'), result(`c${i}`), say(), push]],
    ['a prompt in each round', () => [say(), push, prompt]],
    ['one block in each scheduled turn', () => [say(), end(), turnStart, say(), push]],
  ])('with %s is none', (_, round) => {
    expect(rounds(9, round).reasonAt(99)).toBe('working')
  })

  test.each([[say('I see the cause now.')], [shell('a', 'make')]])('the loop ends with %o', (event) => {
    const s = rounds(6, () => [say(), push])
    expect(s.at(70, event).verdictAt(70).state).toBe('running')
  })
})

describe('compactions', () => {
  const reads = (round, names) =>
    names.flatMap((name) => [
      tool(`${round}${name}`, 'read', { args: name }),
      result(`${round}${name}`, name),
    ])
  const files = [...'abcdef']

  test('with the same reads between them, in any order, are a loop after 3 rounds', () => {
    const round = (i) => [say(`Summary ${i}`), ...reads(i, i % 2 ? files : files.toReversed()), compacted]
    expect(rounds(3, round).reasonAt(99)).toBe('working')
    expect(rounds(4, round).verdictAt(99)).toMatchObject({
      reason: 'loop',
      evidence: { count: 3, restartedBy: 'compaction' },
    })
  })

  test('with anything new between them, or nothing at all, are none', () => {
    expect(rounds(9, (i) => [...reads(i, [...files, `new${i}`]), compacted]).reasonAt(99)).toBe('working')
    expect(rounds(9, () => [compacted]).reasonAt(99)).toBe('working')
  })
})
