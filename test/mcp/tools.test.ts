import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import * as rollout from '../agents/codex/rows.ts'
import { START, save } from '../history/logs.ts'
import { asksToRun, call, done, failed, prompt, ran, result, times } from '../support/dsh-rows.ts'
import { chat, connect, connectAsMe, machine, SECRET, SECRET_BODY } from './support.ts'

describe('runtime_health', () => {
  test('turns from healthy to critical as a loop grows', async () => {
    const here = machine()
    const asks = (id) => call(id, 'mcp__beckon__runtime_health', {})
    const log = here.dsh('me', [prompt(), ran('a', 'ls'), ran('b', 'pwd'), asks('h1')])
    const { ask } = await connect(here, { name: 'dsh-mcp-client' })
    expect(await ask('runtime_health')).toMatchObject({
      session: 'me',
      agent: 'dsh',
      status: 'healthy',
      calls: 2,
      errors: 0,
      errorRate: 0,
      meanLatencyMs: expect.any(Number),
      mostUsedTool: 'bash',
      loopRisk: 0,
      reasons: [],
      recommendation: expect.stringContaining('Carry on'),
    })

    log.write(
      result('h1'),
      times(8, (i) => failed(`f${i}`, `deploy --token ${SECRET}`, `bad key ${SECRET}`)),
      asks('h2'),
    )
    const health = await ask('runtime_health')
    expect(health).toMatchObject({ status: 'critical', calls: 10, errors: 8 })
    expect(health.loopRisk).toBeGreaterThan(0.9)
    expect(health.reasons.map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(['identical-calls', 'same-error']),
    )
    expect(health.recommendation).not.toContain('Carry on')
    expect(JSON.stringify(health)).not.toContain(SECRET_BODY)
  })
})

test('a session that is erroring is never told to carry on', async () => {
  const here = machine()
  const attempt = (cmd, i) => [
    rollout.call('exec_command', { cmd }, `c${i}`),
    rollout.output(rollout.exited(i + 1, `no ${cmd}`), `c${i}`),
  ]
  here.codex('me', [
    rollout.ask('Build'),
    ['make', 'ls src', 'git pull', 'cargo check', 'id'].flatMap(attempt),
  ])
  const health = await (await connect(here)).ask('runtime_health', {}, { threadId: 'me' })
  expect(health).toMatchObject({ status: 'critical', errors: 5, reasons: [{ rule: 'failing' }] })
  expect(health.recommendation).not.toContain('Carry on')
})

test('asking for health from a script does not end the loop that it asks about', async () => {
  const here = machine()
  const attempt = (i) => [
    rollout.call('exec_command', { cmd: 'make' }, `c${i}`),
    rollout.output(rollout.exited(0), `c${i}`),
  ]
  const asks = [rollout.script('text(await tools.mcp__b__runtime_health({}))'), rollout.output('{}')]
  here.codex('me', [rollout.ask('Build'), times(6, attempt), asks])
  const health = await (await connect(here)).ask('runtime_health', {}, { threadId: 'me' })
  expect(health).toMatchObject({ calls: 6, loopRisk: 0.5, reasons: [{ rule: 'identical-calls' }] })
})

describe('list_sessions', () => {
  test('gives titles, starts and verdicts, newest first', async () => {
    const here = machine()
    here.claude('old', chat('Rename the cart\nand its tests'), { modifiedAt: START })
    here.dsh('asking', [prompt('Clean up'), asksToRun('c', 'git push --force origin main')])
    here.dsh('unused', [])
    const { sessions } = await (await connectAsMe(here)).ask('list_sessions')
    expect(sessions).toMatchObject([
      { id: 'asking', agent: 'dsh', title: 'Clean up', live: true, verdict: 'dangerous' },
      {
        id: 'old',
        title: 'Rename the cart',
        cwd: here.shop,
        start: '2026-03-01T10:00:00.000Z',
        live: false,
        verdict: 'idle',
      },
    ])
  })

  test('filters by id, title or cwd in any case, then limits', async () => {
    const here = machine()
    for (let i = 0; i < 52; i++) here.claude(`task-${i}`, chat('Chores'), { modifiedAt: START + 1000 * i })
    here.codex('named', rollout.ask('Go'))
    save(join(here.home, '.codex/session_index.jsonl'), '{"id":"named","thread_name":"Été (sale)"}\n')
    const { ask, ids } = await connectAsMe(here)
    expect(await ids('list_sessions', { query: 'éTÉ (' })).toEqual(['named'])
    expect(await ids('list_sessions', { query: 'TASK-5', limit: 2 })).toEqual(['task-51', 'task-50'])
    const all = await ask('list_sessions', { query: 'SHOP' })
    expect([all.sessions.length, all.total]).toEqual([50, 53])
  })
})

