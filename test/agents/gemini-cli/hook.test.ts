import { spawnSync } from 'node:child_process'
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { hook } from '../../../src/agents/gemini-cli/hook.ts'
import { hookLine, pathsOfHookLine } from '../../../src/setup/hook-line.ts'
import { writeHookReport } from '../../../src/store/hook-reports.ts'
import { openPromptsFolder, removePromptReports } from '../../../src/store/open-prompts.ts'
import { beckonPaths } from '../../../src/store/paths.ts'
import { fixture, save } from '../../history/logs.ts'
import { connect, machine } from '../../mcp/support.ts'
import { beckon } from '../../support/cli.ts'
import { rowsThatNeed } from '../../support/recordings.ts'
import { toLines } from '../../support/zstd.ts'
import { liveRecording } from './home.ts'

const RM = 'rm -rf build && sh build.sh 15'
const reportsFolder = () => openPromptsFolder(beckonPaths().data, 'gemini-cli')
const asking = (details) => ({
  hook_event_name: 'Notification',
  notification_type: 'ToolPermission',
  details,
})
const askingToRun = (command) => asking({ type: 'exec', command })
const copiedAt = (name) =>
  ['files', 'owner'].flatMap((need) => rowsThatNeed('gemini-cli', need)).find((row) => row.name === name)
    .copiedAt

beforeEach(() => removePromptReports(beckonPaths().data, 'gemini-cli'))

/** A recording beside its process. `report` does what the hook does, on the recording's clock. */
async function hooked(name) {
  const live = await liveRecording(name, copiedAt(name))
  const watch = await live.watch()
  const { sessionId } = JSON.parse(readFileSync(live.log, 'utf8').split('\n')[0])
  const after = async (ms) => {
    await watch.pass(ms)
    return watch.monitor.snapshot().sessions[0]
  }
  function report(payload) {
    const state = { ...hook.read(payload).state, since: watch.clock.now(), pid: live.agent.pid }
    writeHookReport(beckonPaths().data, 'gemini-cli', sessionId, state)
  }
  return { ...live, clock: watch.clock, after, report }
}

describe.skipIf(process.platform === 'win32')('with the hook', () => {
  test.for(rowsThatNeed('gemini-cli', 'hook'))(
    '$name is $expected, by a frozen report',
    async ({ name, at, expected }) => {
      cpSync(fixture('hook-reports'), reportsFolder(), { recursive: true })
      const { verdicts } = await (await liveRecording(name, at)).watch()
      expect(verdicts()).toEqual([expected])
    },
  )

  test.each(['gemini-cli/hooks-pending', 'gemini-cli/subagent-pending-rm-rf'])(
    '%s is red until its command starts',
    async (name) => {
      const { report, after, startChild } = await hooked(name)
      const command = name.includes('subagent') ? RM.replace('15', '20') : RM
      report(askingToRun(command))
      expect(await after(0)).toMatchObject({ state: 'dangerous', evidence: { basis: 'exact' } })
      await startChild([command])
      expect(await after(1000)).toMatchObject({ state: 'running' })
    },
  )

  test('of three calls, the one that is asked about counts', async () => {
    const { report, after } = await hooked('gemini-cli/pending-three-calls')
    report(askingToRun('touch notes.txt'))
    expect(await after(20_000)).toMatchObject({
      state: 'waiting',
      evidence: { call: { subject: 'touch notes.txt' } },
    })
    report(askingToRun('rm -rf build'))
    expect(await after(0)).toMatchObject({ state: 'dangerous' })
  })

  test('an MCP call, whose approval nothing shows, is probably waiting only after a minute', async () => {
    const { report, after, log, clock } = await hooked('gemini-cli/healthy-turn-ended')
    const toolCalls = [{ id: 'c', name: 'mcp_my_probe_status', args: {}, status: 'scheduled' }]
    const timestamp = new Date(clock.now()).toISOString()
    appendFileSync(log, toLines([{ id: 'r', timestamp, type: 'gemini', content: '', toolCalls }]))
    report(asking({ type: 'mcp', serverName: 'my probe', toolName: 'status' }))
    expect(await after(50_000)).toMatchObject({ state: 'running' })
    expect(await after(15_000)).toMatchObject({ reason: 'approval', evidence: { basis: 'inferred' } })
  })

  test('a report is not believed where the start of the command could not be seen', async () => {
    const live = await liveRecording(
      'gemini-cli/hooks-approved-running',
      copiedAt('gemini-cli/hooks-approved-running'),
    )
    cpSync(fixture('hook-reports'), reportsFolder(), { recursive: true })
    await live.startChild(['run', '--env', 'SANDBOX=sandbox-1'], false)
    expect((await live.watch()).verdicts()).toEqual(['running/tool'])
  })

  test('an older release hands back for sure', async () => {
    const { report, after } = await hooked('gemini-cli-0.61/healthy-turn-ended')
    expect(await after(10_000)).toMatchObject({ state: 'running' })
    report({ hook_event_name: 'AfterAgent' })
    expect(await after(0)).toMatchObject({ reason: 'handed-back' })
  })
})

