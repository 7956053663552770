import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LastViewed } from '../../../src/main/popover/last-viewed.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('each session’s last look outlives a restart', () => {
  const folder = scratchFolder()
  new LastViewed(folder).looked(new Map(Object.entries({ a: 1, b: 2 })))
  new LastViewed(folder).looked(new Map([['a', 3]]))
  expect(['a', 'b', 'c'].map((key) => new LastViewed(folder).lastLooked(key))).toEqual([3, 2, undefined])
})

test('the oldest looks make room', () => {
  const lastViewed = new LastViewed(scratchFolder())
  lastViewed.looked(new Map(Array.from({ length: 600 }, (_, at) => [`s${at}`, at])))
  expect([lastViewed.lastLooked('s0'), lastViewed.lastLooked('s599')]).toEqual([undefined, 599])
})

test('a damaged file counts as never having looked', () => {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'looked.json'), '{"looks":[["a",')
  expect(new LastViewed(folder).lastLooked('a')).toBeUndefined()
})

test('an alarm is counted once, for its own session', () => {
  const lastViewed = new LastViewed(scratchFolder())
  lastViewed.record({ at: 1, notify: true, session: { key: 'a', reason: 'loop' } })
  lastViewed.record({ at: 2, notify: false, session: { key: 'a', reason: 'silent' } })
  lastViewed.record({ at: 3, notify: true, session: { key: 'b', reason: 'died' } })
  expect(lastViewed.alarmsOf('a')).toMatchObject([{ at: 1, reason: 'loop' }])
})
