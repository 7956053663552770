import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { MINUTE, SECOND } from '../../src/engine/time.ts'
import { FirstWatched, placeOfFolder } from '../../src/store/first-watched.ts'
import { stateFile, stateFolder } from '../../src/store/published-state.ts'
import { recordedRollouts } from '../agents/codex/rows.ts'
import { append, rolloutOf } from '../agents/codex/watching.ts'
import { alertServiceOn, eventually, machine, running } from '../alerts/support.ts'
import * as mcp from '../mcp/support.ts'
import { beckon, jsonLines } from '../support/cli.ts'
import { asksToRun, decided, done, prompt, turnFailed } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { scratchFolder } from '../support/scratch.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force origin main')
const published = ({ paths }) => readdirSync(stateFolder(paths.data)).filter((name) => name.endsWith('.json'))
const status = async (box, ...args) => JSON.parse((await beckon(['status', '--json', ...args], box)).stdout)
const line = async (box) => (await beckon(['status', '--line'], box)).stdout

afterEach(() => vi.unstubAllEnvs())

async function watched(settings = {}, env = {}) {
  const box = machine(settings)
  const log = box.session('shop')
  const watch = running(['watch', '--json'], { ...box.env, ...env })
  await eventually(() => expect(published(box)).toHaveLength(1))
  return { box, log, watch }
}

/** A monitor in this process, which shares the commands' home folder. It has just woken from 15 min of sleep. */
async function afterSleep() {
  const box = machine()
  vi.stubEnv('BECKON_HOME', box.paths.data)
  const clock = fakeClock(Date.now() - 15 * MINUTE)
  const log = box.session('shop', { now: clock.now })
  const opened = await alertServiceOn(box, { clock })
  clock.jump(15 * MINUTE)
  await opened.run(SECOND)
  return { ...opened, log, box: { ...box, env: { BECKON_HOME: box.paths.data } } }
}

test('after a sleep status says what the monitor says, and --at still judges the files alone', async () => {
  const { box } = await afterSleep()
  expect(await status(box)).toMatchObject({ state: 'running' })
  expect(await line(box)).toBe('● Running shop\n')
  expect(await beckon(['wait', '--timeout', '0'], box)).toMatchObject({ code: 124 })
  expect(await status(box, '--at', String(Date.now()))).toMatchObject({ state: 'stuck' })
})

test('so does list_sessions', async () => {
  const { home, shop, dsh, codex } = mcp.machine()
  const paths = { config: join(home, 'beckon'), data: join(home, 'beckon') }
  const clock = fakeClock(Date.now() - 15 * MINUTE)
  dsh('asleep', [prompt()], { now: clock.now })
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home).stubEnv('BECKON_HOME', paths.data)
  const { ask } = await mcp.connectAsMe({ home, shop, codex })
  const verdicts = async () => (await ask('list_sessions')).sessions.map(({ verdict }) => verdict)
  expect(await verdicts()).toEqual(['stuck'])
  const { run } = await alertServiceOn({ paths }, { clock })
  clock.jump(15 * MINUTE)
  await run(SECOND)
  expect(await verdicts()).toEqual(['running'])
})

test('a monitor of other folders is not asked', async () => {
  const { box } = await afterSleep()
  const elsewhere = { env: { ...box.env, CODEX_HOME: scratchFolder() } }
  expect(await line(elsewhere)).toBe('◆ Stuck shop\n')
})

test('a row that was written just before status is in the answer, though the monitor has not polled', async () => {
  const { box, log, alertService } = await afterSleep()
  alertService.setProblems('tray', [{ code: 'notifications-failed' }])
  log.write(FORCE_PUSH)
  expect(await line(box)).toBe('▲ Dangerous shop !\n')
  log.write(decided('c1'))
  expect(await status(box)).toMatchObject({ state: 'running', problems: [{ code: 'notifications-failed' }] })
})

test('the state is its owner’s alone, is left as it is while nothing happens, and goes with the monitor', async () => {
  const { box, run, alertService } = await afterSleep()
  const file = stateFile(box.paths.data, process.pid)
  const before = statSync(file)
  if (process.platform !== 'win32') expect(before.mode & 0o777).toBe(0o600)
  await run(30 * SECOND)
  expect(statSync(file).ctimeMs).toBe(before.ctimeMs)
  await alertService.close()
  expect(published(box)).toEqual([])
})

