import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { button, IN_STATE, rowOf, runningApp, saved, shows } from './popover-support.ts'
import { recordNotifications } from './support/notifications.ts'
import { eventually, until } from './support/until.ts'

test('the language changes at once, from the page or from the file', async () => {
  const beckon = await runningApp()
  beckon.session('shop-api', IN_STATE.stuck)
  const page = await beckon.openPopover()
  await button(page, 'Settings').click()
  await page.getByRole('combobox').selectOption('zh')
  await button(page, '返回').click()
  await shows(page.locator('main'), '卡住', '同一调用执行了 5 次', '忽略')
  expect(await page.locator('html').getAttribute('lang')).toBe('zh-CN')
  expect(saved(beckon.user, 'settings.json')).toEqual({ language: 'zh' })

  writeFileSync(join(beckon.user.beckonHome, 'settings.json'), '{"language":"fr"}')
  await shows(page.locator('main'), 'Bloqué', 'A lancé 5 fois le même appel', 'Ignorer')
})

test('unmuting a project in a muted folder changes nothing else in the list', async () => {
  const beckon = await runningApp()
  const file = join(beckon.user.beckonHome, 'settings.json')
  writeFileSync(file, '{ "mutedProjects": ["/srv", /* typo */ 7] }')
  beckon.session('shop-api', IN_STATE.running)
  const page = await beckon.openPopover()
  await rowOf(page, 'shop-api').getByRole('img', { name: 'Muted' }).waitFor()
  await page.locator('.project').click()
  await page.getByRole('switch', { name: /mute/i }).click()
  await eventually(() =>
    expect(readFileSync(file, 'utf8')).toBe('{ "mutedProjects": ["/srv", /* typo */ 7, "!/srv/shop-api"] }'),
  )
})

test('a state is switched off, and a project muted and unmuted', async () => {
  const beckon = await runningApp()
  beckon.session('shop-api', IN_STATE.running)
  const page = await beckon.openPopover()
  await page.locator('.project').click()
  await page.getByRole('switch', { name: 'Mute the whole shop-api project' }).click()
  await button(page, 'Back').click()
  await rowOf(page, 'shop-api').getByRole('img', { name: 'Muted' }).waitFor()

  await button(page, 'Settings').click()
  await page.getByRole('switch', { name: 'Stuck' }).click()
  await page.getByRole('switch', { name: 'Stuck', checked: false }).waitFor()
  expect(saved(beckon.user, 'settings.json')).toEqual({
    mutedProjects: ['/srv/shop-api'],
    notify: { stuck: false },
  })
  await button(page, 'Unmute').click()
  await eventually(() => expect(saved(beckon.user, 'settings.json').mutedProjects).toEqual([]))
})

test('a change that cannot be saved says so, and leaves the file alone', async () => {
  const beckon = await runningApp()
  const file = join(beckon.user.beckonHome, 'settings.json')
  writeFileSync(file, '{"language": ')
  const page = await beckon.openPopover()
  await button(page, 'Settings').click()
  await page.getByRole('switch', { name: 'Stuck' }).click()
  await shows(page.locator('main'), 'That did not work', 'The settings file cannot be read')
  expect(readFileSync(file, 'utf8')).toBe('{"language": ')
})

test('keeping awake is off until it is switched on', async () => {
  const beckon = await runningApp()
  const page = await beckon.openPopover()
  await button(page, 'Settings').click()
  await page.getByRole('switch', { name: 'Keep awake', checked: false }).click()
  await eventually(() => expect(saved(beckon.user, 'settings.json')).toEqual({ keepAwake: true }))
})

test('a snooze shows its end, and can be ended early', async () => {
  const beckon = await runningApp()
  const page = await beckon.openPopover()
  await button(page, 'Snooze').click()
  await button(page, '2 hours').click()
  await page.getByRole('button', { name: /Snoozed until/ }).click()
  expect((saved(beckon.user, 'snooze.json').until - Date.now()) / 3_600_000).toBeCloseTo(2, 1)
  await button(page, 'End snooze').click()
  await button(page, 'Snooze').waitFor()
})

test('the first run explains the dot, and offers a test notification and start at login', async () => {
  const notifications = await recordNotifications(process.env)
  const beckon = await runningApp({ firstRun: true })
  const page = await beckon.app.firstWindow()
  await shows(
    page.locator('body'),
    'awaits approval',
    'without asking raises no alarm',
    '~/.dsh',
    'Run the demo',
  )
  await page.getByRole('switch', { name: 'Start at login' }).click()
  await page.getByRole('switch', { name: 'Start at login', checked: true }).waitFor()
  await until(async () => (await notifications()).length === 1)
  await button(page, 'Test notification').click()
  await until(async () => (await notifications()).length === 2)
  await button(page, 'Done').click()
  await shows(page.locator('main'), 'No sessions yet')
})
