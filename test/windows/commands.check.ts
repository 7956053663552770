import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { readPendingRequest } from '../../src/store/hook-payloads.ts'
import * as rollout from '../agents/codex/rows.ts'
import { save } from '../history/logs.ts'
import { beckon, jsonLines } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, decided, prompt } from '../support/dsh-rows.ts'
import { toLines } from '../support/zstd.ts'
import { CLI, inHome, install, runNode, startNode, windowsPath } from './support.ts'

const FORCE_PUSH = 'git push --force origin main'
const SHOP = String.raw`C:\code\我的 shop`
const HOOK_EVENT = 'test/fixtures/claude-code/one-hook-pending-slow-stream/hook-events.jsonl'

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 })

/** A session in the agent's default folder, which Beckon must find from the Windows home. */
function session(id, ...rows) {
  const log = dshLog(inHome('.dsh'), { id, cwd: SHOP, compressed: true })
  log.write(prompt('Fix the zebra'), ...rows)
  return log
}

beforeAll(install)

test('status finds an approval, and names its project', async () => {
  session('status', asksToRun('c', FORCE_PUSH))
  const { stdout } = await runNode([CLI, 'status', '--json', '--at', String(Date.now() + 10_000)])
  const { sessions, problems } = JSON.parse(stdout)
  expect(problems).toEqual([])
  expect(sessions).toMatchObject([{ state: 'dangerous', cwd: SHOP, project: '我的 shop' }])
})

test('replay gives the same verdicts as on Linux', async () => {
  const folder = inHome('recorded logs')
  const recordings = [
    'dsh/approval-force-push-approved',
    'claude-code/subagent-pending-rm-rf',
    'codex/pending-rm-rf',
  ]
  for (const name of recordings) cpSync(`test/fixtures/${name}`, `${folder}/${name}`, { recursive: true })
  const verdicts = ({ stdout }) =>
    jsonLines(stdout).map(({ at, agent, id, state, reason }) => ({ at, agent, id, state, reason }))
  const onLinux = verdicts(await beckon(['replay', folder, '--json']))
  expect(new Set(onLinux.map(({ agent }) => agent)).size).toBe(recordings.length)
  expect(verdicts(await runNode([CLI, 'replay', windowsPath(folder), '--json']))).toEqual(onLinux)
})

test('setup registers the MCP server and a hook that works as registered, and takes them out again', async () => {
  mkdirSync(inHome('.claude'))
  const before = '\ufeff{\r\n  "model": "opus"\r\n}\r\n'
  writeFileSync(inHome('.claude/settings.json'), before)
  expect(await runNode([CLI, 'setup', 'claude-code', '--yes'])).toMatchObject({ code: 0, stderr: '' })

  const { payload } = JSON.parse(readFileSync(HOOK_EVENT, 'utf8'))
  const { hooks } = JSON.parse(readFileSync(inHome('.claude/settings.json'), 'utf8').slice(1))
  const [hook] = hooks.PermissionRequest[0].hooks
  expect(hook.command).toMatch(/\\node\.exe$/)
  expect(await runNode(hook.args, JSON.stringify(payload))).toEqual({ code: 0, stdout: '', stderr: '' })
  const data = inHome('AppData/Local/beckon/Data')
  expect(readPendingRequest(data, payload.session_id)).toMatchObject({ tool: 'Bash' })

  const { mcpServers } = JSON.parse(readFileSync(inHome('.claude.json'), 'utf8'))
  expect(mcpServers.beckon).toMatchObject({ command: hook.command, args: [CLI, 'mcp'] })

  expect(await runNode([CLI, 'setup', '--remove', '--yes'])).toMatchObject({ code: 0 })
  expect(readFileSync(inHome('.claude/settings.json'), 'utf8')).toBe(before)
  expect(existsSync(inHome('.claude.json'))).toBe(false)
})

test('setup takes the hooks out of a Codex whose server would open a window for each', async () => {
  mkdirSync(inHome('.codex'), { recursive: true })
  await runNode([CLI, 'setup', 'codex', '--yes'])
  expect(existsSync(inHome('.codex/hooks.json'))).toBe(true)
  mkdirSync(inHome('.codex/app-server-daemon'))
  const { stdout } = await runNode([CLI, 'setup', 'codex', '--yes'])
  expect(stdout).toContain('would open a console window')
  expect(existsSync(inHome('.codex/hooks.json'))).toBe(false)
  expect(readFileSync(inHome('.codex/config.toml'), 'utf8')).toContain('[mcp_servers.beckon]')
})

test('mcp searches the caller’s own project', async () => {
  const header = { id: 'me', cwd: SHOP }
  const file = inHome('.codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-me.jsonl')
  save(file, toLines([rollout.header(header), ...rollout.ask('Look it up')]), Date.now())
  session('earlier')
  const client = new Client({ name: 'test', version: '1' })
  onTestFinished(() => client.close())
  await client.connect(
    new StdioClientTransport({ command: 'node.exe', args: [CLI, 'mcp'], env: process.env }),
  )
  const call = { name: 'search_sessions', arguments: { query: 'zebra' }, _meta: { threadId: 'me' } }
  expect((await client.callTool(call)).content[0].text).toContain('"id":"earlier"')
})

// Last, because this Beckon goes on running until Wine ends.
test('watch follows a log that is held open, and says that PowerShell is missing', async () => {
  const log = session('watch')
  const { printed } = startNode([CLI, 'watch', '--json'])
  const states = () =>
    jsonLines(printed.stdout)
      .filter(({ id }) => id === log.id)
      .map(({ state }) => state)
  await eventually(() => expect(states()).toEqual(['running']))
  log.write(asksToRun('c', FORCE_PUSH))
  await eventually(() => expect(states()).toEqual(['running', 'dangerous']))
  log.write(decided('c'))
  await eventually(() => expect(states()).toEqual(['running', 'dangerous', 'running']))
  await eventually(() => expect(printed.stderr).toContain('Running programs cannot be listed'))
})