describe('read_session', () => {
  const said = ({ messages }) => messages.map(({ role, tool, text }) => `${tool ?? role}: ${text}`)

  test('leaves out reasoning and injected context, and tool results unless asked', async () => {
    const here = machine()
    const injected = ['user/message', { content: 'Injected', source: { kind: 'plugin', plugin: 'skills' } }]
    const thought = ['assistant/message', { message: { content: [{ type: 'reasoning', text: 'Hmm' }] } }]
    here.dsh('s', [prompt('List it'), [injected, thought], ran('c', 'ls', 'cart.js'), done('One file.')])
    const { ask } = await connectAsMe(here)
    expect(said(await ask('read_session', { id: 's' }))).toEqual(['user: List it', 'assistant: One file.'])
    const withTools = await ask('read_session', { id: 's', includeToolResults: true, maxMessages: 2 })
    expect(said(withTools)).toEqual(['bash: cart.js', 'assistant: One file.'])
    expect(withTools).toMatchObject({ totalMessages: 3, omittedMessages: 1 })
  })

  test("leaves out the reminders that Claude Code adds to a tool's result", async () => {
    const here = machine()
    here.claude('s', (log) => log.run('ls', 'cart.js\n\n<system-reminder>\nBe careful\n</system-reminder>\n'))
    const { ask } = await connectAsMe(here)
    expect(said(await ask('read_session', { id: 's', includeToolResults: true }))).toEqual(['Bash: cart.js'])
  })

  test('gives the newest 50, past a damaged line', async () => {
    const here = machine()
    const file = here.claude('s', (log) =>
      times(30, (i) => [log.prompt(`Q${i}`), log.reply(`A${i}`), i === 20 ? '{oops\n' : '']),
    )
    appendFileSync(file, '{"type":"user","mess')
    const read = await (await connectAsMe(here)).ask('read_session', { id: 's' })
    expect(read).toMatchObject({ totalMessages: 60, omittedMessages: 10, damaged: true })
    expect([said(read)[0], said(read)[49]]).toEqual(['user: Q5', 'assistant: A29'])
  })

  test.each([8001, 50_001])(
    'cuts a message of %i characters to its ends, between characters',
    async (length) => {
      const here = machine()
      const long = `head.${'🙂'.repeat((length - 9) / 2)}tail`
      here.claude('s', chat('x'.repeat(8000), long))
      const [whole, cut] = (await (await connectAsMe(here)).ask('read_session', { id: 's' })).messages
      expect(whole.text).toHaveLength(8000)
      const [head, mark, tail] = cut.text.split('\n')
      expect(cut.text.length).toBeLessThanOrEqual(8000)
      expect(cut.text.isWellFormed() && long.startsWith(head) && long.endsWith(tail)).toBe(true)
      expect(head.length + cut.omittedCharacters + tail.length).toBe(length)
      expect(mark).toContain(String(cut.omittedCharacters))
    },
  )

  test.each([7000, 5])('keeps a reply of %i-character messages within 60,000', async (length) => {
    const here = machine()
    const count = length > 5 ? 20 : 2000
    here.claude('s', (log) => times(count, (i) => log.prompt(`${i}`.padEnd(length, '.'))))
    const { raw, ask } = await connectAsMe(here)
    const args = { id: 's', maxMessages: 5000 }
    const { text } = await raw('read_session', args)
    expect(text.length).toBeLessThanOrEqual(60_000)
    expect(text.length).toBeGreaterThan(52_000)
    const { messages, omittedMessages } = await ask('read_session', args)
    expect(messages.length + omittedMessages).toBe(count)
    expect(Number.parseInt(messages.at(-1).text, 10)).toBe(count - 1)
  })
})
