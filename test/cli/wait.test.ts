import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as codex from '../agents/codex/rows.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { beckon, jsonLines } from '../support/cli.ts'
import { asksToRun, done, failed, ran, times, turnFailed } from '../support/dsh-rows.ts'

const aMinuteAgo = () => Date.now() - 60_000

test.each([
  ['waiting', 10, asksToRun('c1', 'npm install')],
  ['stuck', 11, times(5, (i) => ran(`c${i}`, 'npm test'))],
  ['erroring', 12, times(4, (i) => failed(`c${i}`, `make ${i}`))],
  ['dangerous', 13, asksToRun('c1', 'git reset --hard')],
])('a session that is %s already gives exit code %d', async (state, expected, rows) => {
  const box = machine()
  box.session('shop', { now: aMinuteAgo }).write(rows)
  const { code, stdout } = await beckon(['wait', '--json'], box)
  expect(code).toBe(expected)
  expect(jsonLines(stdout)).toMatchObject([{ id: 'shop', state }])
})

test('a force-push that has waited 31 min, with no process in sight, is still dangerous', async () => {
  const box = machine()
  box.session('shop', { now: () => Date.now() - 31 * 60_000 }).write(asksToRun('c1', 'git push --force'))
  expect(await beckon(['wait', '--timeout', '0'], box)).toMatchObject({ code: 13 })
  expect((await beckon(['status', '--line'], box)).stdout).toBe('▲ Dangerous shop\n')
})

test.each([
  ['on-request', 13],
  ['never', 124],
])('so is one that the log does not show as pending, if you can be asked (%s)', async (policy, code) => {
  const box = machine()
  const root = join(box.paths.data, 'codex-in-wsl')
  const rows = codex.at(
    (Date.now() - codex.START) / 1000 - 31 * 60,
    codex.header(),
    codex.ask('Ship it'),
    codex.settings({ approval_policy: policy }),
    codex.call('exec_command', { cmd: 'git push --force' }),
  )
  const folder = join(root, 'sessions/2026/12/01')
  mkdirSync(folder, { recursive: true })
  writeFileSync(
    join(folder, `rollout-2026-12-01T10-00-00-${codex.THREAD}.jsonl`),
    rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
  )
  box.save({ roots: [{ agent: 'codex', path: root }] })
  expect(await beckon(['wait', '--timeout', '0'], box)).toMatchObject({ code })
})

test('a hand-back from before does not count, and the time limit gives 124', async () => {
  const box = machine()
  box.session('shop', { now: aMinuteAgo }).write(done())
  expect(await beckon(['wait', '--timeout', '0.2'], box)).toEqual({ code: 124, stdout: '', stderr: '' })
})

test('--new blocks past what is already so, until the next alarm', async () => {
  // The warning about this setting shows that the first read is over.
  const box = machine({ unknown: true })
  box.session('old').write(asksToRun('c1', 'git reset --hard'))
  const log = box.session('shop')
  const { exited, printed } = running(['wait', '--new'], box.env)
  await eventually(() => expect(printed.stderr).toContain('unknown'))
  log.write(turnFailed())
  expect(await exited).toBe(12)
  expect(printed.stdout).toMatch(/Erroring {2}shop/)
})

test.each(['soon', '-1', '', '9999999'])('--timeout %j is refused in one line', async (timeout) => {
  const { code, stderr } = await beckon(['wait', `--timeout=${timeout}`], machine())
  expect(code).toBe(1)
  expect(stderr).toMatch(/^beckon: --timeout .*\n$/)
})
