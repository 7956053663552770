/** opencode 1 and Pi tell their MCP server no session, so the caller is the session that has the call open. */

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { save } from '../history/logs.ts'
import { connect, machine } from '../mcp/support.ts'
import { opencodeHome } from '../support/opencode-home.ts'

test('an opencode session is found by its open call or its id, and can search the others', async () => {
  const here = machine()
  const home = await opencodeHome(Date.now, join(here.home, '.local/share/opencode'))
  const [other, caller] = [await home.session({ cwd: here.shop }), await home.session({ cwd: here.shop })]
  await other.prompt('Mend the zebra crossing')
  await (await other.reply()).finish()
  await (await caller.calling('beckon_runtime_health', {})).start()
  const { ask } = await connect(here, { name: 'opencode' })
  expect(await ask('runtime_health')).toMatchObject({ agent: 'opencode', session: caller.id })

  await caller.calling('beckon_search_sessions', { query: 'zebra' })
  caller.ask('beckon_search_sessions', '*')
  expect(JSON.stringify(await ask('search_sessions', { query: 'zebra' }))).toContain(other.id)
  expect(await ask('runtime_health', {}, { 'ai.opencode/sessionID': other.id })).toMatchObject({
    session: other.id,
  })
})

function piSession(here, id, name, args) {
  const timestamp = new Date()
  const content = [{ type: 'toolCall', id: 'c', name, arguments: args }]
  const rows = [
    { type: 'session', version: 3, id, timestamp, cwd: here.shop },
    { type: 'message', timestamp, message: { role: 'user', content: 'Check yourself' } },
    { type: 'message', timestamp, message: { role: 'assistant', stopReason: 'toolUse', content } },
  ]
  const file = join(here.home, `.pi/agent/sessions/--shop--/2026-01-01T00-00-00-000Z_${id}.jsonl`)
  save(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''), Date.now())
}

test.each([
  ['mcp__beckon__runtime_health', {}],
  ['codemode', { code: 'return await tools.mcp__beckon__runtime_health({})' }],
])('a Pi session is found by its open %s call', async (name, args) => {
  const here = machine()
  piSession(here, 'other', 'bash', { command: 'ls' })
  piSession(here, 'caller', name, args)
  expect(await (await connect(here, { name: 'pi' })).ask('runtime_health')).toMatchObject({
    agent: 'pi',
    session: 'caller',
  })
})
