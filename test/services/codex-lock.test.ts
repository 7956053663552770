import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { ask, call, header, START, THREAD } from '../agents/codex/rows.ts'
import { append, rolloutOf } from '../agents/codex/watching.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

it("sees the death of the process that holds a Codex thread's lock", async () => {
  expect(() => execFileSync('flock', ['--version']), 'this test needs flock, from util-linux').not.toThrow()
  const home = scratchFolder()
  append(rolloutOf(home, THREAD), [header(), ask('Go'), call('exec_command', { cmd: 'make' })], START)
  mkdirSync(join(home, 'thread-writer-locks'))
  const lock = join(home, 'thread-writer-locks', `${THREAD}.lock`)
  const holder = spawn('flock', ['--no-fork', lock, 'sh', '-c', 'echo held; exec cat'])
  onTestFinished(() => holder.kill())
  await once(holder.stdout, 'data')

  const { monitor, pass, notified } = await watchRoots([rootOf('codex', home)], { clock: fakeClock(START) })
  expect(monitor.snapshot().sessions).toMatchObject([{ state: 'running', owner: 'alive', pid: holder.pid }])
  holder.kill('SIGKILL')
  await once(holder, 'exit')
  await pass(1000)
  expect(notified()).toEqual(['erroring/died'])
})
