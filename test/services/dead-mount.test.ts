import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { touchesServedMount } from '../../src/os/mounts.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { beckon } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, prompt, turnFailed } from '../support/dsh-rows.ts'
import { fuseMount } from '../support/fuse-mount.ts'
import { scratchFolder } from '../support/scratch.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force')

/** A session on the local disk, and another under a root on a FUSE mount. */
async function twoRoots() {
  const box = machine()
  const mount = await fuseMount()
  const far = dshLog(mount.source, { id: 'far' })
  far.write(prompt())
  box.save({ roots: [join(box.paths.data, 'dsh'), mount.point].map((path) => ({ agent: 'dsh', path })) })
  return { env: box.env, near: box.session('near'), far, mount }
}

test('a stopped mount is named, delays no local alarm, and is taken up again', async () => {
  const { env, near, far, mount } = await twoRoots()
  const { verdicts, printed } = running(['watch', '--json'], env)
  await eventually(() => expect(verdicts().sort()).toEqual(['far running', 'near running']))
  mount.stop()
  await eventually(() => expect(printed.stderr).toMatch(new RegExp(`does not answer.*${mount.point}`)))
  near.write(FORCE_PUSH)
  await eventually(() => expect(verdicts()).toContain('near dangerous!'))
  far.write(turnFailed())
  mount.resume()
  await eventually(() => expect(verdicts()).toContain('far erroring!'))
})

test('beside a stopped mount, every command answers and exits', async () => {
  const { env, near, mount } = await twoRoots()
  near.write(FORCE_PUSH)
  expect(JSON.parse((await beckon(['status', '--json'], { env })).stdout).sessions).toHaveLength(2)
  mount.stop()
  const [status, wait, report, doctor] = await Promise.all(
    [['status', '--json'], ['wait'], ['report', '--json'], ['doctor']].map((args) => beckon(args, { env })),
  )
  expect(JSON.parse(status.stdout)).toMatchObject({
    state: 'dangerous',
    problems: [{ code: 'root-not-answering', path: mount.point }],
  })
  expect([wait.code, JSON.parse(report.stdout).id]).toEqual([13, 'near'])
  for (const text of [report.stderr, doctor.stdout]) expect(text).toContain('does not answer')
})

test('a mount is recognised through a link and from above, without being touched', async () => {
  const mount = await fuseMount()
  const local = scratchFolder()
  symlinkSync(mount.point, join(local, 'link'))
  mount.stop()
  const folders = [join(mount.point, 'deep'), join(local, 'link/deep'), join(mount.point, '..'), local]
  expect(folders.map(touchesServedMount)).toEqual([true, true, true, false])
})
