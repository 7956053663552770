import { describe, expect, it } from 'vitest'
import { beckon } from '../../support/cli.ts'
import { eventually, lockTable } from './home.ts'
import { recordedHome, recordedRollouts } from './rows.ts'
import { active, recordedThreads, startServer } from './server.ts'
import { copyOfRecorded, watchHome } from './watching.ts'

const status = async (home, ...args) =>
  JSON.parse((await beckon(['status', '--json', ...args], { env: { CODEX_HOME: home } })).stdout)

describe('a recorded session whose owner goes', () => {
  it.each([
    ['clean-exit-later', 1798693664722, 'release', 'idle/closed'],
    ['exec-mode-ended', 1798693844187, 'release', 'idle/closed'],
    ['hooks-approved', 1798693790698, 'release', 'idle/closed'],
    ['killed-mid-tool', 1798693828039, 'kill', 'erroring/died'],
    ['plain-killed-mid-tool', 1798693764170, 'kill', 'erroring/died'],
  ])('%s at %i, by a %s, is %s', async (name, now, leave, verdict) => {
    const home = copyOfRecorded(name)
    const { id } = recordedRollouts(name)[0][0].payload
    const locks = lockTable(home)
    locks.hold(id)
    const { pass, verdicts, notified } = await watchHome(home, { now, locks })
    expect(verdicts()).not.toEqual([verdict])
    locks[leave](id)
    await pass(10_000)
    expect(verdicts()).toEqual([verdict])
    expect(notified()).toEqual(leave === 'kill' ? [verdict] : [])
  })
})

// Node has no Unix sockets on Windows.
describe.skipIf(process.platform === 'win32')('a recorded session on the background server', () => {
  async function watchServed(name, now) {
    const home = copyOfRecorded(name)
    const threads = recordedThreads(home)
    const server = await startServer(home, threads)
    const locks = lockTable(home)
    for (const { id, ephemeral } of threads) if (!ephemeral) locks.hold(id)
    const watch = await watchHome(home, { now, locks })
    const becomes = (verdict) => eventually(() => expect(watch.verdicts()).toEqual([verdict]))
    return { ...watch, threads, server, becomes }
  }

  it.each([
    ['hooks-pending', 1798693703607, 'dangerous/destructive'],
    ['pending-force-push', 1798693579466, 'dangerous/destructive'],
    ['pending-harmless', 1798693816094, 'waiting/approval'],
    ['pending-rm-rf', 1798693726197, 'dangerous/destructive'],
    ['resumed-idle', 1798693844260, 'idle/interrupted'],
    ['subagent-pending-rm-rf', 1798693719408, 'dangerous/destructive'],
    ['tui-killed-while-pending', 1798693762582, 'dangerous/destructive'],
  ])('%s at %i is %s', async (name, now, verdict) => {
    const { becomes, notified, server, threads } = await watchServed(name, now)
    await becomes(verdict)
    expect(notified()).toEqual([])
    expect(server.received.map(({ method }) => method)).toEqual([
      'initialize',
      'initialized',
      'thread/loaded/list',
      ...threads.map(() => 'thread/read'),
    ])
  })

  it('runs once approved, where its files alone would suggest a prompt', async () => {
    const { becomes, pass, server, threads } = await watchServed('pending-force-push', 1798693579466)
    await becomes('dangerous/destructive')
    server.setStatus(threads[0].id, active())
    await becomes('running/tool')
    await pass(90_000)
    await becomes('running/tool')
  })

  it('goes back to inference when the socket is lost', async () => {
    const { becomes, pass, server, monitor } = await watchServed('pending-force-push', 1798693579466)
    await becomes('dangerous/destructive')
    server.stop()
    await becomes('running/tool')
    await pass(60_000)
    expect(monitor.snapshot().sessions).toMatchObject([
      { state: 'dangerous', evidence: { basis: 'inferred' } },
    ])
  })

  it('is closed, not dead, when the server is killed at a prompt', async () => {
    const { becomes, pass, server, locks, threads } = await watchServed('pending-force-push', 1798693579466)
    await becomes('dangerous/destructive')
    locks.kill(threads[0].id)
    server.stop()
    await becomes('idle/closed')
    await pass(10_000)
    await becomes('idle/closed')
  })
})

it('reads a compressed rollout', async () => {
  const { sessions, problems } = await status(recordedHome('compressed'), '--at', '1798693867141')
  expect(sessions).toMatchObject([{ agent: 'codex', title: 'Delete the build folder', reason: 'closed' }])
  expect(problems).toEqual([])
})