describe.skipIf(process.platform === 'win32')('setup', () => {
  const BEFORE = '{\n  // Mine\n  "general": { "vimMode": true }\n}\n'
  const runHook = (command) =>
    spawnSync('bash', ['-c', command], {
      input: JSON.stringify({ session_id: 'one', ...askingToRun(RM) }),
      encoding: 'utf8',
    })

  test('puts the server and a silent hook into one file, and takes both out again', async () => {
    const file = save(join(homedir(), '.gemini/settings.json'), BEFORE)
    expect(await beckon(['setup', 'gemini-cli', '--yes'])).toMatchObject({ code: 0, stderr: '' })
    const { mcpServers, hooks } = JSON.parse(readFileSync(file, 'utf8').replace('// Mine', ''))
    expect(mcpServers.beckon.args.at(-1)).toBe('mcp')
    expect(hooks.AfterAgent).toEqual(hooks.Notification)
    const [{ command, timeout }] = hooks.Notification[0].hooks
    expect([timeout, runHook(command)]).toMatchObject([5000, { status: 0, stdout: '', stderr: '' }])

    const [name] = readdirSync(reportsFolder())
    const stored = readFileSync(join(reportsFolder(), name), 'utf8')
    expect(JSON.parse(stored)).toMatchObject({ kind: 'asked', pid: process.pid })
    expect(stored).not.toContain('build')

    await beckon(['setup', 'gemini-cli', '--remove', '--yes'])
    expect([readFileSync(file, 'utf8'), existsSync(reportsFolder())]).toEqual([BEFORE, false])
  })

  test.each([
    ['/gone/node', import.meta.filename],
    [process.execPath, "/gone/it's beckon.js"],
  ])('a hook does nothing once %s or %s is gone', (node, script) => {
    const launch = { node, script, env: { BECKON_HOME: '/b' } }
    for (const platform of ['linux', 'win32'])
      expect(pathsOfHookLine(hookLine({ ...launch, platform }, 'gemini-cli', true))).toEqual([node, script])
    const line = hookLine({ ...launch, platform: 'linux' }, 'gemini-cli', true)
    expect(runHook(line)).toMatchObject({ status: 0, stdout: '', stderr: '' })
  })
})

test('the MCP server knows the session that has its call open', async () => {
  const place = machine()
  const timestamp = new Date().toISOString()
  save(join(place.home, '.gemini/tmp/shop/.project_root'), place.shop)
  for (const [sessionId, status] of [
    ['aaaaaaaa-1', 'success'],
    ['bbbbbbbb-2', 'scheduled'],
  ]) {
    const toolCalls = [{ id: 'c', name: 'mcp_beckon_list_sessions', args: {}, status }]
    const rows = [
      { sessionId, projectHash: 'h' },
      { id: 'r', timestamp, type: 'gemini', content: '', tokens: {}, toolCalls },
    ]
    const name = `session-1-${sessionId.slice(0, 8)}.jsonl`
    save(join(place.home, '.gemini/tmp/shop/chats', name), toLines(rows), Date.now())
  }
  const { ask } = await connect(place, { name: 'gemini-cli-mcp-client' })
  const { sessions } = await ask('list_sessions', {})
  expect(sessions.map(({ id }) => id)).toEqual(['aaaaaaaa-1'])
})
