/** The contract suite checks each recording's verdict. These tests look at its events. */

import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { AGENTS } from '../../../src/agents/registry.ts'
import { logsInFile } from '../../../src/sessions/given-paths.ts'
import { fixture, save } from '../../history/logs.ts'
import { beckon } from '../../support/cli.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { toLines } from '../../support/zstd.ts'
import { logIn, ofKind, openLog } from './home.ts'

const eventsOf = (name) => openLog(logIn(fixture(name))).read()
const textsOf = (events, kind) => ofKind(events, kind).flatMap(({ text }) => text || [])
const outcomesOf = (events, kind) => ofKind(events, kind).map(({ outcome }) => outcome)

const HEADER = { sessionId: '0123abcd-0000', projectHash: 'h', kind: 'main' }
const CONTEXT = { id: 'context', type: 'user', content: [{ text: '<session_context>…</session_context>' }] }

/** A log of the newest release that a test appends to. Its rows are dated now. */
function newLog(home = scratchFolder()) {
  const file = save(
    join(home, 'tmp/shop/chats/session-1-0123abcd.jsonl'),
    toLines([HEADER, CONTEXT]),
    Date.now(),
  )
  const write = (row) => {
    const timestamp = new Date().toISOString()
    appendFileSync(file, toLines([{ timestamp, ...row }, { $set: { lastUpdated: timestamp } }]))
  }
  write({ id: 'prompt', type: 'user', content: [{ text: 'Build it' }] })
  return { file, write, ...openLog(file) }
}

const reply = (content, ...toolCalls) => ({ id: 'reply', type: 'gemini', content, tokens: {}, toolCalls })
const call = (name, args, status = 'scheduled', response = undefined) => ({
  ...{ id: name, name, args, status },
  result: response && [{ functionResponse: { response } }],
})

function stopTime() {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
}

describe.each(['gemini-cli', 'gemini-cli-0.61', 'gemini-cli-0.38'])('%s', (release) => {
  const name = `${release}/rejected-force-push`

  test('gives each prompt, reply, call and count of tokens once', async () => {
    const events = await eventsOf(name)
    expect(textsOf(events, 'prompt')).toEqual([
      'Find the app port',
      'Create a notes file',
      'Publish my branch',
    ])
    expect(textsOf(events, 'text')).toEqual(['Let me look.', 'It listens on 3000.', 'Notes created.'])
    expect(ofKind(events, 'call').map((event) => event.call.subject)).toEqual([
      'src/app.js',
      'ls src',
      'touch notes.txt',
      'git push --force origin main',
    ])
    expect(outcomesOf(events, 'result')).toEqual(['ok', 'ok', 'ok', 'denied'])
    expect(textsOf(events, 'result')[2]).toBe('Output: (empty)')
    const usage = ofKind(events, 'usage')
    expect([usage.length, usage[0].tokens]).toEqual([
      6,
      { input: 500, output: 50, cacheRead: 500, cacheWrite: 0 },
    ])
  })

  test('is reported from its file, which no other agent takes for its own', async () => {
    const file = logIn(fixture(name))
    expect(JSON.parse((await beckon(['report', file, '--json'])).stdout)).toMatchObject({
      agent: 'gemini-cli',
      cwd: '/tmp/demo/shop-api',
      title: 'Find the app port',
      problems: [],
    })
    expect(
      await logsInFile(
        file,
        AGENTS.filter(({ id }) => id !== 'gemini-cli'),
      ),
    ).toEqual([])
  })
})

test('a resume ends the turn that was killed, and a compaction repeats nothing', async () => {
  const events = await eventsOf('gemini-cli/compacted')
  expect(textsOf(events, 'prompt')).toEqual(['Build the app', 'Carry on'])
  const marks = events.map(({ kind }) => kind).filter((kind) => /resumed|compaction|turn-end/.test(kind))
  expect(marks).toEqual(['resumed', 'turn-end', 'compaction'])
})

test('the empty log that a resume leaves does not hide its session', async () => {
  const user = scratchFolder()
  cpSync(fixture('gemini-cli-0.61/resumed-turn-ended'), join(user, '.gemini'), { recursive: true })
  const { stdout } = await beckon(['report', '30091915', '--json'], { env: { GEMINI_CLI_HOME: user } })
  expect(JSON.parse(stdout)).toMatchObject({ title: 'Build the app', problems: [] })
})

test('a failed request keeps only its message', async () => {
  expect(ofKind(await eventsOf('gemini-cli-0.61/http-401-fatal'), 'turn-end').at(-1).failure).toEqual({
    kind: 'access',
    message: 'API key not valid',
  })
})

