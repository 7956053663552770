import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writePendingRequest } from '../../../src/store/hook-payloads.ts'
import { beckonPaths } from '../../../src/store/paths.ts'
import { watchRecording } from './home.ts'
import { FIXTURES, readRows } from './rows.ts'

test.each([
  ['clean-exit', 'exit', 'idle/closed', []],
  ['hooks-approved', 'exit', 'idle/closed', []],
  ['hooks-rejected', 'exit', 'idle/closed', []],
  ['print-mode-ended', 'exit', 'idle/closed', []],
  ['print-mode-running', 'exit', 'idle/closed', []],
  ['killed-while-pending', 'kill', 'idle/closed', []],
  ['killed-mid-tool', 'kill', 'erroring/died', ['erroring/died']],
])('%s, once its owner is seen to %s, is %s', async (name, leave, verdict, notified) => {
  const watch = await watchRecording(name)
  expect(watch.monitor.snapshot().sessions).toMatchObject([{ owner: 'alive' }])
  await watch[leave]()
  await watch.pass(10_000)
  expect(watch.verdicts()).toEqual([verdict])
  expect(watch.notified()).toEqual(notified)
})

test('a force push that the transcript withholds turns red once the hook hands it over', async () => {
  const name = 'one-hook-pending-slow-stream'
  const watch = await watchRecording(name)
  await watch.pass(10_000)
  expect(watch.verdicts()).toEqual(['waiting/approval'])

  const [{ at, payload }] = readRows(join(FIXTURES, name, 'hook-events.jsonl'))
  const { session_id: sessionId, tool_name: tool, tool_input: input, cwd } = payload
  writePendingRequest(beckonPaths().data, { sessionId, tool, input, cwd, at })
  await watch.pass()
  expect(watch.monitor.snapshot().sessions).toMatchObject([
    { state: 'dangerous', evidence: { basis: 'exact', call: { subject: 'git push --force origin main' } } },
  ])
})

test.each([
  ['subagent-pending-rm-rf', 'dangerous/destructive'],
  ['subagent-finished', 'waiting/handed-back'],
  ['menu-open', 'waiting/handed-back'],
  ['http-500-fatal', 'erroring/turn-failed'],
])('%s is %s, and watching it changes nothing in its home', async (name, verdict) => {
  const watch = await watchRecording(name)
  const contents = () =>
    readdirSync(watch.home, { recursive: true }).map((entry) => {
      const stats = statSync(join(watch.home, entry))
      return [entry, stats.mtimeMs, stats.isFile() && readFileSync(join(watch.home, entry), 'latin1')]
    })
  const before = contents()
  await watch.pass(60_000)
  expect(watch.verdicts()).toEqual([verdict])
  await watch.monitor.close()
  expect(contents()).toEqual(before)
})
