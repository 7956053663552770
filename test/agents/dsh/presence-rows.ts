import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect } from 'vitest'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'

/** The recordings in this folder whose verdict depends on an owner that was seen alive and then goes. */
export const ownerRows = (folder) =>
  readFileSync('test/fixtures/dsh-expected.tsv', 'utf8')
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
    .filter(([name, , , needs]) => needs === 'owner' && dirname(name) === folder)
    .map(([name, copiedAt, afterSeconds, , expected]) => ({
      name,
      copiedAt: Number(copiedAt),
      afterMs: afterSeconds * 1000,
      expected,
    }))

/** Watches a copy of the recording under a real owner, ends that owner, and expects the row's verdict. */
export async function expectVerdictAfterExit({ name, copiedAt, afterMs, expected }, startOwner) {
  const home = scratchFolder()
  const recording = join('test/fixtures', name)
  const log = readdirSync(recording, { recursive: true }).find((path) => path.endsWith('.zstd'))
  const sessionFolder = join(home, dirname(log))
  const owner = await startOwner({ home, sessionFolder })
  mkdirSync(sessionFolder, { recursive: true })
  writeFileSync(join(home, log), readFileSync(join(recording, log)))
  const { monitor, pass, verdicts, notified } = await watchRoots([rootOf('dsh', home)], {
    clock: fakeClock(copiedAt),
  })
  expect(monitor.snapshot().sessions).toMatchObject([{ owner: 'alive', pid: owner.pid }])

  await owner.kill(basename(name).startsWith('quit') ? 'SIGTERM' : 'SIGKILL')
  await pass(afterMs)
  expect(verdicts()).toEqual([expected])
  expect(notified()).toEqual(expected === 'erroring/died' ? [expected] : [])
}
