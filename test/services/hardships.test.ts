import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { startDsh } from '../agents/dsh/presence-support.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { requireProgram } from '../os/support.ts'
import { CLI } from '../support/cli.ts'
import { dshLog, recordedHome } from '../support/dsh-log.ts'
import { asksToRun, bash, prompt } from '../support/dsh-rows.ts'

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

test('replay shows its progress on a terminal, and none in a pipe', () => {
  requireProgram('script', 'bsdutils')
  const env = { ...process.env, NODE: process.execPath, CLI, LOGS: recordedHome('dsh') }
  const command = '"$NODE" "$CLI" replay --json "$LOGS"'
  expect(execFileSync('script', ['-qec', command, '/dev/null'], { env }).toString()).toMatch(
    /Replaying session \d+ of \d+/,
  )
  expect(execFileSync('sh', ['-c', `${command} 2>&1`], { env }).toString()).not.toContain('Replaying')
})
