import { join } from 'node:path'
import { expect, test } from 'vitest'
import { POPOVER_WORDS } from '../../src/text/popover.ts'
import { dshLog } from '../support/dsh-log.ts'
import { done, prompt } from '../support/dsh-rows.ts'
import { addWorktree, createRepository } from '../support/git.ts'
import { accessibilityViolations, closing, IN_STATE, rowOf, runningApp, shows } from './popover-support.ts'
import { recordNotifications } from './support/notifications.ts'
import { eventually, until } from './support/until.ts'

const QUESTION = 'One test still fails; shall I regenerate the fixture?'
const MARKUP = '<b>#(id)&amp;'

/** By branch, most pressing first. */
const SESSIONS = {
  'fix-tax': IN_STATE.dangerous,
  reindex: IN_STATE.erroring,
  coupons: [prompt('Add coupons'), done(`Coupons apply. ${QUESTION}`)],
  ...Object.fromEntries(
    ['search', 'docs', 'perf', 'dark-mode', MARKUP].map((name) => [name, IN_STATE.running]),
  ),
}

test.each([
  ['en', '2 need you · 1 done · 5 running'],
  ['zh', '2 个需要你 · 1 个已完成 · 5 个运行中'],
  ['fr', '2 vous attendent · 1 terminée · 5 en cours'],
])(
  'in %s, eight sessions in worktrees of one repository are told apart in 600 px',
  async (language, summary) => {
    const beckon = await runningApp({ settings: { language } })
    const { home, dshHome, env } = beckon.user
    const notifications = await recordNotifications(env)
    const shop = createRepository(join(home, 'shop'))
    for (const [index, [branch, rows]] of Object.entries(SESSIONS).entries()) {
      const cwd = addWorktree(shop, join(home, `tree-${index}`), branch)
      // A turn of a few seconds would end silently if an earlier test has just used the keyboard.
      let startedAgo = branch === 'coupons' ? 120_000 : 0
      const log = dshLog(dshHome, { id: `session-${index}`, cwd, now: () => Date.now() - startedAgo })
      log.write(rows[0])
      startedAgo = 0
      log.write(...rows.slice(1))
    }
    await until(async () => (await notifications()).some(({ body }) => body.startsWith(QUESTION)))
    expect((await notifications()).map(({ title }) => title.split(' ', 3).join(' ')).sort()).toEqual([
      'shop · coupons',
      'shop · fix-tax',
      'shop · reindex',
    ])

    const page = await beckon.openPopover()
    await shows(page.locator('header'), summary)
    const names = await page.locator('.name').allInnerTexts()
    const expected = Object.keys(SESSIONS).map((branch) => `shop · ${branch}`)
    expect([names.slice(0, 3), names.toSorted()]).toEqual([expected.slice(0, 3), expected.toSorted()])
    await shows(page.locator('[data-group=done]'), QUESTION)
    await eventually(async () => {
      const [{ height }] = await beckon.windows()
      expect(height).toBeLessThanOrEqual(600)
      expect(
        await page.locator('main').evaluate((main) => main.scrollHeight - main.clientHeight),
      ).toBeLessThan(2)
    })
    await page.keyboard.press('ArrowDown')
    expect(await accessibilityViolations(page)).toEqual([])
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key)
    await shows(page.locator('.frame'), 'shop · coupons', POPOVER_WORDS[language].session.lastReply)
    expect(await accessibilityViolations(page)).toEqual([])
  },
)

test('results below the fold stay unread until they are scrolled to', async () => {
  const beckon = await runningApp()
  for (let i = 0; i < 20; i++) beckon.session(`project-${i}`, [prompt(), done()])
  await until(async () => (await beckon.tray.tooltip()).includes('19 others'))
  const first = await beckon.openPopover()
  await until(async () => !(await beckon.tray.tooltip()).includes('19 others'))
  const last = await first.locator('.project').last().innerText()
  await closing(first, () => first.keyboard.press('Escape'))
  expect(await beckon.tray.colour()).toBe('blue')

  const page = await beckon.openPopover()
  await rowOf(page, last).getByRole('img', { name: 'Unread' }).waitFor()
  expect(await page.locator('.unread').count()).toBeLessThan(20)
  expect(await page.locator('.session').count()).toBe(20)
  await eventually(async () => {
    await page.keyboard.press('ArrowDown')
    expect(await beckon.tray.colour()).toBe('grey')
  })
})

test('a session that its quota stopped stays in the list after it was seen', async () => {
  const beckon = await runningApp()
  beckon.session('shop', IN_STATE.erroring)
  await until(async () => (await beckon.tray.colour()) === 'amber')
  const first = await beckon.openPopover()
  await until(async () => (await beckon.tray.colour()) === 'grey')
  await closing(first, () => first.keyboard.press('Escape'))
  await shows((await beckon.openPopover()).locator('.frame'), '1 stopped', 'shop', 'quota used up')
})
