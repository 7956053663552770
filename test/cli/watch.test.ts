import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { GREETING } from '../../src/remotes/line.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { asksToRun, decided } from '../support/dsh-rows.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force origin main')
const OVER_SSH = { SSH_CONNECTION: '127.0.0.1 50000 127.0.0.1 22', SSH_TTY: '' }

test('lists the sessions as they are, then each change, and one when a log goes or comes back', async () => {
  const box = machine({ mutedProjects: ['shop'] })
  const log = box.session('shop')
  log.write(FORCE_PUSH)
  const { verdicts, lines } = running(['watch', '--json'], box.env)
  const expected = []
  for (const [next, step] of [
    ['shop dangerous', () => {}],
    ['shop running', () => log.write(decided('c1'))],
    ['shop dangerous!', () => log.write(asksToRun('c2', 'git reset --hard'))],
    ['shop idle', () => renameSync(log.file, `${log.file}.aside`)],
    ['shop dangerous', () => renameSync(`${log.file}.aside`, log.file)],
  ]) {
    step()
    expected.push(next)
    await eventually(() => expect(verdicts()).toEqual(expected))
  }
  expect(lines()[2]).toMatchObject({
    at: expect.any(Number),
    agent: 'dsh',
    reason: 'destructive',
    cwd: '/work/shop',
  })
})

test('is readable without --json, in the chosen language, and prints no escape code from a log', async () => {
  const box = machine({ language: 'fr' })
  box.session('shop').write(asksToRun('c1', 'rm -rf src \u001b[2J'))
  const { printed } = running(['watch'], box.env)
  await eventually(() => expect(printed.stdout).toMatch(/Danger.* shop .*rm -rf src \\x1b\[2J/))
  expect(printed.stdout).not.toContain('\u001b')
})

test('names a problem once, on standard error only', async () => {
  const box = machine({ remotes: 5 })
  const log = box.session('shop')
  const { printed, verdicts } = running(['watch', '--json'], box.env)
  await eventually(() => expect(verdicts()).toEqual(['shop running']))
  log.write(FORCE_PUSH)
  await eventually(() => expect(verdicts()).toEqual(['shop running', 'shop dangerous!']))
  expect(printed.stderr).toMatch(/^beckon: .*remotes.*\n$/)
})

test('ends quietly when its reader has gone', async () => {
  const box = machine()
  const log = box.session('shop')
  const { child, exited, printed, lines } = running(['watch', '--json'], box.env)
  await eventually(() => expect(lines()).toHaveLength(1))
  child.stdout.destroy()
  log.write(FORCE_PUSH)
  expect([await exited, printed.stderr]).toEqual([0, ''])
})

test('as a command of ssh it outlives an empty input, as under ssh -n', async () => {
  const box = machine()
  const log = box.session('shop')
  const { child, verdicts } = running(['watch', '--json'], { ...box.env, ...OVER_SSH })
  child.stdin.end()
  await eventually(() => expect(verdicts()).toEqual(['shop running']))
  log.write(FORCE_PUSH)
  await eventually(() => expect(verdicts()).toEqual(['shop running', 'shop dangerous!']))
})

test('tells a following Beckon its health, and ends when that one does', async () => {
  const { child, exited, lines } = running(['watch', '--json'], { ...machine().env, ...OVER_SSH })
  child.stdin.write(GREETING)
  await eventually(() => expect(lines()).toMatchObject([{ problems: [] }]))
  child.stdin.end()
  expect(await exited).toBe(0)
})
