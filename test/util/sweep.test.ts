import { expect, test } from 'vitest'
import { sweepShare } from '../../src/sessions/stores/files/old-logs.ts'
import { Sweep } from '../../src/util/sweep.ts'

function sweepOf(size) {
  const sweep = new Sweep({ turns: 10, most: 100 })
  for (let i = 0; i < size; i++) sweep.members.add(i)
  return sweep
}

test('a round reaches every member, also one that joins on the way', () => {
  const sweep = sweepOf(95)
  const reached = new Set(sweep.nextTurn())
  sweep.members.add('late')
  for (let turn = 1; turn < 10; turn++) for (const member of sweep.nextTurn()) reached.add(member)
  expect(reached).toEqual(sweep.members)
})

test('a turn costs no more with ten times the members', () => {
  expect([sweepOf(1000).nextTurn().length, sweepOf(10_000).nextTurn().length]).toEqual([100, 100])
})

test('roots share one budget', () => {
  expect([sweepShare([]), sweepShare([3000, 3000, 4000]), sweepShare([100_000])]).toEqual([1, 1, 1])
  expect(sweepShare([30_000, 30_000, 40_000])).toBeCloseTo(1 / 3)
})

test('a turn that stands for three takes three times the least, and a small share no less than it', () => {
  const sweep = new Sweep({ turns: 10, least: 20, most: 100 })
  for (let member = 0; member < 100; member++) sweep.members.add(member)
  expect([sweep.nextTurn(3).length, sweep.nextTurn(0.1).length]).toEqual([60, 20])
})
