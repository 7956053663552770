import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ANSWER, fails, modelServer, says } from '../sidecar/model-server.ts'
import { ran } from '../support/dsh-rows.ts'
import {
  accessibilityViolations,
  button,
  closing,
  IN_STATE,
  rowOf,
  runningApp,
  saved,
  shows,
} from './popover-support.ts'
import { eventually, until } from './support/until.ts'

const KEY = 'planted-key-0123'
const HEALTHY = [IN_STATE.running[0]]

const settingsOf = ({ user }) => saved(user, 'settings.json').sidecar

let calls = 0
const work = (log, command = `cat ${calls}`) =>
  log.write(ran(`s${++calls}`, command), ran(`s${++calls}`, `ls ${calls}`))

async function openForm(beckon, settings = 'Settings', name = 'Sidecar model') {
  const page = await beckon.openPopover()
  await button(page, settings).click()
  await page.getByRole('button', { name }).click()
  return page
}

test('the offer says what is sent, where and at what cost, and a no is remembered', async () => {
  const beckon = await runningApp()
  beckon.session('shop', HEALTHY)
  const page = await beckon.openPopover()
  await shows(page.locator('.offer'), 'your prompt, recent commands', 'api.deepseek.com', /\$0\.4\d a day/)
  expect(await rowOf(page, 'shop').locator('.now').count()).toBe(0)
  await button(page, 'No thanks').click()
  await eventually(() => expect(settingsOf(beckon)).toEqual({ asked: true }))
  await closing(page, () => page.keyboard.press('Escape'))
  const again = await beckon.openPopover()
  await shows(rowOf(again, 'shop'), 'Running')
  expect(await again.locator('.offer').count()).toBe(0)
})

test('the offer keeps out of the way of an alarm', async () => {
  const beckon = await runningApp()
  beckon.session('shop', IN_STATE.dangerous)
  const page = await beckon.openPopover()
  await shows(rowOf(page, 'shop'), 'Dangerous')
  expect(await page.locator('.offer').count()).toBe(0)
})

test('a yes leads to the form, which turns nothing on without the key that DeepSeek needs', async () => {
  const beckon = await runningApp({ env: { DEEPSEEK_API_KEY: '' } })
  beckon.session('shop', HEALTHY)
  const page = await beckon.openPopover()
  await button(page, 'Set up…').click()
  await button(page, 'Turn on').click()
  await shows(page.getByRole('alert'), 'Paste')
  expect(settingsOf(beckon)).toEqual({ asked: true })
  expect(existsSync(join(beckon.user.beckonHome, 'secrets'))).toBe(false)
})

test('choosing another provider leaves the last one’s address, model and key variable behind', async () => {
  const sidecar = { baseUrl: (await modelServer()).baseUrl, model: 'small', keyVariable: 'MY_KEY' }
  const beckon = await runningApp({ settings: { sidecar } })
  const page = await openForm(beckon)
  await page.getByLabel('Provider').selectOption('ollama')
  await shows(page.locator('.terms'), '127.0.0.1:11434')
  await button(page, 'Turn on').click()
  await eventually(() =>
    expect(settingsOf(beckon)).toEqual({ mode: 'smart', asked: true, provider: 'ollama' }),
  )
  await button(page, 'Turn off').click()
  await shows(page.getByRole('status'), 'Nothing is sent')
})

