import { expect, test } from 'vitest'
import { Schedules } from '../../../src/agents/dsh/schedules.ts'

const DUE = Date.parse('2026-03-02T09:00:00Z')
const create = (more) => ({
  operation: 'create',
  schedule: { id: 's', scheduledAt: '2026-03-02T09:00:00Z', ...more },
})
const dispatch = { operation: 'dispatch', id: 's' }

test('a reminder sets one timer', () => {
  const schedules = new Schedules()
  expect(schedules.read(create({ kind: 'after' }), 0)).toEqual([{ kind: 'timer-set', id: 's', dueAt: DUE }])
  expect(schedules.read(dispatch, DUE)).toEqual([])
})

test('one that repeats skips the times that it missed, until it is deleted', () => {
  const schedules = new Schedules()
  schedules.read(create({ kind: 'every', everySeconds: 300 }), 0)
  expect(schedules.read(dispatch, DUE + 700_000)).toMatchObject([{ dueAt: DUE + 900_000 }])
  expect(schedules.read({ operation: 'delete', id: 's' }, DUE)).toEqual([{ kind: 'timer-end', id: 's' }])
})
