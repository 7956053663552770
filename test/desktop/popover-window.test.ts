import { expect, test } from 'vitest'
import { closing, IN_STATE, ownServer, runningApp, shows } from './popover-support.ts'
import { until } from './support/until.ts'

async function openFocused(beckon) {
  const page = await beckon.openPopover()
  await until(async () => (await beckon.windows())[0]?.focused)
  return page
}

test('Esc, the dot, a loss of focus and a crash each destroy the window, and the app goes on', async () => {
  const beckon = await runningApp()
  const ways = [
    (page) => page.keyboard.press('Escape'),
    () => beckon.tray.click(),
    () =>
      beckon.app.evaluate(({ webContents }) => webContents.getAllWebContents()[0].forcefullyCrashRenderer()),
    () => beckon.focusElsewhere(),
  ]
  for (const close of ways) {
    const page = await openFocused(beckon)
    await close(page).catch(() => {})
    await until(() => beckon.app.evaluate(({ webContents }) => webContents.getAllWebContents().length === 0))
  }
})

test('the page has no Node, and cannot run injected code, reach a server, navigate or open a window', async () => {
  const { url, requests } = await ownServer()
  const beckon = await runningApp()
  const page = await openFocused(beckon)

  const outcome = await page.evaluate(async (url) => {
    const attempt = (act) =>
      Promise.resolve()
        .then(act)
        .then(
          () => 'allowed',
          () => 'refused',
        )
    return {
      node: [typeof require, typeof process],
      bridge: Object.keys(window.beckon),
      markup: await attempt(() => document.body.insertAdjacentHTML('beforeend', '<b>x</b>')),
      fetch: await attempt(() => fetch(url, { mode: 'no-cors' })),
      ownFile: await attempt(() => fetch('popover.css')),
      image: await attempt(() => Object.assign(new Image(), { src: url }).decode()),
      window: window.open(url),
      notifications: await Notification.requestPermission(),
    }
  }, url)
  expect(outcome).toEqual({
    node: ['undefined', 'undefined'],
    bridge: ['ask', 'onPush'],
    markup: 'refused',
    fetch: 'refused',
    ownFile: 'refused',
    image: 'refused',
    window: null,
    notifications: 'denied',
  })

  const after = await beckon.app.evaluate(async ({ webContents }, url) => {
    const [contents] = webContents.getAllWebContents()
    const navigation = new Promise((resolve) => contents.once('will-frame-navigate', resolve))
    contents.executeJavaScript(`location.href = ${JSON.stringify(url)}`)
    const { sandbox, contextIsolation } = contents.getLastWebPreferences()
    const dictionaries = contents.session.getSpellCheckerLanguages()
    return { stayed: (await navigation).defaultPrevented, sandbox, contextIsolation, dictionaries }
  }, url)
  expect(after).toEqual({ stayed: true, sandbox: true, contextIsolation: true, dictionaries: [] })
  expect(requests).toEqual([])
})

test('the page can have only a session’s own log read', async () => {
  const beckon = await runningApp()
  const logs = ['one', 'two'].map((project) => beckon.session(project, IN_STATE.running))
  const page = await beckon.openPopover()
  await shows(page.locator('main'), 'one', 'two')
  const ask = (...request) => page.evaluate((request) => window.beckon.ask(...request), request)

  const { state } = await ask('start')
  const { key } = state.snapshot.sessions.find(({ id }) => id === logs[0].id)
  const around = ({ file }) => ask('eventsAround', key, { at: 0, file, offset: 0, index: 0 })
  expect(await around(logs[0])).not.toHaveLength(0)
  await expect(around(logs[1])).rejects.toThrow('Not a log of this session')
  await expect(ask('details', 'dsh:nobody')).rejects.toThrow('No such session')
  await closing(page, () => ask('close'))
})
