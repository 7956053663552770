import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readSnooze, snoozeEnd, writeSnooze } from '../../src/store/snooze.ts'
import { scratchFolder } from '../support/scratch.ts'

const local = (time) => new Date(time).getTime()

test.each([
  ['30m', '2026-01-31T15:00', '2026-01-31T15:30'],
  ['2h', '2026-01-31T15:00', '2026-01-31T17:00'],
  ['tomorrow', '2026-01-31T15:00', '2026-02-01T08:00'],
  ['tomorrow', '2026-02-01T01:00', '2026-02-01T08:00'],
  ['tomorrow', '2026-02-01T08:00', '2026-02-02T08:00'],
])('%s from %s ends at %s', (length, now, end) => {
  expect(snoozeEnd(length, local(now))).toBe(local(end))
})

test('a snooze is kept until it is cancelled, and a damaged one is none', () => {
  const folder = scratchFolder()
  writeSnooze(folder, 5000)
  expect(readSnooze(folder)).toBe(5000)
  writeSnooze(folder, undefined)
  expect(readSnooze(folder)).toBeUndefined()
  writeFileSync(join(folder, 'snooze.json'), '{"until":"so')
  expect(readSnooze(folder)).toBeUndefined()
})
