import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, test } from 'vitest'
import { readPendingRequest } from '../../src/store/hook-payloads.ts'
import { result, say, call as toolCall } from '../agents/claude-code/rows.ts'
import { beckon, CLI } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import * as dsh from '../support/dsh-rows.ts'
import { claudeSession, hookIn, silence } from './support.ts'

const QUIET = { stdout: '', stderr: '', code: 0 }
const RECORDED = 'test/fixtures/claude-code/one-hook-pending-slow-stream/hook-events.jsonl'

describe('the pending command', () => {
  const { payload } = JSON.parse(readFileSync(RECORDED, 'utf8'))

  test.each([[[]], [['claude-code']]])('is handed over in silence, with arguments %j', async (args) => {
    const { call, data } = hookIn()
    expect(await call(payload, ...args)).toBe(silence)
    expect(readPendingRequest(data, payload.session_id)).toMatchObject({
      tool: 'Bash',
      input: { command: 'git push --force origin main' },
      cwd: payload.cwd,
    })
  })

  test.each([
    ['its call has ended', 'PostToolUse', payload.tool_input, false],
    ['its call has failed', 'PostToolUseFailure', payload.tool_input, false],
    ['the next prompt', 'UserPromptSubmit', undefined, false],
    ['another call has ended', 'PostToolUse', { command: 'ls' }, true],
  ])('after %s, whether it is still on disk', async (_, hook_event_name, tool_input, isKept) => {
    const { call, data } = hookIn()
    await call(payload)
    await call({ ...payload, hook_event_name, tool_input, tool_name: tool_input && 'Bash' })
    expect(readdirSync(join(data, 'pending'))).toHaveLength(isKept ? 1 : 0)
  })

  test('is not kept when switched off, nor for an agent whose log has it', async () => {
    const [off, codex] = [hookIn({ hooks: { pendingCommand: false } }), hookIn()]
    await Promise.all([off.call(payload), codex.call(payload, 'codex')])
    expect([readdirSync(off.data), readdirSync(codex.data)]).toEqual([['settings.json'], []])
  })
})

test.each([
  ['a log in another agent’s folder', '/home/me/.other/projects/shop/threads/s.jsonl'],
  ['no log', undefined],
])('a payload with %s is taken for no agent’s', async (_, transcript_path) => {
  const { call, data } = hookIn()
  const fields = { session_id: 's', transcript_path, tool_name: 'Bash', tool_input: { command: 'ls' } }
  expect(await call({ hook_event_name: 'PermissionRequest', ...fields })).toBe(silence)
  expect(readdirSync(data)).toEqual([])
})

describe('the turn summary', () => {
  const ON = { hooks: { turnSummary: true } }

  function afterWork(settings, before = '') {
    const session = claudeSession(settings)
    session.logged('npm test', `${before}Exit code 1`, true)
    session.log.write(toolCall(2, 'edit', 'Edit', { file_path: '/srv/shop/a.ts' }), result(2, 'edit', 'done'))
    return { ...session, prompt: () => session.call(session.payload('UserPromptSubmit')) }
  }

  test('is off unless chosen', async () => {
    const { log, prompt } = afterWork()
    log.write(say(3, 'Fixed.'))
    expect(await prompt()).toBe(silence)
  })

  test('comes once the turn is over, and not with a prompt that steers it', async () => {
    const { log, prompt } = afterWork(ON)
    expect(await prompt()).toBe(silence)
    log.write(say(3, 'Fixed.'))
    expect(await prompt()).toBe(
      'Beckon: the last turn completed, with 2 tool calls, 1 failed, 1 file changed.',
    )
  })

  test('says so when it saw only the end of the turn', async () => {
    const { log, prompt } = afterWork(ON, 'x'.repeat(2_000_000))
    log.write(say(3, 'Fixed.'))
    expect(await prompt()).toMatch(/at least 1 tool call,/)
  })

  test('is of the turn before, where the log has opened the next', async () => {
    const { env, call } = hookIn(ON)
    const log = dshLog(env.DSH_HOME)
    const prompt = () =>
      call({ hook_event_name: 'UserPromptSubmit', session_id: log.id, transcript_path: '' })
    log.write(dsh.prompt())
    expect(await prompt()).toBe(silence)
    log.write(dsh.ran('a', 'ls'), dsh.turnFailed(), [['turn/start', {}]])
    expect(await prompt()).toMatch(/last turn failed, with 1 tool call/)
  })
})

describe('a fault is silent', () => {
  const after = (more) => JSON.stringify({ hook_event_name: 'PostToolUse', ...more })

  test.each([
    ['no input', ''],
    ['broken JSON', '{"hook_event_name":'],
    ['JSON that is no object', 'null'],
    ['40 MB', after({ tool_response: 'x'.repeat(40_000_000) })],
    ['a missing log', after({ transcript_path: '/no/such/log.jsonl' })],
    ['a folder for a log', after({ transcript_path: import.meta.dirname })],
    ['a file that is no log', after({ transcript_path: import.meta.filename })],
    ['fields of the wrong type', after({ transcript_path: 1, session_id: [], tool_input: 2 })],
  ])('%s', async (_, input) => {
    expect(await beckon(['hook'], { input })).toEqual(QUIET)
  })

  test('unknown arguments', async () => {
    expect(await beckon(['hook', '--what', 'is', 'this'], { input: after({}) })).toEqual(QUIET)
  })

  test('input that never ends', async () => {
    const child = spawn(process.execPath, [CLI, 'hook'])
    child.stdin.write('{')
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ])
    expect({ stdout, stderr, code }).toEqual(QUIET)
  })

  test('settings that do not parse', async () => {
    const { call, logged, data } = claudeSession()
    writeFileSync(join(data, 'settings.json'), '{"hooks": ')
    expect(await call([1, 2, 3].map(() => logged('ls')).at(-1))).toBe(silence)
  })
})
