import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import * as rollout from '../agents/codex/rows.ts'
import { fixture } from '../history/logs.ts'
import { CLI, jsonLines } from '../support/cli.ts'
import { asked, call, decided, prompt, result, turnEnd } from '../support/dsh-rows.ts'
import { chat, connect, machine } from './support.ts'

const UNKNOWN = /cannot tell which session is calling: no log/
const whoCalls = async (server, meta = undefined) => (await server.ask('runtime_health', {}, meta)).session

async function recordedCallers(agent, folder) {
  const here = machine()
  cpSync(fixture(`${agent}/mcp-call`), join(here.home, folder), { recursive: true })
  const calls = jsonLines(readFileSync(fixture(`${agent}/mcp-call/_observed/mcp-calls.jsonl`), 'utf8'))
  const server = await connect(here)
  return Promise.all(calls.map(({ message }) => whoCalls(server, message.params._meta)))
}

test('an unknown caller is refused by every tool, whatever its folder and environment say', async () => {
  const here = machine()
  here.claude('only', chat('Fix the cart'))
  const env = { CLAUDE_CODE_SESSION_ID: 'only', CLAUDE_PROJECT_DIR: here.shop }
  const { refusal } = await connect(here, { env })
  const tools = ['runtime_health', 'list_sessions', 'read_session', 'search_sessions']
  for (const text of await Promise.all(tools.map((tool) => refusal(tool, { id: 'only', query: 'cart' }))))
    expect(text).toMatch(UNKNOWN)
})

describe('Claude Code', () => {
  test('is told by its status file, before and after /clear', async () => {
    const here = machine()
    here.claude('before', chat('One'))
    here.claude('after', chat('Two'))
    here.claudeStatus('before')
    const server = await connect(here, { env: { CLAUDE_CODE_SESSION_ID: 'before' } })
    expect(await whoCalls(server)).toBe('before')
    here.claudeStatus('after')
    expect(await whoCalls(server, { 'claudecode/toolUseId': 'not-logged-yet' })).toBe('after')
    expect(await server.ids('list_sessions')).toEqual(['before'])
  })

  test('is told by the ids of recorded calls, with no status file', async () => {
    expect(await recordedCallers('claude-code', '.claude')).toEqual([
      'c18cc824-599d-42de-af7b-79a99e83c2e8',
      'f71951a0-6340-4554-9d58-0fa513029b2a',
    ])
  })

  test.runIf(process.platform === 'linux')(
    'a status file of an earlier process with that pid is not believed',
    async () => {
      const here = machine()
      here.claude('dead', chat('One'))
      here.claudeStatus('dead', { procStart: '1' })
      expect(await (await connect(here)).refusal('runtime_health')).toMatch(UNKNOWN)
    },
  )

  test.runIf(process.platform === 'linux')(
    'is found above a wrapper, unless the client is another',
    async () => {
      const here = machine()
      here.claude('outer', chat('One'))
      here.claudeStatus('outer')
      const wrapped = { command: 'sh', args: ['-c', '"$@"; exit', 'sh', process.execPath, CLI, 'mcp'] }
      expect(await whoCalls(await connect(here, { ...wrapped, name: 'claude-code' }))).toBe('outer')
      expect(await (await connect(here, wrapped)).refusal('runtime_health')).toMatch(UNKNOWN)
    },
  )

  test("a sub-agent gets its own health and its parent's workspace", async () => {
    const here = machine()
    here.claude('parent', chat('Delegate'))
    here.claude('sibling', chat('Other work'))
    here.claude('parent', (log) => [log.prompt('Audit'), log.run('ls')], {
      path: 'parent/subagents/agent-a1.jsonl',
      isSidechain: true,
      agentId: 'a1',
      cwd: here.folder('worktree'),
    })
    here.claudeStatus('parent')
    const server = await connect(here, { meta: { 'claudecode/toolUseId': 'toolu_1' } })
    expect(await server.ask('runtime_health')).toMatchObject({ session: 'parent', subagent: 'a1', calls: 1 })
    expect(await server.ids('list_sessions')).toEqual(['sibling'])
  })

  describe('a call that is not logged yet, because the model is still replying', () => {
    const working = (log) => [log.prompt('Work')]

    function family(main, subagents) {
      const here = machine()
      here.claude('parent', main)
      for (const [agentId, rows] of Object.entries(subagents)) {
        here.claude('parent', rows, {
          path: `parent/subagents/agent-${agentId}.jsonl`,
          isSidechain: true,
          agentId,
        })
      }
      here.claudeStatus('parent')
      return connect(here, { meta: { 'claudecode/toolUseId': 'toolu_unlogged' } })
    }

    test.each([
      ['the one sub-agent at work', chat('Delegate'), { done: chat('Audit'), busy: working }, 'busy'],
      ['the main agent, once its sub-agents have finished', working, { done: chat('Audit') }, undefined],
    ])('is from %s', async (_who, main, subagents, subagent) => {
      const health = await (await family(main, subagents)).ask('runtime_health')
      expect([health.session, health.subagent, health.caveat]).toEqual(['parent', subagent, undefined])
    })

    test('is not guessed at while several are at work', async () => {
      const health = await (await family(working, { busy: working })).ask('runtime_health')
      expect([health.session, health.subagent]).toEqual(['parent', undefined])
      expect(health.caveat).toContain('main agent')
    })
  })
})

