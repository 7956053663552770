import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { describeSession } from '../../src/text/verdicts/index.ts'
import * as rollout from '../agents/codex/rows.ts'
import { alertServiceOn, machine, running } from '../alerts/support.ts'
import { save } from '../history/logs.ts'
import { beckon, withVirtualMemory } from '../support/cli.ts'
import { asked, asksToRun, call, result } from '../support/dsh-rows.ts'
import { toLines } from '../support/zstd.ts'

const FORCE_PUSH = asksToRun('c', 'git push --force')
const statesIn = ({ sessions }) => Object.fromEntries(sessions.map(({ id, state }) => [id, state]))

function codexLog(box, rows) {
  const now = new Date().toISOString()
  const stamped = [rollout.header({ id: 'codex' }), ...rollout.ask('Tidy'), ...rows].map((row) => ({
    ...row,
    timestamp: now,
  }))
  save(
    join(box.env.HOME, '.codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-codex.jsonl'),
    toLines(stamped),
    Date.now(),
  )
}

async function statusOf(box, ...args) {
  const { stdout, code } = await beckon(['status', '--json', ...args], { env: box.env })
  expect(code).toBe(0)
  return JSON.parse(stdout)
}

test('a Codex script that nests 600 deep is skipped, and hides no other session', async () => {
  const box = machine()
  codexLog(box, [rollout.script('`${'.repeat(600))])
  box.session('shop').write(FORCE_PUSH)
  expect(statesIn(await statusOf(box))).toEqual({ codex: 'running', shop: 'dangerous' })
})

test('report reads arguments that nest 10,000 deep', async () => {
  const box = machine()
  const log = box.session('shop')
  const deep = `{"a":${'['.repeat(10_000)}${']'.repeat(10_000)}}`
  for (const callId of 'abcd')
    log.write([['tool/call', { callId, name: 'mcp__a__b', arguments: deep }]], result(callId))
  const { stdout, stderr, code } = await beckon(['report', '--json', log.file], { env: box.env })
  expect([code, stderr]).toEqual([0, ''])
  expect(stdout).toContain('mcp__a__b')
})

test('an approval says when its arguments nest too deep to check', async () => {
  const box = machine()
  const deep = `${'{"a":'.repeat(40)}{"sql":"DROP TABLE users"}${'}'.repeat(40)}`
  box.session('shop').write([
    ['tool/call', { callId: 'c', name: 'mcp__db__run', arguments: deep }],
    ['approval/asked', { id: 'c', callId: 'c' }],
  ])
  const { stdout } = await beckon(['status', '--json', '--at', `${Date.now() + 10_000}`], { env: box.env })
  expect(JSON.parse(stdout).sessions).toMatchObject([
    { state: 'waiting', evidence: { unchecked: 'too-long' } },
  ])
})

test('the alarm says when a command was too long to check', async () => {
  const box = machine()
  const log = box.session('shop')
  const shown = []
  const notifier = { show: (notice) => shown.push(notice), withdraw: () => {} }
  const { until } = await alertServiceOn(box, { notifier })
  log.write(asksToRun('c', `${'echo a\n'.repeat(100_000)}git push --force`))
  await until(() => expect(shown).toHaveLength(1))
  expect(describeSession(shown[0].session, 'en', 0).body).toContain('(command too long to check)')
  expect(shown[0].session).toMatchObject({ state: 'waiting', evidence: { unchecked: 'too-long' } })
})

// Other systems do not enforce this limit.
describe.runIf(process.platform === 'linux')('where WebAssembly cannot start', () => {
  const LIMITED = withVirtualMemory(8_000_000)

  async function limited(box, ...args) {
    const { exited, printed } = running(args, box.env, LIMITED)
    return { code: await exited, ...printed }
  }

  test('PowerShell is named as unchecked, and bash is still judged', async () => {
    const box = machine()
    box.session('docs').write(asksToRun('c', 'grep -r powershell docs'))
    box.session('windows').write(call('c', 'pwsh', { command: 'ri -r a' }), asked('c'))
    box.session('shop').write(FORCE_PUSH)
    const status = JSON.parse(
      (await limited(box, 'status', '--json', '--at', String(Date.now() + 10_000))).stdout,
    )
    expect(statesIn(status)).toEqual({ docs: 'waiting', windows: 'waiting', shop: 'dangerous' })
    expect(status.sessions.filter(({ evidence }) => evidence.unchecked)).toMatchObject([{ id: 'windows' }])
    expect(status.problems).toMatchObject([{ code: 'powershell-unchecked' }])
  })

  test('a compressed log is named as unreadable, and the other sessions go on', async () => {
    const box = machine()
    const { file } = box.session('packed', { compressed: true })
    const waited = await limited(box, 'wait', '--timeout', '0')
    expect(waited.code).toBe(124)
    expect(waited.stderr).toContain('A compressed log cannot be read')
    box.session('shop').write(FORCE_PUSH)
    const status = JSON.parse((await limited(box, 'status', '--json')).stdout)
    expect(statesIn(status)).toEqual({ shop: 'dangerous' })
    expect(status.problems).toMatchObject([{ code: 'compressed-unreadable', path: file }])
  })
})

const TIGHT_LIMIT = withVirtualMemory(1_500_000)

test.runIf(process.platform === 'linux')(
  'a folder is replayed under a limit on virtual memory that leaves no room for a thread',
  async () => {
    const box = machine()
    const { file } = box.session('shop')
    box.session('push').write(FORCE_PUSH)
    const { exited, printed } = running(['replay', '--json', dirname(dirname(file))], box.env, TIGHT_LIMIT)
    expect(await exited).toBe(0)
    expect(printed.stdout).toContain('"destructive"')
  },
)

test.runIf(process.platform === 'linux')('`watch` goes on under such a limit', async () => {
  const box = machine()
  const log = box.session('shop')
  const { printed } = running(['watch', '--json'], box.env, TIGHT_LIMIT)
  await vi.waitFor(() => expect(printed.stdout).toContain('"shop"'), 20_000)
  log.write(FORCE_PUSH)
  await vi.waitFor(() => expect(printed.stdout).toContain('"dangerous"'), 20_000)
})