test('a saved key is used at once, shows nowhere, and does not follow an edit of the address', async () => {
  const [first, second] = [await modelServer(fails(401)), await modelServer()]
  const sidecar = { mode: 'smart', baseUrl: first.baseUrl, model: 'small' }
  const beckon = await runningApp({ settings: { sidecar } })
  const log = beckon.session('shop', HEALTHY)
  const page = await openForm(beckon)
  await shows(page.locator('.problems'), 'The key was refused')

  first.reply = says(ANSWER)
  await page.getByLabel('API key').fill(KEY)
  await page.keyboard.press('Enter')
  await button(page, 'Forget').waitFor()
  work(log)
  await eventually(() => expect(first.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`))
  await shows(page.getByRole('status'), 'Tokens used today: 700')
  const secrets = join(beckon.user.beckonHome, 'secrets')
  expect(readdirSync(secrets).map((name) => statSync(join(secrets, name)).mode & 0o777)).toEqual([0o600])
  const settingsFile = join(beckon.user.beckonHome, 'settings.json')
  expect(readFileSync(settingsFile, 'utf8') + (await page.content())).not.toContain(KEY)
  expect(await page.getByLabel('API key').inputValue()).toBe('')

  writeFileSync(settingsFile, JSON.stringify({ sidecar: { ...sidecar, baseUrl: second.baseUrl } }))
  await shows(page.locator('.terms'), `:${second.port}`)
  work(log)
  await until(() => second.requests.length > 0)
  expect(second.requests[0].headers.authorization).toBeUndefined()
})

/** A session with three notes: a plain one, a doubtful one, then a fork. */
async function withNotes(language) {
  const server = await modelServer()
  const sidecar = { mode: 'smart', baseUrl: server.baseUrl, model: 'small', intervalMs: 0 }
  const beckon = await runningApp({ settings: { language, sidecar } })
  const log = beckon.session('shop', HEALTHY)
  const page = await beckon.openPopover()
  const fork = { chosen: 'CSS variables', alternative: 'a second stylesheet' }
  await shows(page.locator('.now'), ANSWER.now)
  for (const [answer, command] of [
    [{ now: 'Perhaps reading <b>styles</b>\u202e', confidence: 0.2 }, 'npm run lint'],
    [{ now: 'Moving the colours into variables', fork, anchors: ['e1', 'e4'] }, 'npm run build'],
  ]) {
    server.reply = says({ ...ANSWER, ...answer })
    work(log, command)
    await shows(page.locator('.now'), answer.now.slice(0, 20))
  }
  return { beckon, page }
}

test('notes show as the now line and on the spine, lead to their anchors, and are scored', async () => {
  const { beckon, page } = await withNotes('en')
  expect(await beckon.tray.colour()).toBe('green')
  await rowOf(page, 'shop').getByRole('button').first().click()
  await shows(page.locator('.hit-rate'), 'last 2 predictions scored 75%', 'previous call scored 25%')
  await shows(page.locator('.spine [data-doubtful=true]'), '<b>styles</b>\\u202e', 'Low confidence')
  const fork = page.locator('.spine [data-tone=fork]')
  await shows(fork, 'Fork', 'Chose: CSS variables. Not: a second stylesheet')
  await fork.getByRole('button').click()
  await shows(fork.locator('[aria-current=true]'), 'Add dark mode')
  await button(fork, 'Evidence 2').click()
  await shows(fork.locator('[aria-current=true]'), 'npm run build')
})

test.each([
  ['en', 'Settings', 'Sidecar model', 'Add notes'],
  ['zh', '设置', '旁路模型', '记笔记'],
  ['fr', 'Réglages', 'Modèle auxiliaire', 'Ajouter les notes'],
])('in %s, its views have no accessibility violation', async (language, settings, heading, offer) => {
  const { beckon, page } = await withNotes(language)
  const found = []
  const check = async () => found.push(...(await accessibilityViolations(page)))
  await check()
  await rowOf(page, 'shop').getByRole('button').first().click()
  await page.locator('[data-tone=fork] > button').click()
  await page.locator('ol.events').waitFor()
  await check()
  await page.locator('[data-back]').click()
  await button(page, settings).click()
  await page.getByRole('button', { name: heading }).click()
  await check()
  writeFileSync(join(beckon.user.beckonHome, 'settings.json'), JSON.stringify({ language }))
  for (const _ of ['form', 'settings']) await page.locator('[data-back]').click()
  await shows(page.locator('.offer'), offer)
  await check()
  expect(found).toEqual([])
})
