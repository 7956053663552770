import { expect, test } from 'vitest'
import { done, prompt } from '../support/dsh-rows.ts'
import { accessibilityViolations, button, IN_STATE, runningApp, saved, shows } from './popover-support.ts'
import { newUser, startBeckon } from './support/app.ts'
import { output } from './support/processes.ts'
import { eventually } from './support/until.ts'

const press = ({ user }, keys) => output('xdotool', ['key', keys], user.env)

async function pageOpenedBy(beckon, keys) {
  const [page] = await Promise.all([beckon.app.waitForEvent('window'), press(beckon, keys)])
  return page
}

test('the shortcut leads to the most pressing session, then to the next, and round again', async () => {
  const beckon = await runningApp()
  beckon.session('blog', IN_STATE.waiting)
  beckon.session('shop', IN_STATE.dangerous)
  beckon.session('docs', IN_STATE.running)
  beckon.session('api', [prompt(), done()])
  await eventually(async () => expect(await beckon.tray.tooltip()).toMatch(/shop.*\n.*2/))

  // These sessions have no terminal, so each press opens the popover on one.
  const heading = (await pageOpenedBy(beckon, 'ctrl+shift+super+j')).locator('h1')
  await shows(heading, 'shop')
  for (const project of ['blog', 'api', 'shop', 'blog', 'shop']) {
    await press(beckon, 'ctrl+shift+super+j')
    await shows(heading, project)
  }
})

test('keys that another program holds are shown as a clash, and others can be chosen', async () => {
  await startBeckon(newUser({ settings: { shortcut: 'Control+Shift+F9' } }))
  const beckon = await runningApp({ settings: { shortcut: 'Control+Shift+F9' } })
  const page = await beckon.openPopover()
  await button(page, 'Settings').click()
  await page.getByRole('button', { name: /^Shortcut/ }).click()
  await shows(page.getByRole('status'), 'Another program already uses Control+Shift+F9')
  expect(await accessibilityViolations(page)).toEqual([])

  async function save(keys) {
    await page.getByLabel('Keys').fill(keys)
    await page.keyboard.press('Enter')
  }
  await save('Shift+K')
  await shows(page.getByRole('alert'), 'Control')
  await save('ctrl+shift+k')
  await shows(page.getByRole('status'), 'ctrl+shift+k is on')
  expect(saved(beckon.user, 'settings.json').shortcut).toBe('ctrl+shift+k')
  beckon.session('shop', IN_STATE.dangerous)
  await eventually(async () => expect(await beckon.tray.tooltip()).toMatch(/shop/))
  await press(beckon, 'ctrl+shift+k')
  await shows(page.locator('h1'), 'shop')
})