describe('Codex', () => {
  test('is told by a recorded call', async () => {
    expect(await recordedCallers('codex', '.codex')).toEqual(['01a2ca81-c54d-7f00-8cf4-04e5cd6f8c9a'])
  })

  test("a sub-agent of a sub-agent counts as the session's", async () => {
    const here = machine()
    const under = (parent_thread_id) => ({ source: { subagent: { thread_spawn: { parent_thread_id } } } })
    here.codex('top', rollout.ask('Delegate'))
    here.codex('child', rollout.ask('Part'), under('top'))
    here.codex('grandchild', rollout.ask('Detail'), { ...under('child'), cwd: here.folder('elsewhere') })
    here.claude('sibling', chat('Other work'))
    const server = await connect(here, { meta: { threadId: 'grandchild' } })
    expect(await whoCalls(server)).toBe('top')
    expect(await server.ids('list_sessions')).toEqual(['sibling'])
  })

  test.each(['thread', '../thread-a', 'missing'])(
    'the thread id %s gets nobody else’s session',
    async (threadId) => {
      const here = machine()
      here.codex('thread-a', rollout.ask('One'))
      here.dsh('dsh', [prompt(), call('c', 'mcp__beckon__runtime_health', {})])
      expect(await (await connect(here)).refusal('runtime_health', {}, { threadId })).toMatch(UNKNOWN)
    },
  )
})

describe('DSH', () => {
  const AS_DSH = { name: 'dsh-mcp-client' }
  const health = (server = 'beckon') => call('c', `mcp__${server}__runtime_health`, {})

  test('is the session with this call open, under any server name, anew each time', async () => {
    const here = machine()
    const first = here.dsh('first', [prompt(), health()])
    const second = here.dsh('second', [prompt(), call('d', 'mcp__beckon__list_sessions', {})])
    const server = await connect(here, AS_DSH)
    expect(await whoCalls(server)).toBe('first')
    first.write(result('c'))
    second.write(health('my_own-name'))
    expect(await whoCalls(server)).toBe('second')
  })

  test('is not taken for the caller when the client is another program', async () => {
    const here = machine()
    here.dsh('open', [prompt(), health()])
    expect(await (await connect(here, { name: 'other' })).refusal('runtime_health')).toMatch(UNKNOWN)
  })

  test('two sessions are told apart by their arguments, and refused when those are the same', async () => {
    const here = machine()
    const search = (args) => [prompt('Cart and login'), call('c', 'mcp__beckon__search_sessions', args)]
    here.dsh('a', search({ query: 'cart' }))
    here.dsh('b', search({ query: 'login' }))
    const server = await connect(here, AS_DSH)
    expect(await server.ids('search_sessions', { query: 'cart' })).toEqual(['b'])
    here.dsh('c', search({ query: 'cart', limit: 10 }), { cwd: here.folder('other') })
    expect(await server.refusal('search_sessions', { query: 'cart' })).toMatch(/more than one/)
  })

  test('a call that is over, abandoned or not yet approved is nobody’s', async () => {
    const here = machine()
    here.dsh('answered', [prompt(), health(), result('c')])
    here.dsh('aborted', [prompt(), health(), turnEnd({ kind: 'aborted' })])
    here.dsh('killed', [prompt(), health()], { now: () => Date.now() - 3_600_000 })
    const asking = here.dsh('asking', [prompt(), health(), asked('c')])
    const server = await connect(here, AS_DSH)
    expect(await server.refusal('runtime_health')).toMatch(UNKNOWN)
    asking.write(decided('c'))
    expect(await whoCalls(server)).toBe('asking')
  })

  test('sub-agents of one session that call at once share its scope', async () => {
    const here = machine()
    here.dsh('parent', [prompt()])
    here.claude('sibling', chat('Other work'))
    for (const id of ['kid-1', 'kid-2'])
      here.dsh(id, [prompt(), call('c', 'mcp__beckon__list_sessions', {})], {
        origin: 'subagent',
        parentSession: 'parent',
      })
    expect(await (await connect(here, AS_DSH)).ids('list_sessions')).toEqual(['sibling'])
  })
})
