import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { modelServer } from '../sidecar/model-server.ts'
import { CLI } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, prompt, ran } from '../support/dsh-rows.ts'
import { newUser } from './support/app.ts'
import { background, output } from './support/processes.ts'
import { trayOf } from './support/tray.ts'
import { eventually, until } from './support/until.ts'

/** Every way to reach an address or to wait at one, in the app's processes and all that they start. */
const TRACE = ['-f', '--seccomp-bpf', '-qq', '-e', 'trace=connect,bind,sendto,sendmsg,sendmmsg,openat']

/** Runs the whole app under strace while a session works and the popover opens, then quits it. */
async function traceApp(mode, server) {
  await output('strace', ['-V']).catch(() => {
    throw new Error('This test needs strace')
  })
  const user = newUser({ settings: { sidecar: { mode, baseUrl: server.baseUrl, model: 'small' } } })
  const file = join(user.home, 'trace')
  const app = background('strace', [...TRACE, '-o', file, process.execPath, CLI], user.env)
  const trace = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [])
  // strace leaves its program running when it is stopped itself.
  const launcher = Number.parseInt(await until(() => trace()[0]), 10)
  const quit = () => existsSync(`/proc/${launcher}`) && process.kill(launcher)
  onTestFinished(() => void quit())
  await until(() => app.printed.stdout, 120_000)
  const tray = trayOf(app.pid, user.env)

  const log = dshLog(user.dshHome)
  log.write(prompt(), ran('a', 'ls'), ran('b', 'pwd'))
  await eventually(async () => expect(await tray.colour()).toBe('green'))
  await tray.click()
  // The window shows only once its page has run.
  await eventually(() => output('xdotool', ['search', '--onlyvisible', '--name', '^Beckon$'], user.env))
  log.write(ran('c', 'id'), ran('d', 'date'), asksToRun('e', 'git push --force'))
  await eventually(async () => expect(await tray.colour()).toBe('red'))
  if (mode === 'smart') await until(() => server.requests.length > 0)
  quit()
  await app.exited

  const lines = trace()
  expect(lines.filter((line) => line.includes('popover.css'))).not.toEqual([])
  const scripts = new Set(lines.flatMap((line) => /"(\/[^"]*\/dist\/[^"/]*\.js)"/.exec(line)?.[1] ?? []))
  return {
    addresses: lines.filter((line) => /sa_family=AF_INET/.test(line)),
    loadedOpenAi: [...scripts].some((script) => readFileSync(script, 'utf8').includes('OPENAI_BASE_URL')),
  }
}

test('in free mode the whole app opens no network connection, with the popover open', async () => {
  const server = await modelServer()
  expect(await traceApp('free', server)).toEqual({ addresses: [], loadedOpenAi: false })
  expect(server.requests).toEqual([])
})

test('in smart mode the same observer sees the endpoint, and no other address', async () => {
  const server = await modelServer()
  const { addresses, loadedOpenAi } = await traceApp('smart', server)
  const endpoint = `sin_port=htons(${server.port}), sin_addr=inet_addr("127.0.0.1")`
  expect([addresses.length > 0, loadedOpenAi]).toEqual([true, true])
  expect(addresses.filter((line) => !line.includes(endpoint))).toEqual([])
})
