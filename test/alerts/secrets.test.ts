import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { machine as agentsMachine, connectAsMe } from '../mcp/support.ts'
import { afterFirstRequest } from '../sidecar/support.ts'
import { beckon } from '../support/cli.ts'
import { asked, asksToRun, call, prompt, ran, times } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'
import { alertServiceOn, machine } from './support.ts'

const SECRET = 'Zq7Lm4Xc9Rt2Vb8N'
const COMMAND = `DB_PASSWORD_PROD=${SECRET} dropdb shop`

function expectMasked(output) {
  expect(output).toContain('DB_PASSWORD_PROD=••• dropdb shop')
  expect(output).not.toContain(SECRET)
}

async function phoneServer() {
  const bodies = []
  const server = createServer(async (request, response) => {
    bodies.push(await text(request))
    response.end('{}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { bodies, url: `http://127.0.0.1:${server.address().port}` }
}

test('a secret is gone from the notification, the phone and onAlert', async () => {
  const { bodies, url } = await phoneServer()
  const received = join(scratchFolder(), 'received')
  const program = 'fs.writeFileSync(process.argv[1], fs.readFileSync(0) + JSON.stringify(process.env))'
  const box = machine({
    phone: { server: url, topic: 'mine', details: true },
    onAlert: [process.execPath, '-e', program, received],
  })
  const log = box.session('shop')
  const shown = []
  const { until } = await alertServiceOn(box, {
    notifier: { show: (notice) => shown.push(notice), withdraw: () => {} },
  })
  log.write(asksToRun('c', COMMAND))
  await until(() => {
    for (const output of [JSON.stringify(shown), bodies.join(), readFileSync(received, 'utf8')])
      expectMasked(output)
  })
})

test('a secret is gone from status, also when it is an MCP call’s first argument', async () => {
  const box = machine()
  box.session('shop').write(asksToRun('c', COMMAND))
  box
    .session('blog')
    .write(call('c', 'mcp__db__drop_database', { password: SECRET, name: 'blog' }), asked('c'))
  for (const format of [[], ['--json']]) {
    const { stdout } = await beckon(['status', ...format], { env: box.env })
    expectMasked(stdout)
    expect(stdout).toContain('drop_database blog')
  }
})

test('a secret is gone from what MCP tells of another session', async () => {
  const where = agentsMachine()
  where.dsh('other', [prompt(`Run ${COMMAND}`), ran('c', COMMAND)])
  const { raw } = await connectAsMe(where)
  expectMasked((await raw('read_session', { id: 'other' })).text)
  expectMasked((await raw('search_sessions', { query: 'dropdb' })).text)
})

test('a secret is gone from the sidecar’s request', async () => {
  const { server, log, pass, settle } = await afterFirstRequest()
  await pass(30_000)
  log.write(
    prompt('Tidy up'),
    times(5, (i) => ran(`c${i}`, COMMAND)),
  )
  await settle()
  expectMasked(server.requests[1].text)
})
