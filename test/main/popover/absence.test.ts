import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Absence } from '../../../src/main/popover/absence.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('each session’s last look outlives a restart', () => {
  const folder = scratchFolder()
  new Absence(folder).looked(new Map(Object.entries({ a: 1, b: 2 })))
  new Absence(folder).looked(new Map([['a', 3]]))
  expect(['a', 'b', 'c'].map((key) => new Absence(folder).lastLooked(key))).toEqual([3, 2, undefined])
})

test('the oldest looks make room', () => {
  const absence = new Absence(scratchFolder())
  absence.looked(new Map(Array.from({ length: 600 }, (_, at) => [`s${at}`, at])))
  expect([absence.lastLooked('s0'), absence.lastLooked('s599')]).toEqual([undefined, 599])
})

test('a damaged file counts as never having looked', () => {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'looked.json'), '{"looks":[["a",')
  expect(new Absence(folder).lastLooked('a')).toBeUndefined()
})

test('an alarm is counted once, for its own session', () => {
  const absence = new Absence(scratchFolder())
  absence.record({ at: 1, notify: true, session: { key: 'a', reason: 'loop' } })
  absence.record({ at: 2, notify: false, session: { key: 'a', reason: 'silent' } })
  absence.record({ at: 3, notify: true, session: { key: 'b', reason: 'died' } })
  expect(absence.alarmsOf('a')).toMatchObject([{ at: 1, reason: 'loop' }])
})
