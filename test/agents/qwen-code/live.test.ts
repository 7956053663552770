/** Recordings beside a real process, with and without the hook. */

import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { beforeEach, describe, expect, test } from 'vitest'
import { hook } from '../../../src/agents/qwen-code/hook.ts'
import { writeHookReport } from '../../../src/store/hook-reports.ts'
import { removePromptReports } from '../../../src/store/open-prompts.ts'
import { beckonPaths } from '../../../src/store/paths.ts'
import { save } from '../../history/logs.ts'
import { connect, machine } from '../../mcp/support.ts'
import { beckon } from '../../support/cli.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { recordedHome } from '../../support/recorded-home.ts'
import { rowsThatNeed } from '../../support/recordings.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startStandIn } from '../../support/stand-in.ts'
import { toLines } from '../../support/zstd.ts'

/** The command that was running when each of these was recorded. */
const RUNNING = {
  'qwen-code/approved-force-push-running': 'git push --force origin main',
  'qwen-code/killed-mid-tool': 'sh build.sh',
}

beforeEach(() => removePromptReports(beckonPaths().data, 'qwen-code'))

/** A recording that has just been written, by a process that its runtime file names. Its exit is held back. */
async function live(name) {
  const { agent, startChild } = await startStandIn('agent.js')
  const recording = recordedHome(name)
  const { home, log, rows } = recording
  const runtimeFile = log.replace(/jsonl$/, 'runtime.json')
  recording.endAt(Date.now())
  // Before a sub-agent's parent last wrote, yet near enough to the start of the process.
  const runtime = {
    pid: agent.pid,
    hostname: hostname(),
    started_at: Date.now() / 1000 - 8,
  }
  writeFileSync(runtimeFile, JSON.stringify(runtime))
  const [usage, { sessionId }] = [join(home, 'usage_record.jsonl'), rows()[0]]
  const exitsInOrder = existsSync(usage)
  rmSync(usage, { force: true })
  if (RUNNING[name]) await startChild([RUNNING[name]])
  const watch = await watchRoots([rootOf('qwen-code', home)], { clock: fakeClock(Date.now()) })
  const session = async (ms = 0) => watch.pass(ms).then(() => watch.monitor.snapshot().sessions[0])
  await expect.poll(async () => (await session()).pid).toBe(agent.pid)
  return {
    ...recording,
    watch,
    session,
    runtimeFile,
    async end() {
      if (exitsInOrder) writeFileSync(usage, toLines([{ sessionId, timestamp: watch.clock.now() }]))
      await agent.kill()
    },
    /** Does what the hook does, on the test's clock. */
    report(payload) {
      const state = hook.read(payload)?.state
      const report = { ...state, since: watch.clock.now(), pid: agent.pid }
      if (state) writeHookReport(beckonPaths().data, 'qwen-code', sessionId, report)
    },
  }
}

// Windows does not show the children of another process.
describe.skipIf(process.platform === 'win32')('beside its process', () => {
  test.for(rowsThatNeed('qwen-code', 'owner'))(
    '$name is $expected',
    async ({ name, copiedAt, at, expected }) => {
      const { watch, end } = await live(name)
      if (/closed|died/.test(expected)) await end()
      // The recordings were copied about 3 s after their last row.
      await watch.pass(3000 + at - copiedAt)
      expect(watch.verdicts()).toEqual([expect.stringMatching(`^${expected}`)])
    },
  )

  test('/clear, which moves the runtime file, closes the session', async () => {
    const { session, runtimeFile } = await live('qwen-code/interrupted-between-calls')
    renameSync(runtimeFile, runtimeFile.replace('.runtime', '0.runtime'))
    expect(await session(2000)).toMatchObject({ reason: 'closed' })
  })

  test('a -p run is found in the process list', async () => {
    const [home, cwd] = [scratchFolder(), scratchFolder()]
    const { agent } = await startStandIn('qwen', { cwd, env: { ...process.env, QWEN_HOME: home } })
    const recording = recordedHome('qwen-code/headless-running', home)
    recording.rewrite((rows) => rows.map((row) => ({ ...row, cwd })))
    recording.endAt(Date.now())
    const watch = await watchRoots([rootOf('qwen-code', home)], { clock: fakeClock(Date.now()) })
    await expect.poll(() => watch.pass().then(() => watch.monitor.snapshot().sessions[0].pid)).toBe(agent.pid)
    await agent.kill()
    await expect.poll(() => watch.pass(1000).then(watch.notified)).toEqual(['erroring/died'])
  })
})

