import { expect, test } from 'vitest'
import { Episodes } from '../../src/engine/notify/episodes.ts'
import { verdict } from '../../src/engine/rules/verdict.ts'

/** Each step is `[second, reason, mark]`. Returns what is shown after each, with `!` for a notification. */
function play(steps, isHistory = () => false) {
  const episodes = new Episodes('dsh:a')
  return steps.map(([second, reason, mark, formerMark, trouble]) => {
    const { notify } = episodes.update(
      { ...verdict(reason, 0, { mark, formerMark }), trouble },
      second * 1000,
      isHistory(second),
    )
    return episodes.verdict.reason + (notify ? '!' : '')
  })
}

test('amber gives way to green after 10 s of unbroken normality', () => {
  const steps = [
    [0, 'loop', 'a'],
    [1, 'working'],
    [10.9, 'tool'],
    [11, 'working'],
  ]
  expect(play(steps)).toEqual(['loop!', 'loop', 'loop', 'working'])
})

test('a relapse starts those 10 s again, and is the same episode', () => {
  const steps = [
    [0, 'failing', 'a'],
    [1, 'working'],
    [9, 'failing', 'b'],
    [10, 'working'],
    [19, 'working'],
    [20, 'working'],
  ]
  expect(play(steps)).toEqual(['failing!', 'failing', 'failing', 'failing', 'failing', 'working'])
})

test.each(['destructive', 'approval', 'closed'])('%s is a fact, and takes effect at once', (reason) => {
  expect(
    play([
      [0, 'silent', 'a'],
      [1, reason, 'b'],
    ])[1],
  ).toMatch(reason)
})

test('another reason in the same state is a new episode only when the turn has ended', () => {
  const steps = [
    [0, 'failing', 'a'],
    [1, 'retrying', 'b'],
    [2, 'turn-failed', 'c'],
    [3, 'working'],
    [4, 'turn-failed', 'd'],
  ]
  expect(play(steps)).toEqual(['failing!', 'retrying', 'turn-failed!', 'turn-failed', 'turn-failed!'])
})

test('an episode that was put aside by an approval does not notify when it is back', () => {
  expect(
    play([
      [0, 'failing', 'a'],
      [1, 'approval', 'b'],
      [2, 'failing', 'a'],
    ]),
  ).toEqual(['failing!', 'approval!', 'failing'])
})

test('a trouble that was there before Beckon watched is told when it comes back, once', () => {
  const steps = ['a', 'b', 'c'].map((mark, second) => [second, 'turn-failed', mark, undefined, 'model@0'])
  expect(play(steps, (second) => second === 0)).toEqual(['turn-failed', 'turn-failed!', 'turn-failed'])
})

test('each approval is an episode, also with no pause between them', () => {
  expect(
    play([
      [0, 'destructive', 'a'],
      [1, 'destructive', 'b'],
    ]),
  ).toEqual(['destructive!', 'destructive!'])
})

test('an approval whose call reaches the disk late is still one, unless that makes it dangerous', () => {
  expect(
    play([
      [0, 'approval', 'at'],
      [1, 'approval', 'call', 'at'],
    ]),
  ).toEqual(['approval!', 'approval'])
  expect(
    play([
      [0, 'approval', 'at'],
      [1, 'destructive', 'call', 'at'],
    ]),
  ).toEqual(['approval!', 'destructive!'])
})

test('nor is it another when its call becomes uncertain again', () => {
  expect(
    play([
      [0, 'approval', 'call', 'at'],
      [1, 'approval', 'at', 'at'],
    ]),
  ).toEqual(['approval!', 'approval'])
})

test('history never notifies, not even when it is judged again', () => {
  const steps = [
    [0, 'handed-back', 'a'],
    [1, 'working'],
    [2, 'handed-back', 'a'],
    [3, 'handed-back', 'b'],
  ]
  expect(play(steps, (second) => second === 0)).toEqual([
    'handed-back',
    'working',
    'handed-back',
    'handed-back!',
  ])
})
