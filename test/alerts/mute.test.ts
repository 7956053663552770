import { homedir } from 'node:os'
import { expect, test } from 'vitest'
import { isMuted } from '../../src/alerts/policy/mute.ts'

test.each([
  ['/work/shop', { cwd: '/work/shop' }, true],
  ['/work/shop/', { cwd: '/work/shop/api' }, true],
  ['/work/shop', { cwd: '/work/shop-api' }, false],
  ['shop', { cwd: '/work/shop' }, true],
  ['work', { cwd: '/work/shop' }, false],
  ['C:/work/shop', { cwd: 'C:\\work\\shop' }, true],
  ['c:\\Work', { cwd: 'C:\\work\\shop' }, true],
  ['Shop', { cwd: 'C:\\work\\Shop' }, true],
  ['~/shop', { cwd: `${homedir()}/shop` }, true],
  ['caf\u00e9', { cwd: '/work/cafe\u0301' }, true],
  ['/', { cwd: '/' }, true],
  ['/', { cwd: '/work/shop' }, false],
  ['/work/shop', { cwd: '/work/shop', host: 'box' }, false],
  ['box:/work', { cwd: '/work/shop', host: 'box' }, true],
  ['shop', { cwd: '/work/shop', host: 'box' }, true],
])('%s mutes %j: %s', (entry, project, expected) => {
  expect(isMuted(project, [entry])).toBe(expected)
})
