import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readSeenHomes, seenHomesFile } from '../../src/store/seen-homes.ts'
import { eventually, running } from '../alerts/support.ts'
import { saveSession } from '../history/logs.ts'
import { beckon } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, prompt } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'

/** A user whose shell, but not whose desktop, moves DSH's home. */
function user() {
  const [home, moved] = [scratchFolder(), scratchFolder()]
  const desktop = { HOME: home, USERPROFILE: home, BECKON_HOME: join(home, 'beckon') }
  const log = dshLog(moved, { id: 'moved' })
  log.write(prompt())
  const status = async (...args) =>
    JSON.parse((await beckon(['status', '--json', ...args], { env: desktop })).stdout)
  const ids = async (...args) => (await status(...args)).sessions.map(({ id }) => id)
  return {
    home,
    moved,
    log,
    ids,
    desktop,
    shell: { ...desktop, DSH_HOME: moved },
    memory: seenHomesFile(desktop.BECKON_HOME),
  }
}

test.each([['status'], ['report'], ['doctor'], ['hook', 'dsh']])(
  'a home that `beckon %s` has seen is watched without its variable',
  async (...args) => {
    const { shell, ids } = user()
    expect(await ids()).toEqual([])
    await beckon(args, { env: shell, input: '{}' })
    expect(await ids()).toEqual(['moved'])
  },
)

test('a monitor that is already running takes the home up', async () => {
  const { desktop, shell, log } = user()
  const { verdicts } = running(['watch', '--json'], desktop)
  await beckon(['report'], { env: shell })
  await eventually(() => expect(verdicts()).toEqual(['moved running']))
  log.write(asksToRun('a', 'git push --force'))
  await eventually(() => expect(verdicts()).toEqual(['moved running', 'moved dangerous!']))
})

test('`--at` and `replay` neither add to the memory nor use it', async () => {
  const { shell, moved, memory, ids } = user()
  const at = ['--at', `${Date.now()}`]
  await beckon(['status', ...at], { env: shell })
  await beckon(['replay', moved], { env: shell })
  expect(existsSync(memory)).toBe(false)
  await beckon(['status'], { env: shell })
  expect(await ids(...at)).toEqual([])
})

test('a home that is gone is forgotten, and is no problem', async () => {
  const { shell, desktop, moved, memory } = user()
  await beckon(['status'], { env: shell })
  rmSync(moved, { recursive: true })
  expect((await beckon(['status'], { env: desktop })).stderr).toBe('')
  expect(JSON.parse(readFileSync(memory, 'utf8')).homes).toEqual([])
})

test('the usual other places are watched, and doctor names only the agents that it found', async () => {
  const { home, desktop, ids } = user()
  saveSession(join(home, '.config/claude'), 'elsewhere', Date.now())
  expect(await ids()).toEqual(['elsewhere'])
  const { stdout } = await beckon(['doctor'], { env: desktop })
  expect(stdout).toContain(join(home, '.config/claude'))
  expect(stdout).not.toMatch(/Codex|DSH/)
})

test('the first format of the memory opens whole', () => {
  expect(readSeenHomes(join(import.meta.dirname, '../fixtures/seen-homes/v1'))).toEqual([
    { agent: 'claude-code', path: '/srv/work/claude' },
    { agent: 'codex', path: '/srv/work/codex' },
  ])
})
