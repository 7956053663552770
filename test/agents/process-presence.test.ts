import { EventEmitter, once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { openPresence as openClaudePresence } from '../../src/agents/claude-code/presence/index.ts'
import { entryPoint } from '../../src/agents/shared/processes/find.ts'
import { openProcesses } from '../../src/agents/shared/processes/local.ts'
import { processPresence } from '../../src/agents/shared/processes/presence.ts'
import { systemProcesses } from '../../src/os/processes.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { IDLE_SCRIPT, startChild } from '../os/support.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startOwner, writeStatus } from './claude-code/home.ts'
import { SESSION } from './claude-code/rows.ts'

const someAgent = { variables: ['SOME_HOME'], home: ({ SOME_HOME }) => SOME_HOME || '.some' }

const optionsFor = (path, wake = () => {}) => ({
  root: { agent: someAgent, path, local: true },
  settings: defaultSettings(),
  sources: 'all',
  wake,
})

// Windows shows neither the folder nor the environment of another process.
describe.skipIf(process.platform === 'win32')('an agent that stays in its folder', () => {
  const program = {
    matches: (command) => entryPoint(command).path.endsWith('/some-agent.cjs'),
    staysInFolder: true,
  }
  const LAUNCHER = `if (process.argv[2]) { ${IDLE_SCRIPT} }
    else require('node:child_process').spawn(process.execPath, [__filename, 'worker'], { stdio: 'inherit' })`

  function setUp(script = IDLE_SCRIPT) {
    const home = scratchFolder()
    const entry = join(scratchFolder(), 'some-agent.cjs')
    writeFileSync(entry, script)
    const source = processPresence(optionsFor(home), program)
    const logs = []
    return {
      async startIn(name) {
        const cwd = join(home, name)
        mkdirSync(cwd, { recursive: true })
        const agent = await startChild(process.execPath, [entry], {
          cwd,
          env: { ...process.env, SOME_HOME: home },
        })
        logs.push({ id: name, file: join(home, 'one.db'), cwd, lastEventAt: Date.now() })
        return agent
      },
      expectOwners: (owners) =>
        expect
          .poll(async () => Object.fromEntries((await source.read(logs, Date.now())).sessions), {
            timeout: 20_000,
          })
          .toEqual(owners),
    }
  }

  it('owns only the sessions of that folder', async () => {
    const { startIn, expectOwners } = setUp()
    const [shop, blog] = [await startIn('shop'), await startIn('blog')]
    await expectOwners({ shop: { owner: 'alive', pid: shop.pid }, blog: { owner: 'alive', pid: blog.pid } })
    await shop.kill()
    await expectOwners({ shop: { owner: 'gone' }, blog: { owner: 'alive', pid: blog.pid } })
  })

  it('counts as one with the worker that it starts', async () => {
    const { startIn, expectOwners } = setUp(LAUNCHER)
    const { pid } = await startIn('shop')
    await expectOwners({ shop: { owner: 'alive', pid } })
  })
})

describe('a process listing', () => {
  function claudeWith(list) {
    const home = scratchFolder()
    const wake = vi.fn()
    const options = optionsFor(home, wake)
    const source = openClaudePresence(options, openProcesses(options, { ...systemProcesses(), list }))
    return { home, wake, read: () => source.read([], Date.now()) }
  }

  it('that is slow holds back no status file, is a problem, and is used when it comes', async () => {
    vi.useFakeTimers({ toFake: ['performance'] })
    onTestFinished(() => vi.useRealTimers())
    const listing = new EventEmitter()
    const slow = once(listing, 'end')
    const { home, wake, read } = claudeWith((pids) => slow.then(() => systemProcesses().list(pids)))
    const owner = await startOwner()
    writeStatus(home, owner, { status: 'waiting' })
    const first = await read()
    expect(first.sessions.get(SESSION)).toMatchObject({ owner: 'unknown', activity: { kind: 'approval' } })
    expect(first.problems).toEqual([])

    vi.advanceTimersByTime(6000)
    expect((await read()).problems).toEqual([{ code: 'process-list', path: home }])
    listing.emit('end')
    await vi.waitUntil(() => wake.mock.calls.length > 0, { timeout: 20_000 })
    expect((await read()).sessions.get(SESSION)).toMatchObject({ owner: 'alive', pid: owner.pid })
  })

  it('that fails is a problem, and a process that ends is still noticed', async () => {
    const { home, read } = claudeWith(async () => undefined)
    const owner = await startOwner()
    writeStatus(home, owner, { status: 'busy' })
    expect((await read()).problems).toEqual([{ code: 'process-list', path: home }])
    await owner.kill()
    expect((await read()).sessions.get(SESSION).owner).toBe('gone')
  })
})