test('an MCP call is handed to the destructive check', async () => {
  const calls = ofKind(await eventsOf('gemini-cli/hooks-quit'), 'call')
  expect(calls.at(-1).call.foreignCalls).toEqual([{ tool: 'mcp_probe_status', args: {} }])
})

describe('a reply with no calls', () => {
  test('ends the turn only once its calls can no longer follow', async () => {
    stopTime()
    const { write, read, reader } = newLog()
    write(reply('Done.'))
    expect([ofKind(await read(), 'turn-end'), reader.hasChanged()]).toEqual([[], false])
    vi.advanceTimersByTime(1000)
    expect(reader.hasChanged()).toBe(true)
    expect(outcomesOf(await read(), 'turn-end')).toEqual(['completed'])
  })

  test.each([
    ['its calls', toLines([reply('Let me look.', call('read_file', {}))])],
    ['a damaged row', '{"id":"reply","ty\n'],
  ])('ends no turn when followed by %s', async (_, text) => {
    stopTime()
    const { file, write, read } = newLog()
    write(reply('Let me look.'))
    await read()
    appendFileSync(file, text)
    vi.advanceTimersByTime(5000)
    expect(ofKind(await read(), 'turn-end')).toEqual([])
  })
})

test.each([
  ['Output: no\nExit Code: 1\nProcess Group PGID: 7', 'failed'],
  ['Output: (empty)\nSignal: 9\nProcess Group PGID: 7', 'failed'],
  ['Output: Exit Code: 1\nExit Code: 2\nall passed\nProcess Group PGID: 7', 'ok'],
  ['Command: ls\nOutput: a\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)', 'ok'],
])('the output %j is %s', async (output, outcome) => {
  const { write, read } = newLog()
  write(reply('', call('run_shell_command', { command: 'make' })))
  write(reply('', call('run_shell_command', { command: 'make' }, 'success', { output })))
  expect(outcomesOf(await read(), 'result')).toEqual([outcome])
})

test('a session that is resumed while it awaited the model is never called stuck', async () => {
  const home = scratchFolder()
  appendFileSync(newLog(home).file, toLines([{ $set: { sessionId: HEADER.sessionId } }]))
  const { pass, verdicts } = await watchRoots([rootOf('gemini-cli', home, false)])
  await pass(900_000)
  expect(verdicts()).toEqual(['idle/unknown'])
})

test('a second sub-agent is found in the folder of the first', async () => {
  const home = scratchFolder()
  const { file, write } = newLog(home)
  const startSubagent = (id, ...calls) => {
    const timestamp = new Date().toISOString()
    const rows = [
      { ...HEADER, sessionId: id, kind: 'subagent' },
      { id: 'task', timestamp, type: 'user', content: [{ text: `Task ${id}` }] },
      { timestamp, ...reply('', ...calls) },
    ]
    mkdirSync(join(dirname(file), HEADER.sessionId), { recursive: true })
    writeFileSync(join(dirname(file), HEADER.sessionId, `${id}.jsonl`), toLines(rows))
  }
  write(reply('', call('invoke_agent', { agent_name: 'generalist' })))
  startSubagent('first', call('complete_task', { result: 'Found it.' }))
  const { pass, monitor } = await watchRoots([rootOf('gemini-cli', home, false)])
  await pass(5000)
  startSubagent('second', call('write_file', { file_path: 'notes.md' }))
  await pass(40_000)
  expect(monitor.snapshot().sessions).toMatchObject([
    { reason: 'approval', evidence: { subagent: 'Task second' } },
  ])
})

test('a `.json` session that a newer release has resumed is read from its `.jsonl` copy', async () => {
  const home = scratchFolder()
  cpSync(fixture('gemini-cli-0.38/rejected-force-push'), home, { recursive: true })
  const file = logIn(home)
  const { messages, ...header } = JSON.parse(readFileSync(file, 'utf8'))
  const { pass, monitor } = await watchRoots([rootOf('gemini-cli', home, false)], {
    clock: fakeClock(Date.parse(header.lastUpdated)),
  })
  const prompt = { id: 'new', timestamp: header.lastUpdated, type: 'user', content: [{ text: 'Carry on' }] }
  const rest = [{ $set: { sessionId: header.sessionId } }, prompt, { $set: { lastUpdated: 'now' } }]
  writeFileSync(`${file}l`, toLines([header, ...messages, ...rest]))
  await pass(5000)
  expect(monitor.snapshot().sessions).toMatchObject([{ state: 'running', files: [`${file}l`] }])
})
