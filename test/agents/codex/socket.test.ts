import { describe, expect, it } from 'vitest'
import { eventually, openHome } from './home.ts'
import { START, THREAD } from './rows.ts'
import { active, startServer } from './server.ts'

const OPENING = ['initialize', 'initialized', 'thread/loaded/list', 'thread/read']

async function connected(status = active()) {
  const opened = openHome()
  const server = await startServer(opened.home, [{ id: THREAD, status }])
  const becomes = (seconds, expected) =>
    eventually(async () => expect(await opened.look(seconds)).toEqual(expected))
  await eventually(async () => expect((await opened.look())?.activity).toBeDefined())
  return { ...opened, server, becomes }
}

// Node has no Unix sockets on Windows.
describe.skipIf(process.platform === 'win32')("the background server's socket", () => {
  it.each([
    [active('waitingOnApproval'), 'approval'],
    [active('waitingOnUserInput'), 'question'],
    [active(), 'busy'],
    [{ type: 'idle' }, 'idle'],
    [{ type: 'systemError' }, 'idle'],
  ])('shows %j as %s', async (status, kind) => {
    const { look } = await connected(status)
    expect(await look(5)).toEqual({ owner: 'alive', activity: { kind, since: START, foundSo: true } })
  })

  it('wakes the monitor with a pushed change, and asks nothing more', async () => {
    const { server, wake, look } = await connected()
    wake.mockClear()
    server.setStatus(THREAD, active('waitingOnApproval'))
    await eventually(() => expect(wake).toHaveBeenCalled())
    expect((await look(9)).activity).toEqual({ kind: 'approval', since: START + 9000, foundSo: false })
    expect(server.received.map(({ method }) => method)).toEqual(OPENING)
  })

  it('never answers a request', async () => {
    const { server, becomes } = await connected()
    server.push({ id: 1, method: 'item/commandExecution/requestApproval', params: { threadId: THREAD } })
    server.push('not a message')
    // The read of this new thread would come after any answer.
    server.setStatus('another', active())
    await eventually(() => expect(server.received.length).toBeGreaterThan(OPENING.length))
    expect(server.received.map(({ method }) => method)).toEqual([...OPENING, 'thread/read'])
    await becomes(1, { owner: 'alive', activity: { kind: 'busy', since: START, foundSo: true } })
  })

  it("introduces itself under a name that leaves the user's requests as they are", async () => {
    const { server } = await connected()
    expect(server.received[0].params.clientInfo).toMatchObject({
      name: 'codex_app_server_daemon',
      title: 'Beckon',
    })
  })

  it("gets out of a sub-agent's subscription by reconnecting, once, with no gap in the status", async () => {
    const { server, look } = await connected(active('waitingOnApproval'))
    const before = await look()
    const looks = []
    server.push({ method: 'turn/started', params: { threadId: THREAD } })
    await eventually(async () => {
      looks.push(await look(1))
      expect([server.connections, server.clients.size]).toEqual([2, 1])
    })
    expect([...looks, await look(2)]).toEqual([before, ...looks.map(() => before)])

    server.push({ method: 'turn/started', params: { threadId: THREAD } })
    server.setStatus(THREAD, active())
    await eventually(async () => expect((await look(3)).activity.kind).toBe('busy'))
    expect(server.received.map(({ method }) => method)).toEqual([...OPENING, ...OPENING])
  })

  it('claims nothing from a status that it does not know', async () => {
    const { server, becomes } = await connected()
    server.setStatus(THREAD, active('waitingOnSomethingNew'))
    await becomes(1, { owner: 'alive' })
  })

  it('forgets a thread that is unloaded', async () => {
    const { server, becomes } = await connected()
    server.setStatus(THREAD, { type: 'notLoaded' })
    await becomes(1, { owner: 'unknown' })
  })

  it('leaves the rest to inference when it is lost, and finds a new server at once', async () => {
    const { home, server, locks, becomes } = await connected(active('waitingOnApproval'))
    locks.hold(THREAD, 7)
    server.stop()
    await becomes(0, { owner: 'alive', pid: 7 })
    await startServer(home, [{ id: THREAD, status: active() }])
    await becomes(0, {
      owner: 'alive',
      workerPid: 7,
      activity: { kind: 'busy', since: START, foundSo: true },
    })
  })

  it('is tried ever more slowly while it hangs up', async () => {
    const { server, look, becomes } = await connected()
    const triedAt = []
    for (let second = 1; second <= 20; second++) {
      server.hangUp()
      await becomes(second - 1, { owner: 'unknown' })
      if (![1, 3, 7, 15].includes(second)) await look(second)
      else await eventually(async () => expect((await look(second)).activity).toBeDefined())
      if (server.connections > triedAt.length + 1) triedAt.push(second)
    }
    expect(triedAt).toEqual([1, 3, 7, 15])
  })

  it('does not hold up a look when it never answers', async () => {
    const { home, look } = openHome()
    await startServer(home, [], { answers: false })
    expect(await look()).toBeUndefined()
  })

  it('is let go on closing', async () => {
    const { server, source } = await connected()
    source.close()
    await eventually(() => expect(server.clients.size).toBe(0))
  })

  it.each([{ codexSocket: false }, { local: false }, { sources: 'files' }])(
    'is not touched with %j',
    async (options) => {
      const { home, look } = openHome(options)
      const server = await startServer(home, [{ id: THREAD, status: active() }])
      expect(await look()).toBeUndefined()
      expect(server.connections).toBe(0)
    },
  )
})
