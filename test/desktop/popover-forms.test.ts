import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { scratchFolder } from '../support/scratch.ts'
import { button, IN_STATE, ownServer, runningApp, saved, shows } from './popover-support.ts'
import { eventually, until } from './support/until.ts'

const TOKEN = 'tk_planted0token'

async function openForm(beckon, name) {
  const page = await beckon.openPopover()
  await button(page, 'Settings').click()
  await page.getByRole('button', { name }).click()
  return page
}

async function submit(page, fields) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value)
  await page.keyboard.press('Enter')
}

test('an added folder is watched at once, and no longer when removed', async () => {
  const beckon = await runningApp()
  const profile = join(beckon.user.home, '工作')
  mkdirSync(profile)
  dshLog(profile).write(...IN_STATE.dangerous)
  const page = await openForm(beckon, 'Folders')
  await submit(page, { Folder: 'relative' })
  await shows(page.getByRole('alert'), 'full path')
  await page.keyboard.press('Backspace')
  expect(await page.getByLabel('Folder').inputValue()).toBe('relativ')

  await submit(page, { Folder: ' ~/工作 ' })
  await until(async () => (await beckon.tray.colour()) === 'red')
  expect(saved(beckon.user, 'settings.json').roots).toEqual([{ agent: 'dsh', path: '~/工作', local: false }])
  await button(page, 'Remove').click()
  await until(async () => (await beckon.tray.colour()) === 'grey')
})

test('an added machine is followed at once, and an ssh option is refused', async () => {
  const bin = scratchFolder()
  writeFileSync(join(bin, 'ssh'), '#!/bin/sh\necho "No route to host" >&2\nexit 255\n', { mode: 0o755 })
  const beckon = await runningApp({ env: { PATH: bin + delimiter + process.env.PATH } })
  const page = await openForm(beckon, 'Other machines')
  await submit(page, { Host: '-v box' })
  await shows(page.getByRole('alert'), 'no options')
  await submit(page, { Host: 'me@box' })
  await shows(page.locator('.problems'), 'cannot be reached', 'me@box', 'No route to host')
  await button(page, 'Remove').click()
  await eventually(() => expect(saved(beckon.user, 'settings.json').remotes).toEqual([]))
})

test('the phone gets a test with its token, which no file or page shows and no other server gets', async () => {
  const [first, second] = [await ownServer(), await ownServer(403)]
  const beckon = await runningApp()
  const page = await openForm(beckon, 'Phone')
  expect(await page.getByLabel('Topic').inputValue()).toMatch(/^beckon-[\da-f]{32}$/)
  await submit(page, { Server: first.url, Topic: 'no spaces' })
  await shows(page.getByRole('alert'), '1 to 64 letters')
  await submit(page, { Topic: 'beckon', 'Access token': TOKEN })
  await button(page, 'Forget').waitFor()
  await button(page, 'Send a test').click()
  await shows(page.getByRole('status'), 'Sent')
  expect(first.requests).toMatchObject([{ authorization: `Bearer ${TOKEN}` }])

  const { beckonHome } = beckon.user
  const files = readdirSync(beckonHome).map((name) => join(beckonHome, name))
  for (const file of files.filter((path) => statSync(path).isFile())) {
    expect(readFileSync(file, 'latin1')).not.toContain(TOKEN)
  }
  expect(await page.getByLabel('Access token').inputValue()).toBe('')
  expect(JSON.stringify(await page.evaluate(() => window.beckon.ask('start')))).not.toContain(TOKEN)

  await submit(page, { Server: second.url })
  await button(page, 'Forget').waitFor({ state: 'detached' })
  await button(page, 'Send a test').click()
  await shows(page.getByRole('status'), 'did not reach your phone', '403')
  expect(second.requests.map(({ authorization }) => authorization)).toEqual([undefined])

  await button(page, 'Turn off').click()
  await eventually(() => expect(saved(beckon.user, 'settings.json')).toEqual({}))
})

test('a saved token does not follow an edit of the server in the settings file', async () => {
  const [first, second] = [await ownServer(), await ownServer()]
  const beckon = await runningApp()
  const page = await openForm(beckon, 'Phone')
  await submit(page, { Server: first.url, Topic: 'beckon', 'Access token': TOKEN })
  await button(page, 'Forget').waitFor()
  const phone = { server: second.url, topic: 'beckon' }
  writeFileSync(join(beckon.user.beckonHome, 'settings.json'), JSON.stringify({ phone }))
  await eventually(async () => {
    await page.evaluate(() => window.beckon.ask('testPhone'))
    expect(second.requests).not.toEqual([])
  })
  expect(second.requests[0].authorization).toBeUndefined()
})

test('a half-filled form outlasts a visit to another window', async () => {
  const beckon = await runningApp()
  const page = await openForm(beckon, 'Phone')
  await page.getByLabel('Topic').fill('beckon')
  await until(async () => (await beckon.windows())[0].focused)
  await beckon.focusElsewhere()
  await until(async () => !(await beckon.windows())[0].focused)
  expect(await page.getByLabel('Topic').inputValue()).toBe('beckon')
})
