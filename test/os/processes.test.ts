import { describe, expect, it } from 'vitest'
import { ancestry, createProcessWatch, systemProcesses } from '../../src/os/processes.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startChild, startIdleChild } from './support.ts'

describe('real processes', () => {
  const table = systemProcesses()

  it('are listed with their arguments, start and parents', async () => {
    const before = Date.now()
    const { pid } = await startIdleChild(['last'])
    const [child, parent] = ancestry(pid, await table.list())
    expect(child.command.at(-1)).toBe('last')
    expect(child.startedAt).toBeGreaterThan(before - 1100)
    expect(child.startedAt).toBeLessThan(Date.now() + 100)
    expect(parent.pid).toBe(process.pid)
  })

  it('are alive until they are killed', async () => {
    const child = await startIdleChild()
    const [info] = await table.list([child.pid])
    const watch = createProcessWatch()
    expect(await watch.check([info, { pid: child.pid }], 0)).toEqual(['alive', 'alive'])
    await child.kill()
    expect(await watch.check([info, { pid: child.pid }], 1000)).toEqual(['gone', 'gone'])
  })

  it('do not pass for an earlier process with the same pid', async () => {
    const { pid } = await startIdleChild()
    const [{ start }] = await table.list([process.ppid])
    const earlier = process.platform === 'darwin' ? 'Mon Dec  7 08:00:01 2020' : start
    expect(await createProcessWatch().check([{ pid, start: earlier }], 0)).toEqual(['gone'])
  })

  it('do not pass for a process that ran before they started', async () => {
    const { pid } = await startIdleChild()
    const ids = [Date.now(), Date.now() - 60_000].map((ranAt) => ({ pid, ranAt }))
    expect(await createProcessWatch().check(ids, 0)).toEqual(['alive', 'gone'])
  })

  it('are unknown by a start in a strange form, or by a number that is no pid', async () => {
    const ids = [{ pid: process.pid, start: 'noon' }, ...[0, -1, 1.5, 2 ** 40].map((pid) => ({ pid }))]
    expect(await createProcessWatch().check(ids, 0)).toEqual(ids.map(() => 'unknown'))
  })

  it.skipIf(process.platform === 'win32')('are gone as zombies', async () => {
    // The shell turns into a program that never collects its child.
    const { output } = await startChild('sh', ['-c', 'sleep 60 & echo $!; exec cat'])
    const pid = Number(output)
    process.kill(pid, 'SIGKILL')
    await expect.poll(() => createProcessWatch().check([{ pid }], 0), { timeout: 20_000 }).toEqual(['gone'])
  })

  it.skipIf(process.platform === 'win32')('tell their folder, and only the variables asked for', async () => {
    const cwd = scratchFolder()
    const { pid } = await startIdleChild([], { cwd, env: { ...process.env, WANTED: 'é b', KEY: 'secret' } })
    expect(await table.cwd(pid)).toBe(cwd)
    expect(await table.variables(pid, ['WANTED', 'UNSET'])).toEqual({ WANTED: 'é b' })
  })
})

describe('a watch on a table that is costly to ask', () => {
  const ids = [{ pid: process.pid }, { pid: process.ppid }]

  function costlyWatch(answer = (pids) => pids.map((pid) => ({ pid, startedAt: 0 }))) {
    const asked = []
    const list = async (pids) => {
      asked.push(pids)
      return answer(pids)
    }
    return { asked, watch: createProcessWatch({ trustMs: 600_000, list }) }
  }

  it('asks once for all, and again only when the answer has aged', async () => {
    const { asked, watch } = costlyWatch()
    for (let now = 0; now < 600_000; now += 1000) await watch.check(ids, now)
    expect(asked).toEqual([[process.pid, process.ppid]])
    expect(await watch.check(ids, 600_000)).toEqual(['alive', 'alive'])
    expect(asked).toHaveLength(2)
  })

  it('asks again after a pause, in which a pid may have been reused', async () => {
    const { asked, watch } = costlyWatch()
    await watch.check(ids, 0)
    await watch.check(ids, 60_000)
    expect(asked).toHaveLength(2)
  })

  it('answers unknown when the table fails, and does not ask each second', async () => {
    const { asked, watch } = costlyWatch(() => undefined)
    await watch.check(ids, 0)
    expect(await watch.check(ids, 1000)).toEqual(['unknown', 'unknown'])
    expect(asked).toHaveLength(1)
  })
})
