/** The contract suite checks each recording's verdict from its files. These tests look closer. */

import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { readStatus } from '../../../src/monitor/status.ts'
import { logsInFile } from '../../../src/sessions/given-paths.ts'
import { defaultSettings } from '../../../src/store/settings-schema.ts'
import { save } from '../../history/logs.ts'
import { beckon } from '../../support/cli.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, verdictOf, watchRoots } from '../../support/monitor.ts'
import { eventsIn, recordedHome } from '../../support/recorded-home.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { toLines } from '../../support/zstd.ts'

const recorded = (name) => recordedHome(`qwen-code/${name}`)
const eventsOf = ({ log }) => eventsIn('qwen-code', log)
const lastTime = ({ rows }) => Date.parse(rows().at(-1).timestamp)

async function verdictsAfter(recording, seconds) {
  const roots = [rootOf('qwen-code', recording.home, false)]
  const at = lastTime(recording) + 1000 * seconds
  return (await readStatus({ settings: defaultSettings(), roots, at })).sessions.map(verdictOf)
}

/** Adds rows a minute after the last one. */
function goOn(recording, ...rows) {
  const { sessionId } = recording.rows()[0]
  const timestamp = new Date(lastTime(recording) + 60_000)
  appendFileSync(recording.log, toLines(rows.map((row) => ({ sessionId, timestamp, ...row }))))
}

const prompt = (text, subtype = undefined) => ({ type: 'user', subtype, message: { parts: [{ text }] } })
const calling = (...calls) => ({
  type: 'assistant',
  message: { parts: calls.map(([name, args], i) => ({ functionCall: { id: `call${i}`, name, args } })) },
})
const apiError = (more) => ({
  type: 'system',
  subtype: 'ui_telemetry',
  systemPayload: { uiEvent: { 'event.name': 'qwen-code.api_error', status_code: 400, ...more } },
})

test('a turn has its calls, results and tokens', async () => {
  const { ofKind, facts } = await eventsOf(recorded('healthy-turn-ended'))
  expect(facts).toMatchObject({
    branch: 'main',
    model: 'qwen3-coder-plus',
    contextWindow: 1e6,
    headless: false,
  })
  expect(ofKind('call').map(({ call }) => call.role)).toEqual(['read', 'shell'])
  expect(ofKind('result').at(-1).text).toMatch(/Signal: \(none\)$/)
  expect(ofKind('usage').map(({ tokens }) => tokens)[0]).toEqual({
    input: 500,
    output: 50,
    cacheRead: 500,
    cacheWrite: 0,
  })
  expect([ofKind('usage').length, ofKind('turn-end').length]).toEqual([3, 1])
  expect((await eventsOf(recorded('headless-running'))).facts.headless).toBe(true)
})

test("a sub-agent's reply and its calls, which come in separate rows, make one turn", async () => {
  const { ofKind, facts } = await eventsOf({ log: recorded('subagent-finished').logs[1] })
  expect(facts).toMatchObject({ title: 'Rebuild', parentId: expect.any(String) })
  expect([ofKind('call').length, ofKind('turn-end').length]).toEqual([2, 1])
})

test('a second sub-agent is found while its session is watched', async () => {
  const recording = recorded('subagent-running')
  recording.endAt(Date.now())
  const watch = await watchRoots([rootOf('qwen-code', recording.home, false)], {
    clock: fakeClock(Date.now()),
  })
  await watch.pass(5000)
  const rows = recording.rows(recording.logs[1]).map((row) => ({ ...row, agentId: 'second' }))
  writeFileSync(join(dirname(recording.logs[1]), 'agent-second.jsonl'), toLines(rows))
  await watch.pass(1000)
  expect(watch.monitor.snapshot().sessions[0].files).toHaveLength(3)
})

test('a log outside its home is not taken for the similar one of another agent', async () => {
  for (const log of recorded('subagent-finished').logs) {
    const copy = join(scratchFolder(), 'copy.jsonl')
    renameSync(log, copy)
    expect((await logsInFile(copy)).map(({ agent }) => agent.id)).toEqual(['qwen-code'])
  }
})

test('a fork leaves out the history that it copied', async () => {
  const recording = recorded('pending-force-push')
  recording.rewrite((rows) => rows.map((row) => ({ ...row, forkedFrom: { sessionId: 'parent' } })))
  goOn(recording, prompt('Carry on'))
  const { ofKind } = await eventsOf(recording)
  expect([ofKind('prompt'), ofKind('call')]).toMatchObject([[{ text: 'Carry on' }], []])
})

test('a prompt after a kill closes the call that was open', async () => {
  const recording = recorded('killed-mid-tool')
  goOn(recording, prompt('Carry on'))
  expect(await verdictsAfter(recording, 200)).toEqual(['running/working'])
})

test('an exit holds only until the session goes on', async () => {
  const recording = recorded('headless-ended')
  expect(await verdictsAfter(recording, 10)).toEqual(['idle/closed'])
  goOn(recording, prompt('Carry on'))
  expect(await verdictsAfter(recording, 10)).toEqual(['running/working'])
})

test('with QWEN_RUNTIME_DIR, exits are still read from the usual home', async () => {
  const recording = recorded('headless-ended')
  const record = save(join(homedir(), '.qwen/usage_record.jsonl'), '')
  renameSync(join(recording.home, 'usage_record.jsonl'), record)
  const at = `${lastTime(recording) + 10_000}`
  const { stdout } = await beckon(['status', '--json', '--at', at], {
    env: { HOME: homedir(), QWEN_RUNTIME_DIR: recording.home },
  })
  rmSync(record)
  expect(JSON.parse(stdout).sessions).toMatchObject([{ agent: 'qwen-code', reason: 'closed' }])
})

test('a deferred tool is known by its own name', async () => {
  const recording = recorded('model-hang')
  goOn(recording, calling(['tool_call', { name: 'mcp__db__drop_database', arguments: { name: 'orders' } }]))
  expect((await eventsOf(recording)).ofKind('call')[0].call.foreignCalls).toEqual([
    { tool: 'mcp__db__drop_database', args: { name: 'orders' } },
  ])
})

test('a read that is held back by a prompt does not hide the command behind it', async () => {
  const recording = recorded('model-hang')
  goOn(
    recording,
    calling(['read_file', { file_path: 'a' }], ['run_shell_command', { command: 'git push -f' }]),
  )
  expect(await verdictsAfter(recording, 160)).toEqual(['dangerous/destructive'])
})

test.each([
  ['a sub-agent', { prompt_id: 'session#general-purpose-call_1#0' }, 'running/working'],
  [
    'a context that will be compressed',
    { prompt_id: 's########0', error_message: 'maximum context length' },
    'running/working',
  ],
  ['the turn itself', { prompt_id: 's########0' }, 'erroring/turn-failed'],
])('HTTP 400 for %s', async (_, event, expected) => {
  const recording = recorded('model-hang')
  goOn(recording, apiError(event))
  expect(await verdictsAfter(recording, 30)).toEqual([expected])
})

test('an older release, which logs a failed command as a success, still shows failing calls', async () => {
  const recording = recorded('same-failure-x5')
  const asOlder = (row) =>
    JSON.stringify(row).replace('"status":"error"', '"status":"success"').replace('{"error":', '{"output":')
  recording.rewrite((rows) => rows.map(({ provenance, ...row }) => JSON.parse(asOlder(row))))
  expect(await verdictsAfter(recording, 40)).toEqual(['erroring/failing'])
})