describe('with the hook', () => {
  const IDLE = { hook_event_name: 'Notification', notification_type: 'idle_prompt' }

  test.for(rowsThatNeed('qwen-code', 'hook'))('$name is $expected', async ({ name, expected }) => {
    const { home, rows, report, watch } = await live(name)
    for (const { payload } of rows(join(home, '_observed/hook.jsonl'))) report(payload)
    for (const ms of [0, 60_000]) {
      await watch.pass(ms)
      expect(watch.verdicts()).toEqual([expect.stringMatching(`^${expected}`)])
    }
  })

  test('an MCP call awaits approval for certain, until it starts', async () => {
    const { log, rows, watch, report, session } = await live('qwen-code/model-hang')
    const functionCall = { id: 'c', name: 'tool_call', args: { name: 'mcp__probe__status', arguments: {} } }
    const timestamp = new Date(watch.clock.now())
    appendFileSync(
      log,
      toLines([{ ...rows()[0], type: 'assistant', timestamp, message: { parts: [{ functionCall }] } }]),
    )
    report({ hook_event_name: 'PermissionRequest', tool_name: 'mcp__probe__status', tool_input: {} })
    expect(await session(6000)).toMatchObject({ reason: 'approval', evidence: { basis: 'exact' } })
    report({ hook_event_name: 'PreToolUse' })
    expect(await session()).toMatchObject({ state: 'running' })
  })

  test.each([
    ['interrupted-between-calls', 'interrupted'],
    ['http-500-gave-up', 'turn-failed'],
    ['healthy-turn-ended', 'handed-back'],
  ])('%s ends as %s', async (name, reason) => {
    const { report, session } = await live(`qwen-code/${name}`)
    await session(1000)
    report(IDLE)
    expect(await session(6000)).toMatchObject({ reason })
  })
})

test.skipIf(process.platform === 'win32')(
  'setup adds the server and a silent hook, and removes both',
  async () => {
    const [home, before] = [scratchFolder(), '{\n  "ui": { "hideTips": true }\n}\n']
    const file = save(join(home, 'settings.json'), before)
    const env = { QWEN_HOME: home, QWEN_RUNTIME_DIR: scratchFolder() }
    expect(await beckon(['setup', 'qwen-code', '--yes'], { env })).toMatchObject({ code: 0, stderr: '' })
    const { mcpServers, hooks } = JSON.parse(readFileSync(file, 'utf8'))
    expect(mcpServers.beckon.env).toMatchObject(env)
    const input = JSON.stringify({ session_id: 'one', hook_event_name: 'PreToolUse' })
    const ran = spawnSync('bash', ['-c', hooks.PreToolUse[0].hooks[0].command], { input, encoding: 'utf8' })
    expect(ran).toMatchObject({ status: 0, stdout: '', stderr: '' })
    await beckon(['setup', 'qwen-code', '--remove', '--yes'], { env })
    expect(readFileSync(file, 'utf8')).toBe(before)
  },
)

test('the MCP server finds its caller by the open call, even if that is logged seconds late', async () => {
  const here = machine()
  const { rewrite, endAt, rows } = recordedHome('qwen-code/model-hang', join(here.home, '.qwen'))
  const parts = [{ functionCall: { id: 'c', name: 'mcp__beckon__runtime_health', args: {} } }]
  const { ask } = await connect(here, { name: 'qwen-cli-mcp-client-beckon' })
  const answer = ask('runtime_health')
  // The server is another process, on the real clock.
  await setTimeout(2500)
  rewrite((all) => [...all, { ...all.at(-1), type: 'assistant', message: { parts } }])
  endAt(Date.now())
  expect(await answer).toMatchObject({ agent: 'qwen-code', session: rows()[0].sessionId })
})
