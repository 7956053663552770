import { expect, test } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, done, prompt } from '../support/dsh-rows.ts'
import { button, closing, FORCE_PUSH, IN_STATE, rowOf, runningApp, shows } from './popover-support.ts'
import { eventually, until } from './support/until.ts'

test('with no session it says which folders it watches, and then shows the first one live', async () => {
  const beckon = await runningApp({ settings: { sidecar: { asked: true } } })
  const page = await beckon.openPopover()
  await shows(page.locator('main'), 'No sessions yet', '~/.dsh')

  beckon.session('web-app', IN_STATE.running)
  const row = rowOf(page, 'web-app')
  await shows(row, /^web-app\s+Add dark mode\s+Running ·\s+\d+ sec\s+npm run build$/)
  expect((await row.boundingBox()).height).toBeLessThan(60)
  const before = await row.locator('.status').innerText()
  await until(async () => (await row.locator('.status').innerText()) !== before)
  await eventually(async () => expect(await beckon.windows()).toMatchObject([{ width: 360 }]))
  await eventually(async () => expect((await beckon.windows())[0].height).toBeLessThan(130))
})

test('each state has its verdict and why, the most pressing first, and earlier sessions are folded', async () => {
  const beckon = await runningApp()
  const page = await beckon.openPopover()
  for (const [state, rows] of Object.entries(IN_STATE)) beckon.session(state, rows)

  await shows(rowOf(page, 'dangerous'), 'Dangerous', 'awaits your decision', FORCE_PUSH)
  await shows(rowOf(page, 'waiting'), 'Waiting for your approval', 'npm install left-pad')
  await shows(rowOf(page, 'erroring'), 'Erroring', 'quota used up', 'No balance', 'Top up')
  await shows(rowOf(page, 'stuck'), 'Stuck', '5 times with the same result', 'npm test', 'another approach')
  await shows(rowOf(page, 'running'), 'Running')
  const projects = () => page.locator('.project').allInnerTexts()
  await button(page, '1 earlier session').waitFor()
  expect(await projects()).toEqual(['dangerous', 'waiting', 'erroring', 'stuck', 'running'])
  await button(page, '1 earlier session').click()
  await shows(rowOf(page, 'idle'), 'Idle')
})

test('thirty sessions scroll inside the work area, and the footer stays in sight', async () => {
  const beckon = await runningApp()
  for (let i = 0; i < 30; i++) beckon.session(`project-${i}`, IN_STATE.running)
  const page = await beckon.openPopover()
  await eventually(async () => expect(await page.locator('.session').count()).toBe(30))
  await eventually(async () => {
    const [{ y, height, workArea }] = await beckon.windows()
    const content = await page.locator('.content').boundingBox()
    expect(height).toBeGreaterThan(Math.min(content.height, workArea.height - 20))
    expect(y).toBeGreaterThanOrEqual(workArea.y)
    expect(y + height).toBeLessThanOrEqual(workArea.y + workArea.height)
    const footer = await page.locator('footer').boundingBox()
    expect(footer.y + footer.height).toBeCloseTo(height, -1)
  })
})

test('dismissing an alarm calms the dot', async () => {
  const beckon = await runningApp()
  beckon.session('shop-api', IN_STATE.dangerous)
  await until(async () => (await beckon.tray.colour()) === 'red')
  const page = await beckon.openPopover()
  await button(page, 'Dismiss').click()
  await shows(rowOf(page, 'shop-api'), 'Dismissed')
  await until(async () => (await beckon.tray.colour()) === 'grey')
})

test('a hand-back is read once it is on screen, and shrinks to one line at the next opening', async () => {
  const beckon = await runningApp()
  beckon.session('shop-api', [prompt(), done('All 42 tests pass.')])
  await until(async () => (await beckon.tray.colour()) === 'blue')
  const page = await beckon.openPopover()
  await until(async () => (await beckon.tray.colour()) === 'grey')
  beckon.session('web-app', IN_STATE.running)
  await rowOf(page, 'web-app').waitFor()
  await shows(rowOf(page, 'shop-api'), 'Done', 'All 42 tests pass.')

  await closing(page, () => page.keyboard.press('Escape'))
  await shows(rowOf(await beckon.openPopover(), 'shop-api'), /Done · \d+ sec$/)
})

test('a log that cannot be read is named, beside the sessions that go on', async () => {
  const beckon = await runningApp()
  const log = beckon.session('web-app', IN_STATE.running)
  log.append('{"type": oops\n')
  log.write(asksToRun('b', 'ls'))
  const page = await beckon.openPopover()
  await shows(page.locator('main'), 'web-app', 'Damaged parts of a log were skipped', '~/.dsh/sessions')
})

test('markup, escape codes and direction marks show as the text they are', async () => {
  const beckon = await runningApp()
  const command = 'echo "<b>a</b> &amp; \x1b[31m \u202eexe"'
  const shown = 'echo "<b>a</b> &amp; \\x1b[31m \\u202eexe"'
  beckon.session('<i>shop', [prompt('<img src=x> \u202eright'), asksToRun('a', command)])
  const page = await beckon.openPopover()
  await shows(page.locator('main'), '<i>shop', shown)

  await page.locator('.project').click()
  await shows(page.locator('.heading'), '<img src=x> \\u202eright')
  await page.getByRole('button', { name: /Asked for approval/ }).click()
  await shows(page.locator('ol.events'), '<b>a</b> &amp;')
  expect(await page.locator('b, i, img').count()).toBe(0)
  expect(await page.locator('.frame').textContent()).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
})

test('an agent that will go on by itself says when, and so does one that should have', async () => {
  const beckon = await runningApp()
  const page = await beckon.openPopover()
  const reminder = (minutes) => {
    const schedule = { id: 's', scheduledAt: new Date(Date.now() + minutes * 60_000).toISOString() }
    return [
      prompt('Watch the deploy'),
      [['schedule/change', { operation: 'create', schedule }]],
      done('Later.'),
    ]
  }
  beckon.session('asleep', reminder(5))
  const now = () => Date.now() - 25 * 60_000
  dshLog(beckon.user.dshHome, { id: 'session-late', cwd: '/srv/late', now }).write(...reminder(-20))
  await shows(rowOf(page, 'asleep'), 'Running', /Goes on by itself at .*\d\d:\d\d/)
  await shows(rowOf(page, 'late'), 'Stuck', /It was due to go on by itself at .*\d\d:\d\d/)
})
