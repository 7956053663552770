import { spawnSync } from 'node:child_process'
import { describe, expect, it, vi } from 'vitest'
import { Terminals } from '../../../src/agents/codex/presence/terminals.ts'
import { eventually, openHome, writeServerPid } from './home.ts'
import { THREAD } from './rows.ts'

const FREE = { state: 'free' }

describe("a thread's owner", () => {
  it('is whoever holds its lock', async () => {
    const { locks, read } = openHome()
    locks.hold(THREAD, 77)
    locks.hold('.coordination')
    const { sessions, loaded } = await read()
    expect(sessions).toEqual(new Map([[THREAD, { owner: 'alive', pid: 77 }]]))
    expect(loaded).toEqual([THREAD])
  })

  it('leads to no terminal when it is the shared server', async () => {
    const { home, locks, look } = openHome()
    writeServerPid(home, 77)
    locks.hold(THREAD, 77)
    expect(await look()).toEqual({ owner: 'alive', workerPid: 77 })
  })

  it('left on purpose if the lock file went, and comes back with a resume', async () => {
    const { locks, look } = openHome()
    locks.hold(THREAD)
    await look()
    locks.release(THREAD)
    expect(await look(1)).toEqual({ owner: 'gone', deliberateExit: true })
    locks.hold(THREAD)
    expect((await look(2)).owner).toBe('alive')
  })

  it('was killed if the file stayed, also once another Codex has swept that away', async () => {
    const { locks, look } = openHome()
    locks.hold(THREAD)
    await look()
    locks.kill(THREAD)
    expect(await look(1)).toEqual({ owner: 'gone' })
    locks.release(THREAD)
    expect(await look(2)).toEqual({ owner: 'gone' })
  })

  it('is unknown without a lock file, as early releases have none', async () => {
    const { locks, look } = openHome()
    locks.hold('another')
    expect(await look()).toBeUndefined()
  })

  it('is unknown where locks cannot be seen', async () => {
    const { locks, look } = openHome()
    locks.hold(THREAD)
    await look()
    locks.set(THREAD, { state: 'unknown' })
    expect(await look(1)).toEqual({ owner: 'unknown' })
  })

  it('is gone without having been seen only if the server is dead', async () => {
    const { home, locks, look } = openHome()
    locks.set(THREAD, FREE)
    expect(await look()).toEqual({ owner: 'unknown' })
    writeServerPid(home, process.pid)
    expect(await look(1)).toEqual({ owner: 'unknown' })
    writeServerPid(home, spawnSync(process.execPath, ['-v']).pid)
    expect(await look(2)).toEqual({ owner: 'gone' })
  })

  it.each([{ local: false }, { sources: 'files' }])('is not looked for with %j', async (options) => {
    const { locks, look } = openHome(options)
    locks.hold(THREAD)
    expect(await look()).toBeUndefined()
  })
})

describe('the terminal of a thread on the server', () => {
  const client = (pid, folder, ...args) => ({
    pid,
    folder,
    command: ['/opt/bin/codex', ...args],
    tty: '/dev/pts/1',
  })

  it.each([
    ['is the one Codex in its folder', ['/a', '/b'], [client(1, '/a', 'resume'), client(2, '/b')], 1],
    ['is not the server', ['/a'], [client(1, '/a', 'app-server'), client(2, '/a')], 2],
    ['is not a Codex that runs its own thread', ['/a'], [client(1, '/a', '--no-daemon')], undefined],
    ['is not guessed between two terminals', ['/a'], [client(1, '/a'), client(2, '/a')], undefined],
    ['is not guessed between two threads', ['/a', '/a'], [client(1, '/a')], undefined],
  ])('%s', async (_, folders, processes, pid) => {
    const find = async (program) => processes.filter(({ command }) => program.matches(command))
    const wake = vi.fn()
    const terminals = new Terminals({ find }, wake)
    const served = new Map(folders.map((cwd, index) => [`thread ${index}`, { cwd }]))
    terminals.of(served)
    await eventually(() => expect(wake).toHaveBeenCalled())
    expect(terminals.of(served).get('thread 0')).toBe(pid)
  })
})
