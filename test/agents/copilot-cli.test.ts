/** The contract suite checks each recording's verdict from its files. These tests look closer. */

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readStatus } from '../../src/monitor/status.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { connect, machine } from '../mcp/support.ts'
import { startIdleChild } from '../os/support.ts'
import { beckon, CLI } from '../support/cli.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, verdictOf, watchRoots } from '../support/monitor.ts'
import { eventsIn, recordedHome } from '../support/recorded-home.ts'
import { scratchFolder } from '../support/scratch.ts'

const recorded = (name, home) => recordedHome(`copilot-cli/${name}`, home)
const eventsOf = ({ log }) => eventsIn('copilot-cli', log)

async function statusAfter({ home, rows }, seconds) {
  const at = Date.parse(rows().at(-1).timestamp) + 1000 * seconds
  return readStatus({ settings: defaultSettings(), roots: [rootOf('copilot-cli', home, false)], at })
}

const withCall = (call) => (rows) =>
  rows.map((row) => (row.type === 'tool.execution_start' ? { ...row, data: { ...row.data, ...call } } : row))

/** A recording as release 1.0.40 would have written it. */
const asOlderRelease = (rows) =>
  rows
    .filter(({ type }) => !/^permission\.|usage_record/.test(type))
    .map(({ data: { shellExecution, ...data }, ...row }) => ({
      ...row,
      data: { ...data, copilotVersion: '1.0.40', outputTokens: 7 },
    }))

test('a turn spans its model requests, with their calls and tokens', async () => {
  const { ofKind, facts } = await eventsOf(recorded('healthy-turn-ended'))
  expect(facts).toMatchObject({
    title: 'Find the app port',
    branch: 'main',
    contextWindow: 64000,
    headless: false,
  })
  expect(ofKind('call').map(({ call }) => call.role)).toEqual(['read', 'shell'])
  expect(ofKind('result').at(-1)).toMatchObject({ outcome: 'ok', text: 'app.js' })
  expect(ofKind('usage')[0].tokens).toEqual({ input: 500, output: 50, cacheRead: 500, cacheWrite: 0 })
  expect([ofKind('request').length, ofKind('turn-end').length]).toEqual([3, 1])
})

test('a command that outlasts its call goes on as a job', async () => {
  const { ofKind } = await eventsOf(recorded('long-command-polled'))
  expect(ofKind('result').map(({ outcome }) => outcome)).toEqual(['denied', 'ok'])
  expect(ofKind('job-start')).toMatchObject([{ id: '1', label: 'sh build.sh' }])
})

test("a sub-agent's rows are its own, and its approval names it", async () => {
  const { ofKind } = await eventsOf(recorded('subagent-finished'))
  expect(ofKind('prompt').map(({ subagentId }) => Boolean(subagentId))).toEqual([false, true])
  const { sessions } = await statusAfter(recorded('subagent-pending-rm-rf'), 1)
  expect(sessions).toMatchObject([{ state: 'dangerous', evidence: { subagent: 'Rebuild' } }])
})

test("an MCP call is checked under its own name, whatever its server's", async () => {
  const home = recorded('hooks-pending')
  const mcp = { mcpServerName: 'list-db', mcpToolName: 'drop_database', toolName: 'list-db-drop_database' }
  home.rewrite(withCall({ ...mcp, arguments: { name: 'orders' } }))
  expect((await statusAfter(home, 1)).sessions.map(verdictOf)).toEqual(['dangerous/destructive'])
})

test('a fork leaves out the history that it copied', async () => {
  const { logs } = recorded('forked-turn-ended')
  const sessions = await Promise.all(logs.map((log) => eventsOf({ log })))
  const fork = sessions.find(({ facts }) => facts.title.endsWith('(fork)'))
  expect(fork.ofKind('prompt')).toMatchObject([{ text: 'Carry on' }])
})

test('autopilot goes on without a prompt, and hands back with its summary', async () => {
  const home = recorded('autopilot-done')
  const { ofKind } = await eventsOf(home)
  expect([ofKind('prompt').length, ofKind('continuation').length]).toEqual([1, 1])
  expect((await statusAfter(home, 10)).sessions).toMatchObject([{ evidence: { reply: 'All done here.' } }])
})