test('the line follows a change of language at once', async () => {
  const { box } = await afterSleep()
  box.save({ language: 'fr' })
  expect(await line(box)).toBe('● En cours shop\n')
})

test.skipIf(process.platform === 'win32')('status includes the remotes of a running watch', async () => {
  const bin = scratchFolder()
  const remote = {
    at: 1,
    agent: 'dsh',
    id: 'far',
    cwd: '/srv/api',
    state: 'dangerous',
    reason: 'destructive',
    notify: true,
  }
  writeFileSync(join(bin, 'ssh'), `#!/bin/sh\necho '${JSON.stringify(remote)}'\nexec cat >/dev/null\n`, {
    mode: 0o755,
  })
  const { box, watch } = await watched({ remotes: ['box'] }, { PATH: `${bin}:${process.env.PATH}` })
  await eventually(() => expect(watch.verdicts()).toContain('far dangerous!'))
  expect(await line(box)).toBe('▲ Dangerous api@box\n')
})

test('the state of a killed monitor is removed, and not believed', async () => {
  const { box, log, watch } = await watched()
  watch.child.kill('SIGKILL')
  await watch.exited
  log.write(FORCE_PUSH)
  expect([await line(box), published(box)]).toEqual(['▲ Dangerous shop\n', []])
})

test.skipIf(process.platform === 'win32')(
  'a stopped monitor is passed over, and publishes again when it goes on',
  async () => {
    const { box, log, watch } = await watched()
    watch.child.kill('SIGSTOP')
    log.write(FORCE_PUSH)
    expect([await line(box), published(box)]).toEqual(['▲ Dangerous shop\n', []])
    watch.child.kill('SIGCONT')
    await eventually(() => expect(published(box)).toHaveLength(1))
  },
)

test.each([
  ['a short run is closed', 10, 60, 'closed'],
  ['a long one is done, as a monitor that saw it end says', 5 * 60, 60, 'handed-back'],
  ['one from before Beckon first watched is closed', 5 * 60, 0, 'closed'],
])('with no monitor, after codex exec %s', async (_, seconds, minutesWatched, reason) => {
  const [home, data] = [scratchFolder(), scratchFolder()]
  const firstWatched = new FirstWatched(data)
  firstWatched.add([placeOfFolder({ agent: 'codex', path: home })], Date.now() - minutesWatched * MINUTE)
  firstWatched.save()
  const [recorded] = recordedRollouts('exec-mode-ended')
  const rows = recorded.map((row) => ({ ...row, payload: { ...row.payload, started_at: undefined } }))
  const [file, endedAt] = [rolloutOf(home, rows[0].payload.id), Date.now() - MINUTE]
  append(file, rows.slice(0, -1), endedAt - seconds * SECOND)
  append(file, rows.slice(-1), endedAt)
  expect((await status({ env: { CODEX_HOME: home, BECKON_HOME: data } })).sessions).toMatchObject([
    { reason },
  ])
})

test('a damaged state is passed over', async () => {
  const { box, log } = await watched()
  writeFileSync(stateFile(box.paths.data, process.pid), '{"version":')
  log.write(FORCE_PUSH)
  expect(await line(box)).toBe('▲ Dangerous shop\n')
})

test.each([
  ['goes on', () => {}],
  ['is killed', ({ child }) => child.kill('SIGKILL')],
])(
  'wait passes over an earlier unread result and returns for the next, when the monitor %s',
  async (_, meanwhile) => {
    // The warning about this setting shows that wait has its first snapshot.
    const { box, log, watch } = await watched({ unknown: true })
    box.session('earlier').write(turnFailed())
    await eventually(() => expect(watch.verdicts()).toContain('earlier erroring!'))
    const { exited, printed } = running(['wait', '--json'], box.env)
    await eventually(() => expect(printed.stderr).toContain('unknown'))
    meanwhile(watch)
    log.write(done())
    expect(await exited).toBe(10)
    expect(jsonLines(printed.stdout)).toMatchObject([{ id: 'shop', reason: 'handed-back', notify: true }])
  },
)

test('status --line loads neither the settings’ schema nor the agents', () => {
  const code = readFileSync('dist/status-line.cjs', 'utf8')
  expect(code).toContain('printPublishedLine')
  expect(code).not.toMatch(/ZodError|createDecoder/)
})
