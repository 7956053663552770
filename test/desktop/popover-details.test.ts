import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IDLE_SCRIPT, startChild } from '../os/support.ts'
import { dshLog } from '../support/dsh-log.ts'
import { call, done, prompt, ran, result, times } from '../support/dsh-rows.ts'
import { button, closing, EVENTFUL, IN_STATE, runningApp, shows } from './popover-support.ts'

const section = (page, heading) =>
  page.locator('section').filter({ has: page.getByRole('heading', { name: heading }) })

async function openOnlySession(beckon) {
  const page = await beckon.openPopover()
  await page.locator('.project').click()
  await section(page, 'Report').waitFor()
  return page
}

test('an opened session has its findings, spine and report, each leading to its events', async () => {
  const beckon = await runningApp()
  beckon.session('shop-api', EVENTFUL, 10_000)
  const page = await openOnlySession(beckon)
  await shows(
    section(page, 'Findings'),
    'a destructive command ran',
    'rm -rf build',
    'The same error 3 times',
  )
  await shows(
    section(page, 'Decisions'),
    /Now ship it.*The build is clean.*3 calls.*Approved.*Clean the build/s,
  )
  await shows(section(page, 'Report'), /Turns\s+2/, /Tool calls\s+6/, /Failures\s+3/)

  const focused = (scope) => scope.locator('[aria-current=true]')
  await page.getByRole('button', { name: /Now ship it/ }).click()
  await shows(focused(section(page, 'Decisions')), 'Now ship it')
  await page.getByRole('button', { name: /The same error/ }).click()
  await shows(focused(section(page, 'Findings')), 'Cannot find module left-pad')
  await page.getByRole('slider').click({ position: { x: 2, y: 8 } })
  await shows(page.locator('.band-picker + .events'), 'Clean the build')
})

test('“while you were away” tells only what came after the last prompt or look', async () => {
  const beckon = await runningApp()
  const log = beckon.session('shop-api', EVENTFUL, 10_000)
  const first = await openOnlySession(beckon)
  expect(await section(first, 'While you were away').count()).toBe(0)
  log.write(ran('d', 'rm -rf /srv/data'))
  await shows(section(first, 'While you were away'), '1 point to verify')
  await first.keyboard.press('Escape')
  await first.locator('.summary').waitFor()
  await closing(first, () => first.keyboard.press('Escape'))

  const second = await openOnlySession(beckon)
  expect(await section(second, 'While you were away').count()).toBe(0)
  log.write(result('c'), done('Shipped.'))
  await shows(section(second, 'While you were away'), 'finished 1 turn.')
  expect(await section(second, 'While you were away').innerText()).not.toContain('verify')
})

test('where it cannot go to a session, it says where it is, and offers to resume it only once it has ended', async () => {
  const beckon = await runningApp()
  const script = join(beckon.user.home, 'dsh')
  writeFileSync(script, IDLE_SCRIPT)
  // A process with DSH's command line and home is the owner of the session.
  const agent = await startChild(process.execPath, [script], { env: beckon.user.env })
  dshLog(beckon.user.dshHome, { version: 0, cwd: '/srv/shop api' }).write(...IN_STATE.dangerous)
  const page = await beckon.openPopover()
  await button(page, 'Go to session').click()
  await shows(page.locator('.resume'), 'It is still open', `process ${agent.pid}`)
  expect(await page.locator('main').innerText()).not.toContain('dsh web')

  await agent.kill()
  await shows(page.locator('.resume'), 'It has ended', "cd '/srv/shop api' && dsh web")
  await button(page, 'Copy').click()
  await button(page, 'Copied').waitFor()
  expect(await beckon.clipboard()).toBe("cd '/srv/shop api' && dsh web")
})

test('the page starts with the whole reply as text, and the files changed, by relative paths', async () => {
  const beckon = await runningApp()
  const edits = times(4, (i) => [
    ...call(`w${i}`, 'write', { file_path: `/srv/shop/src/${i}.js` }),
    ...result(`w${i}`),
  ])
  const reply = [
    '## Summary',
    `**Added** the tax in [cart](/srv/shop/cart.js) and \`/srv/shop/tax.js\`. ${'It rounds half up. '.repeat(200)}`,
    '```\n<b>#(id)</b> \x1b[31m\n```',
    'One test still fails; shall I regenerate the fixture?',
  ]
  beckon.session('shop', [prompt('Add the tax\nto the cart'), edits, done(reply.join('\n\n'))], 10_000)
  const page = await openOnlySession(beckon)
  await shows(page.locator('.verdict'), 'Done', reply[3])
  await shows(page.locator('section').first(), /^Last reply/, 'Added the tax in cart and tax.js.', reply[3])
  await shows(page.locator('.reply .code'), '<b>#(id)</b> \\x1b[31m')
  await shows(section(page, 'While you were away'), /^src\/0\.js$/m, /^src\/3\.js$/m)
  expect(await page.locator('main').innerText()).not.toMatch(/\/srv|\*\*|##|`|↵/)
})
