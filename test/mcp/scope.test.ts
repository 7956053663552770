import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as rollout from '../agents/codex/rows.ts'
import { done, prompt } from '../support/dsh-rows.ts'
import { chat, connect, connectAsMe, machine } from './support.ts'

async function expectScope(server, ids) {
  expect((await server.ids('list_sessions')).sort()).toEqual(ids)
  expect((await server.ids('search_sessions', { query: 'zebra' })).sort()).toEqual(ids)
  for (const id of ids) expect((await server.ask('read_session', { id })).messages[0].text).toContain('zebra')
}

test("covers every agent's sessions of the workspace, and nothing else", async () => {
  const here = machine()
  here.claude('claude', chat('A zebra'))
  here.codex('codex', rollout.ask('A zebra'))
  here.dsh('dsh', [prompt('A zebra'), done()])
  here.claude('elsewhere', chat('A zebra'), { cwd: here.folder('blog') })
  here.claude('same-prefix', chat('A zebra'), { cwd: here.folder('shop-admin') })
  here.claude('below', chat('A zebra'), { cwd: here.folder('shop/api') })
  here.claude('above', chat('A zebra'), { cwd: here.home })
  here.claude('relative', chat('A zebra'), { cwd: '.' })
  here.dsh('nowhere', [prompt('A zebra')], { cwd: undefined })
  here.codex('my-helper', rollout.ask('A zebra'), { parent_thread_id: 'me' })
  const server = await connectAsMe(here)
  await expectScope(server, ['claude', 'codex', 'dsh'])

  const absent = await server.refusal('read_session', { id: 'no-such-session' })
  const outside = ['elsewhere', 'same-prefix', 'below', 'above', 'relative', 'nowhere', 'me', 'my-helper']
  const paths = ['../any/elsewhere', '../any/claude', join(here.home, '.claude/projects/any/elsewhere.jsonl')]
  for (const id of [...outside, ...paths, 'clau'])
    expect(await server.refusal('read_session', { id })).toBe(absent)
})

test('no argument widens it', async () => {
  const here = machine()
  const cwd = here.folder('blog')
  here.claude('elsewhere', chat('A zebra'), { cwd })
  const { ask } = await connectAsMe(here)
  const nothing = { sessions: [], total: 0 }
  expect(await ask('list_sessions', { query: cwd, cwd, all: true })).toEqual(nothing)
  expect(await ask('search_sessions', { query: 'zebra', cwd, workspace: cwd })).toEqual(nothing)
})

test('goes by real paths, on either side', async () => {
  const here = machine()
  const link = (target, name) => {
    symlinkSync(target, join(here.home, name), 'junction')
    return join(here.home, name)
  }
  here.claude('direct', chat('A zebra'))
  here.claude('linked', chat('A zebra'), { cwd: link(here.shop, '商店') })
  here.claude('slashed', chat('A zebra'), { cwd: `${here.shop}/` })
  here.claude('way-out', chat('A zebra'), { cwd: link(here.folder('blog'), 'shop/blog') })
  await expectScope(await connectAsMe(here, { cwd: link(here.shop, 'current') }), [
    'direct',
    'linked',
    'slashed',
  ])
})

test('follows the caller when one server has several, at the same time too', async () => {
  const here = machine()
  for (const id of ['shop-1', 'shop-2']) here.codex(id, rollout.ask('A zebra'))
  for (const id of ['blog-1', 'blog-2']) here.codex(id, rollout.ask('A zebra'), { cwd: here.folder('blog') })
  const { ids } = await connect(here)
  const found = ['shop-1', 'blog-1', 'shop-2'].map((threadId) =>
    ids('search_sessions', { query: 'zebra' }, { threadId }),
  )
  expect(await Promise.all(found)).toEqual([['shop-2'], ['blog-2'], ['shop-1']])
})

test("loses a log that is replaced by another workspace's", async () => {
  const here = machine()
  here.claude('moved', chat('A zebra'))
  const server = await connectAsMe(here)
  await expectScope(server, ['moved'])
  here.claude('moved', chat('A private zebra'), { cwd: here.folder('blog') })
  await expectScope(server, [])
})

test('a caller without a workspace has its health and no siblings', async () => {
  const here = machine()
  here.dsh('nowhere', [prompt()], { cwd: undefined })
  const server = await connectAsMe(here, { cwd: undefined })
  expect(await server.refusal('list_sessions')).toMatch(/names no workspace/)
  expect(await server.ask('runtime_health')).toMatchObject({ session: 'me' })
})
