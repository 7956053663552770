import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { followMuteLinks, isMuted, muteEdit } from '../../src/alerts/policy/mute.ts'
import { loadSettings, settingsFile } from '../../src/store/settings.ts'
import { updateSettings } from '../../src/store/settings-save.ts'
import { scratchFolder } from '../support/scratch.ts'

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
  ['/srv/clients/*', { cwd: '/srv/clients/acme/api' }, true],
  ['/srv/clients/*', { cwd: '/srv/clients' }, false],
  ['/srv/*/api', { cwd: '/srv/clients/acme/api' }, false],
  ['/srv/**/api', { cwd: '/srv/clients/acme/api' }, true],
  ['**/scratch', { cwd: '/work/scratch/one' }, true],
  ['**/scratch', { cwd: '/work/no-scratch' }, false],
  ['tmp-?', { cwd: '/work/tmp-1' }, true],
  ['box:/srv/*', { cwd: '/srv/shop', host: 'box' }, true],
  ['D:\\', { cwd: 'D:\\repos' }, true],
  ['/work/c++ (old)/[a].b', { cwd: '/work/c++ (old)/[a].b' }, true],
  ['/work/a.b', { cwd: '/work/aXb' }, false],
])('%s mutes %j: %s', (entry, project, expected) => {
  expect(isMuted(project, [entry])).toBe(expected)
})

test.each([
  ['link', 'real/shop', true],
  ['link/*', 'real/shop', true],
  ['real', 'link/shop', true],
  ['clients/*', 'real/shop', true],
  ['link', 'clients', false],
])('through links, %s mutes %s: %s', async (entry, cwd, expected) => {
  const top = realpathSync(scratchFolder())
  for (const folder of ['real/shop', 'clients']) mkdirSync(join(top, folder), { recursive: true })
  symlinkSync(join(top, 'real'), join(top, 'link'))
  symlinkSync(join(top, 'real/shop'), join(top, 'clients/shop'))
  symlinkSync(join(top, 'gone'), join(top, 'clients/broken'))
  const [project, entries] = [{ cwd: join(top, cwd) }, [join(top, entry)]]
  await followMuteLinks([project], entries)
  await expect.poll(() => isMuted(project, entries)).toBe(expected)
})

test.each([
  [['/work'], false, ['/work', '!/work/shop']],
  [['shop', '/work/shop/'], false, ['shop', '!/work/shop']],
  [['/work/shop', '/play'], false, ['/play']],
  [['/work', '!/work/shop'], true, ['/work']],
  [['/', '!/work'], true, ['/', '!/work', '/work/shop']],
])('with %j, setting the mute of /work/shop to %s changes no other project', (before, muted, after) => {
  const folder = scratchFolder()
  const shop = { cwd: '/work/shop' }
  writeFileSync(settingsFile(folder), JSON.stringify({ mutedProjects: before }))
  updateSettings(folder, { mutedProjects: muteEdit(shop, muted, before) })
  expect(loadSettings(folder).settings.mutedProjects).toEqual(after)
  expect(isMuted(shop, after)).toBe(muted)
  expect(isMuted({ cwd: '/work/api' }, after)).toBe(isMuted({ cwd: '/work/api' }, before))
})

test('muting a worktree mutes its whole repository', () => {
  const worktree = { cwd: '/trees/fix-tax', repository: '/work/shop' }
  const folder = scratchFolder()
  updateSettings(folder, { mutedProjects: muteEdit(worktree, true, []) })
  expect(loadSettings(folder).settings.mutedProjects).toEqual(['/work/shop'])
  expect(['/work/shop', 'shop', 'blog'].map((entry) => isMuted(worktree, [entry]))).toEqual([
    true,
    true,
    false,
  ])
})
