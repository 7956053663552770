import { expect, test } from 'vitest'
import { RecentMap } from '../../src/util/recent-map.ts'

test('a RecentMap is bounded, and keeps the entries that were set last', () => {
  const recent = new RecentMap(8)
  for (let i = 0; i < 1005; i++) recent.set(i, i).set('again', i)
  expect(recent.size).toBeLessThanOrEqual(10)
  expect([0, 998, 'again'].map((key) => recent.get(key))).toEqual([undefined, 998, 1004])
  expect([recent.take(1004), recent.get(1004)]).toEqual([1004, undefined])
})
