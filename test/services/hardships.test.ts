import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { startDsh } from '../agents/dsh/presence-support.ts'
import { alertRecorder, phoneServer } from '../alerts/receivers.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { requireProgram } from '../os/support.ts'
import { CLI, withVirtualMemory } from '../support/cli.ts'
import { dshLog, recordedHome } from '../support/dsh-log.ts'
import { asksToRun, bash, prompt } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force')

/** Each limit is set in a user namespace of the command's own, and ends with it. */
const confinedBy = (script, ...args) => ['unshare', '-Urm', 'sh', '-c', `${script} && exec "$@"`, ...args]

beforeAll(() => requireProgram('unshare', 'util-linux'))

test('with the watch limit reached, it says so and goes on by polling', async () => {
  const box = machine()
  const log = box.session('shop')
  const noWatches = confinedBy('echo 0 > /proc/sys/user/max_inotify_watches', 'sh')
  const { verdicts, printed } = running(
    ['watch', '--json'],
    { ...box.env, DSH_HOME: join(box.paths.data, 'dsh') },
    noWatches,
  )
  await eventually(() => expect(printed.stderr).toContain('cannot be watched'))
  log.write(FORCE_PUSH)
  await eventually(() => expect(verdicts()).toEqual(['shop running', 'shop dangerous!']))
  expect(printed.stderr.trimEnd().split('\n')).toHaveLength(1)
})

test.each([
  ['a log', (file) => file],
  ['its project folder', (file) => dirname(dirname(file))],
])('with permissions withdrawn from %s, it says so, and catches up when they are back', async (_, pathOf) => {
  const box = machine()
  const log = box.session('shop')
  // With no user mapped in its namespace, even root is bound by a file's mode.
  const { verdicts, printed } = running(['watch', '--json'], box.env, ['unshare', '-U'])
  await eventually(() => expect(verdicts()).toEqual(['shop running']))
  chmodSync(pathOf(log.file), 0)
  await eventually(() => expect(printed.stderr).toContain('permission denied'))
  log.write(FORCE_PUSH)
  chmodSync(pathOf(log.file), 0o700)
  await eventually(() => expect(verdicts()).toEqual(['shop running', 'shop dangerous!']))
})

test('with its own disk full, it says so and still raises the alarm', async () => {
  const { paths, env } = machine()
  const [home, full] = [join(paths.data, 'dsh'), join(paths.data, 'full')]
  mkdirSync(full)
  const dsh = await startDsh(home)
  dshLog(home, { id: 'shop' }).write(prompt(), bash('c1', 'make'))
  const fullDisk = confinedBy(
    'mount -t tmpfs -o size=4k tmpfs "$0" && head -c 4096 /dev/zero > "$0/filler"',
    full,
  )
  const { lines, verdicts, printed } = running(
    ['watch', '--json'],
    { ...env, DSH_HOME: home, BECKON_HOME: full },
    fullDisk,
  )
  await eventually(() => expect(lines()).toMatchObject([{ owner: 'alive' }]))
  await dsh.kill()
  await eventually(() => expect(verdicts()).toEqual(['shop running', 'shop erroring!']))
  await eventually(() => expect(printed.stderr).toMatch(/cannot save.*no space left/))
})

test('started on a full disk, it still tells the phone and onAlert', async () => {
  const { phone, titles } = await phoneServer()
  const { onAlert, alerts } = alertRecorder()
  const box = machine({ phone, onAlert })
  box.session('shop', { now: () => Date.now() - 60_000 }).write(FORCE_PUSH)
  const full = scratchFolder()
  // With no inode left, not even the folder of a lock can be made.
  const fullDisk = confinedBy(
    'mount -t tmpfs -o size=4k,nr_inodes=2 tmpfs "$0" && cp "$HOME/settings.json" "$0"',
    full,
  )
  const { printed } = running(['watch', '--json'], { ...box.env, BECKON_HOME: full }, fullDisk)
  await eventually(() => expect([titles(), alerts().length]).toEqual([['shop needs you'], 1]))
  await eventually(() => expect(printed.stderr).toMatch(/cannot save.*no space left/))
})

test('where WebAssembly cannot start, wait does not exit as if a session were dangerous', async () => {
  const box = machine()
  box.session('shop', { compressed: true })
  const { exited, printed } = running(['wait', '--timeout', '1'], box.env, withVirtualMemory(8_000_000))
  expect([1, 124]).toContain(await exited)
  expect(printed.stderr).toMatch(/^beckon: /)
})

test('replay shows its progress on a terminal, and none in a pipe', () => {
  requireProgram('script', 'bsdutils')
  const env = { ...process.env, NODE: process.execPath, CLI, LOGS: recordedHome('dsh') }
  const command = '"$NODE" "$CLI" replay --json "$LOGS"'
  expect(execFileSync('script', ['-qec', command, '/dev/null'], { env }).toString()).toMatch(
    /Replaying session \d+ of \d+/,
  )
  expect(execFileSync('sh', ['-c', `${command} 2>&1`], { env }).toString()).not.toContain('Replaying')
})
