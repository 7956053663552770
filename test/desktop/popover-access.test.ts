import { expect, test } from 'vitest'
import { POPOVER_WORDS } from '../../src/text/popover.ts'
import {
  accessibilityViolations,
  button,
  closing,
  EVENTFUL,
  hiddenApproval,
  IN_STATE,
  rowOf,
  runningApp,
  shows,
} from './popover-support.ts'

/** Anything that sticks out sideways, such as a translation too long for its button. */
const overflowing = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('button, p, h1, h2, time, dd')]
      .filter((element) => {
        const spills =
          getComputedStyle(element).overflowX === 'visible' && element.scrollWidth > element.clientWidth + 1
        return spills || element.getBoundingClientRect().right > window.innerWidth
      })
      .map((element) => element.textContent),
  )

test.each(['en', 'zh', 'fr'])(
  'in %s every view fits, and has no axe violation in light or dark',
  async (language) => {
    const words = POPOVER_WORDS[language]
    const beckon = await runningApp({ firstRun: true, settings: { language, mutedProjects: ['running'] } })
    const page = await beckon.app.firstWindow()
    async function check(ready) {
      await ready.waitFor()
      expect([...(await accessibilityViolations(page)), ...(await overflowing(page))]).toEqual([])
    }
    await check(button(page, words.welcome.done))
    await button(page, words.welcome.done).click()
    await check(page.getByText(words.empty.noSessions))

    for (const [state, rows] of Object.entries(IN_STATE)) beckon.session(state, rows)
    beckon.session('shop-api', EVENTFUL).append('not JSON\n')
    hiddenApproval(beckon.user)
    await button(page, words.earlier(1)).click()
    await button(page, words.snooze.label).click()
    await page.locator('.problems').waitFor()
    await page.locator('.hook-offer summary').click()
    await check(button(page, words.hookOffer.add))

    await rowOf(page, 'shop-api').locator('.project').click()
    await page.locator('.findings .entry').first().click()
    await check(page.locator('ol.events'))

    await button(page, words.back).click()
    await button(page, words.settings.heading).click()
    await check(button(page, words.settings.unmute))

    for (const { heading } of [words.roots, words.remotes, words.phone]) {
      await page.getByRole('button', { name: heading }).click()
      // The phone's form comes filled in, and saving it would point this app at a public server.
      await page.getByRole('textbox').first().fill('')
      await page.locator('[type=submit]').click()
      await check(page.getByRole('alert'))
      await button(page, words.back).click()
    }
  },
)

test('it can be used by keyboard alone', async () => {
  const beckon = await runningApp()
  beckon.session('alarm', IN_STATE.dangerous)
  beckon.session('shop-api', EVENTFUL, 10_000)
  const page = await beckon.openPopover()
  await shows(page.locator('main'), 'Dangerous', 'shop-api')
  const focused = page.locator(':focus')
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key)
  }

  await press('ArrowDown', 'ArrowDown')
  await shows(focused, 'shop-api')
  await press('ArrowRight')
  await page.locator('.spine').waitFor()
  await press('Tab', 'Tab', 'Home')
  expect(await focused.getAttribute('aria-valuenow')).toBe('0')
  await shows(page.locator('.band-picker + .events'), 'Clean the build')
  await press('Tab', 'Enter')
  await page.locator('.spine ol.events').waitFor()

  await press('Escape')
  await shows(focused, 'shop-api')
  await press('Shift+Tab')
  await shows(focused, 'Dismiss')
  await press('Space')
  await shows(focused, 'alarm', 'Dismissed')
  await press('Enter')
  await page.locator('.resume').waitFor()
  await press('ArrowLeft')
  await shows(focused, 'alarm')
  await closing(page, () => press('Escape'))
})