test('a run that is in no terminal is headless', async () => {
  const home = recorded('headless-running')
  expect((await eventsOf(home)).facts.headless).toBeUndefined()
  writeFileSync(join(home.home, 'open-sessions-state.json'), '{}')
  expect((await eventsOf(home)).facts.headless).toBe(true)
})

test('a later format is named, not guessed at', async () => {
  const home = recorded('pending-force-push')
  home.rewrite(([header, ...rest]) => [{ ...header, data: { ...header.data, version: 2 } }, ...rest])
  expect(await statusAfter(home, 1)).toMatchObject({ sessions: [], problems: [{ code: 'unknown-format' }] })
})

describe('an older release', () => {
  test('has its exit codes and tokens read from other places', async () => {
    const home = recorded('same-failure-x5')
    home.rewrite(asOlderRelease)
    const { ofKind } = await eventsOf(home)
    expect(ofKind('result').map(({ outcome }) => outcome)).toEqual(Array(5).fill('failed'))
    expect(ofKind('usage').map(({ tokens }) => tokens.output)).toEqual(Array(5).fill(7))
  })

  test('has an approval inferred once the call should have returned', async () => {
    const home = recorded('pending-force-push')
    home.rewrite(asOlderRelease)
    expect((await statusAfter(home, 50)).sessions).toMatchObject([{ state: 'running' }])
    expect((await statusAfter(home, 70)).sessions).toMatchObject([
      { state: 'dangerous', evidence: { basis: 'inferred' } },
    ])
  })
})

describe('the lock file', () => {
  async function lockedByRealProcess() {
    const { home, log, endAt } = recorded('killed-mid-tool')
    const agent = await startIdleChild()
    const lock = join(dirname(log), `inuse.${agent.pid}.lock`)
    rmSync(
      join(
        dirname(log),
        readdirSync(dirname(log)).find((name) => name.endsWith('.lock')),
      ),
    )
    writeFileSync(lock, `${agent.pid}\n`)
    endAt(Date.now())
    const watch = await watchRoots([rootOf('copilot-cli', home)], { clock: fakeClock(Date.now()) })
    await expect.poll(() => watch.pass().then(() => watch.monitor.snapshot().sessions[0].pid)).toBe(agent.pid)
    return { agent, lock, watch }
  }

  test('shows a kill in the middle of a command', async () => {
    const { agent, watch } = await lockedByRealProcess()
    await agent.kill()
    await watch.pass(2000)
    expect(watch.notified()).toEqual(['erroring/died'])
  })

  test('is removed by a process that leaves the session on purpose', async () => {
    const { lock, watch } = await lockedByRealProcess()
    rmSync(lock)
    await watch.pass(2000)
    expect([watch.verdicts(), watch.notified()]).toEqual([['idle/closed'], []])
  })
})

test('setup registers the server, keeps a tool list that the user has narrowed, and removes it', async () => {
  const home = join(scratchFolder(), 'copilot')
  mkdirSync(home)
  const file = join(home, 'mcp-config.json')
  const setup = (...args) =>
    beckon(['setup', 'copilot-cli', '--yes', ...args], { env: { COPILOT_HOME: home } })
  const servers = () => JSON.parse(readFileSync(file, 'utf8')).mcpServers
  await setup()
  expect(servers().beckon).toMatchObject({ type: 'local', tools: ['*'], args: [CLI, 'mcp'] })
  writeFileSync(file, readFileSync(file, 'utf8').replace('"*"', '"runtime_health"'))
  await setup()
  expect(servers().beckon.tools).toEqual(['runtime_health'])
  await setup('--remove')
  expect(existsSync(file) ? readFileSync(file, 'utf8') : '').not.toMatch(/beckon/)
})

test.each(['killed-mid-tool', 'subagent-background-running'])(
  'the MCP server finds its caller by the open call in %s',
  async (name) => {
    const here = machine()
    const home = recorded(name, join(here.home, '.copilot'))
    home.rewrite(withCall({ toolName: 'beckon-runtime_health', arguments: {} }))
    // The main agent's turn ends while its sub-agent's call is open.
    if (name.startsWith('subagent'))
      home.rewrite((rows) => [...rows, { ...rows.at(-1), agentId: undefined, type: 'abort', data: {} }])
    home.endAt(Date.now())
    const { ask } = await connect(here, { name: 'copilot-cli' })
    expect(await ask('runtime_health')).toMatchObject({ session: home.rows()[0].data.sessionId })
  },
)
