import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '../../src/engine/time.ts'
import { alertServiceOn, eventually, machine, running } from '../alerts/support.ts'
import { jsonLines } from '../support/cli.ts'
import { asksToRun, decided, turnFailed } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { scratchFolder } from '../support/scratch.ts'
import { freePort, programPath, startServer } from './servers.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force origin main')
const TOKEN = `tk_${'right'.padEnd(29, '0')}`
const WRONG_TOKEN = `tk_${'wrong'.padEnd(29, '0')}`
/** Of the right form, and of no password: only the token logs in. */
const PASSWORD_HASH = `$2a$10$${'a'.repeat(53)}`

/** A real ntfy server, not yet started, that lets only the holder of TOKEN in. */
async function ntfyServer() {
  const program = programPath('ntfy', 'micromamba create -y -p DIR -c conda-forge ntfy')
  const folder = scratchFolder()
  const port = await freePort()
  const config = join(folder, 'server.yml')
  const options = {
    'listen-http': `127.0.0.1:${port}`,
    'auth-file': join(folder, 'users.db'),
    'auth-default-access': 'deny-all',
    'auth-users': [`me:${PASSWORD_HASH}:admin`],
    'auth-tokens': [`me:${TOKEN}`],
    'visitor-request-limit-burst': 100_000,
  }
  writeFileSync(config, JSON.stringify(options))
  const phone = { server: `http://127.0.0.1:${port}`, topic: 'beckon' }
  const messages = async () => {
    const response = await fetch(`${phone.server}/beckon/json?poll=1`, {
      headers: { authorization: `Bearer ${TOKEN}` },
    })
    return jsonLines(await response.text())
  }
  return { phone, messages, start: () => startServer(program, ['serve', '--config', config], port) }
}

async function userAway(settings, projects, phoneToken = () => TOKEN) {
  const clock = fakeClock()
  const box = machine(settings)
  const logs = projects.map((name, i) => box.session(`s${i}`, { cwd: `/work/${name}`, now: clock.now }))
  const opened = await alertServiceOn(box, { clock, phoneToken })
  await opened.run(SECOND)
  return { logs, ...opened }
}

test('a Chinese project’s alarm arrives once, after 30 s, with no command in it', async () => {
  const ntfy = await ntfyServer()
  await ntfy.start()
  const { logs, run, until, problems } = await userAway({ phone: ntfy.phone, language: 'zh' }, ['商店接口'])
  logs[0].write(FORCE_PUSH)
  await run(29 * SECOND)
  expect(await ntfy.messages()).toEqual([])
  await until(async () => expect(await ntfy.messages()).toHaveLength(1))
  await run(2 * MINUTE)
  const messages = await ntfy.messages()
  expect(messages).toMatchObject([{ title: '商店接口 需要你处理', priority: 5 }])
  expect(JSON.stringify(messages)).not.toMatch(/git|login|Fix/)
  expect(problems()).toEqual([])
})

test('while the server is down that is a problem, and afterwards only what is still true arrives', async () => {
  const ntfy = await ntfyServer()
  const { logs, run, until, problems } = await userAway({ phone: ntfy.phone }, ['answered', 'lasting'])
  logs[0].write(FORCE_PUSH)
  logs[1].write(turnFailed())
  await until(() =>
    expect(problems()).toMatchObject([
      { code: 'phone-failed', detail: expect.stringContaining('ECONNREFUSED') },
    ]),
  )
  logs[0].write(decided('c1'))
  await run(SECOND)
  await ntfy.start()
  await until(() => expect(problems()).toEqual([]))
  await run(2 * MINUTE)
  expect(await ntfy.messages()).toMatchObject([
    { title: 'lasting needs you', message: 'Erroring', priority: 4 },
  ])
})

test('a wrong token is a problem that does not show it, and the right one delivers the alarm', async () => {
  const ntfy = await ntfyServer()
  await ntfy.start()
  let token = WRONG_TOKEN
  const { logs, until, problems } = await userAway({ phone: ntfy.phone }, ['shop'], () => token)
  logs[0].write(FORCE_PUSH)
  await until(() =>
    expect(problems()).toMatchObject([{ code: 'phone-failed', detail: 'HTTP 401 unauthorized' }]),
  )
  expect(JSON.stringify(problems())).not.toContain('tk_')
  token = TOKEN
  await until(() => expect(problems()).toEqual([]))
  expect(await ntfy.messages()).toHaveLength(1)
})

test('a test message arrives, unless the server’s address ends in a topic', async () => {
  const ntfy = await ntfyServer()
  await ntfy.start()
  const { alertService } = await userAway({ phone: ntfy.phone }, [])
  expect(await alertService.testPhone()).toBeUndefined()
  alertService.updateSettings({ phone: { server: `${ntfy.phone.server}/beckon` } })
  expect(await alertService.testPhone()).toMatchObject({ detail: 'HTTP 404 page not found' })
  expect(await ntfy.messages()).toMatchObject([{ title: 'Beckon' }])
})

test('two of beckon watch on a headless machine send one message, with the token from the environment', async () => {
  const ntfy = await ntfyServer()
  await ntfy.start()
  const box = machine({ phone: ntfy.phone })
  const log = box.session('shop')
  const watchers = [1, 2].map(() => running(['watch', '--json'], { ...box.env, BECKON_NTFY_TOKEN: TOKEN }))
  for (const { lines } of watchers) await eventually(() => expect(lines()).toHaveLength(1))
  log.write(FORCE_PUSH)
  await expect.poll(ntfy.messages, { timeout: 90_000, interval: 500 }).toHaveLength(1)
  log.write(decided('c1'))
  for (const { lines } of watchers) await eventually(() => expect(lines()).toHaveLength(3))
  expect(await ntfy.messages()).toMatchObject([{ title: 'shop needs you', message: 'Dangerous' }])
})
