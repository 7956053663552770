import { expect, test } from 'vitest'
import { formatClock, formatCompact, formatCount, formatDuration, plural } from '../../src/text/format.ts'

const spaced = (text) => text.replace(/\s/g, ' ')

test.each([
  [-500, '0 sec', '0秒', '0 s'],
  [59_999, '59 sec', '59秒', '59 s'],
  [14 * 60_000, '14 min', '14分钟', '14 min'],
  [60 * 60_000, '1 hr', '1小时', '1 h'],
  [125 * 60_000, '2 hr 5 min', '2小时5分钟', '2 h 5 min'],
  [47.5 * 3_600_000, '47 hr', '47小时', '47 h'],
  [72 * 3_600_000, '3 days', '3天', '3 j'],
])('a duration of %i ms', (ms, ...expected) => {
  expect(['en', 'zh', 'fr'].map((language) => spaced(formatDuration(ms, language)))).toEqual(expected)
})

test('a clock time has its date only on another day', () => {
  const at = new Date(2026, 2, 4, 0, 31, 9).getTime()
  expect(formatClock(at, 'en', { now: at + 3_600_000 })).toBe('00:31')
  expect(formatClock(at, 'fr', { seconds: true })).toBe('00:31:09')
  expect(formatClock(at, 'en', { now: at + 86_400_000 })).toMatch(/^Mar 4.* 00:31$/)
})

test('counts follow the language', () => {
  expect(formatCount(12_345, 'en')).toBe('12,345')
  expect(spaced(formatCount(12_345, 'fr'))).toBe('12 345')
  expect(formatCompact(1_234_567, 'zh')).toBe('123.5万')
  expect(plural(0, 'en', 'file', 'files')).toBe('0 files')
  expect(plural(0, 'fr', 'fichier', 'fichiers')).toBe('0 fichier')
})
