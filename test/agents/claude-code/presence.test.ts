import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { openPresence } from '../../../src/agents/claude-code/presence/index.ts'
import { systemProcesses } from '../../../src/os/processes.ts'
import { pendingRequestsFolder } from '../../../src/store/hook-files.ts'
import { readPendingRequest, writePendingRequest } from '../../../src/store/hook-payloads.ts'
import { beckonPaths } from '../../../src/store/paths.ts'
import { defaultSettings } from '../../../src/store/settings-schema.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, write, writeStatus } from './home.ts'
import { FIXTURES, SESSION, START } from './rows.ts'

vi.mock('node:fs', async (original) => {
  const fs = await original()
  return { ...fs, readFileSync: vi.fn(fs.readFileSync) }
})

const SOMEONE = { pid: 4242 }
const ASKING = { status: 'waiting', waitingFor: 'permission prompt' }

function open({ home = scratchFolder(), local = true, sources = 'all' } = {}) {
  const source = openPresence({
    root: { path: home, local },
    settings: defaultSettings(),
    sources,
    wake() {},
  })
  const read = (now = START) => source.read([], now)
  return { home, source, read, look: async (now) => (await read(now)).sessions.get(SESSION) }
}

describe('activity', () => {
  test.each([
    ['busy', undefined, 'busy'],
    ['idle', undefined, 'idle'],
    ['shell', undefined, 'idle'],
    ['waiting', 'dialog open', 'idle'],
    ['waiting', 'permission prompt', 'approval'],
    ['waiting', 'approve Bash', 'approval'],
    ['waiting', 'sandbox request', 'approval'],
    ['waiting', undefined, 'approval'],
    ['waiting', 'input needed', 'question'],
    ['waiting', 'something new', 'question'],
    ['something new', undefined, undefined],
    [undefined, undefined, undefined],
  ])('for status %s and %s is %s', async (status, waitingFor, kind) => {
    const { home, look } = open({ sources: 'files' })
    writeStatus(home, SOMEONE, { status, waitingFor, statusUpdatedAt: START + 5 })
    expect(await look()).toEqual({
      owner: 'unknown',
      startedAt: START,
      activity: kind && { kind, since: START + 5, coversSubagents: true },
    })
  })

  test('is that of the later of two real files for one session', async () => {
    const { sessions, loaded } = await open({ home: join(FIXTURES, 'resumed-idle'), sources: 'files' }).read()
    expect([...sessions.values()]).toMatchObject([{ activity: { kind: 'idle' } }])
    expect(loaded).toEqual([...sessions.keys()])
  })
})

describe('status files', () => {
  const filesRead = (home) =>
    readFileSync.mock.calls.map(([file]) => file).filter((file) => `${file}`.startsWith(home))

  test('are read once until they change, and the secrets beside them never', async () => {
    const { home, read } = open()
    const file = writeStatus(home, SOMEONE, { status: 'busy' })
    const key = write(join(home, 'sessions', '4242.0a1b.key'), 'secret')
    write(join(home, 'sessions', 'notes.json'), '{}')
    symlinkSync(key, join(home, 'sessions', '7.json'))
    mkdirSync(join(home, 'sessions', '8.json'))
    await read()
    expect((await read()).problems).toEqual([])
    expect(filesRead(home)).toEqual([file])
    writeStatus(home, SOMEONE, ASKING)
    await read()
    expect(filesRead(home)).toEqual([file, file])
  })

  test.each(['', '{"pid":1,"sessionId":"11'])('that are half written (%j) change nothing', async (half) => {
    const { home, look } = open()
    const owner = await startOwner()
    const file = writeStatus(home, owner, ASKING)
    const before = await look()
    write(file, half)
    expect(await look()).toEqual(before)
    writeStatus(home, owner, { status: 'busy' })
    expect(await look()).toMatchObject({ owner: 'alive', activity: { kind: 'busy' } })
  })

  test('may be missing altogether, but a folder that cannot be read is a problem', async () => {
    const { home, read, source } = open()
    expect(await read()).toEqual({ sessions: new Map(), loaded: [], problems: [] })
    const path = write(join(home, 'sessions'), '')
    expect((await read()).problems).toMatchObject([{ code: 'unreadable', agent: 'claude-code', path }])
    expect(source.watchFolders).toContain(path)
  })
})

describe('the owner', () => {
  test('lives until it is killed, and its last status stands even once its file is swept up', async () => {
    const { home, look, read } = open()
    const owner = await startOwner()
    const file = writeStatus(home, owner, ASKING)
    expect(await look()).toMatchObject({ owner: 'alive', pid: owner.pid })
    await owner.kill()
    const dead = {
      owner: 'gone',
      startedAt: START,
      activity: { kind: 'approval', since: START, coversSubagents: true },
    }
    expect(await look()).toEqual(dead)
    expect((await read()).loaded).toEqual([])
    rmSync(file)
    expect(await look()).toEqual(dead)
  })

  test('is gone where its pid has passed to another process', async () => {
    const { home, look } = open()
    const [{ start }] = await systemProcesses().list([1])
    writeStatus(home, { ...(await startOwner()), procStart: start })
    expect((await look()).owner).toBe('gone')
  })

  test.each([
    ['removes its file', (_home, _owner, file) => rmSync(file)],
    ['moves on to another session', (home, owner) => writeStatus(home, owner, { sessionId: 'next' })],
  ])('has left on purpose when it %s, which is remembered for a day', async (_, leave) => {
    const { home, look } = open()
    const owner = await startOwner()
    const file = writeStatus(home, owner, { status: 'busy' })
    await look()
    leave(home, owner, file)
    expect(await look()).toEqual({ owner: 'gone', deliberateExit: true })
    expect(await look(START + 23 * 3_600_000)).toEqual({ owner: 'gone', deliberateExit: true })
    expect(await look(START + 25 * 3_600_000)).toBeUndefined()
  })

  test('of a resumed session is the new process, also once that has left', async () => {
    const { home, look } = open()
    const [first, second] = [await startOwner(), await startOwner()]
    writeStatus(home, first, { status: 'busy' })
    await first.kill()
    const file = writeStatus(home, second, { startedAt: START + 1 })
    expect(await look()).toMatchObject({ owner: 'alive', pid: second.pid })
    rmSync(file)
    expect(await look()).toEqual({ owner: 'gone', deliberateExit: true })
  })

  test('of a session open twice is the one that stays', async () => {
    const { home, look } = open()
    const [first, second] = [await startOwner(), await startOwner()]
    writeStatus(home, first)
    const file = writeStatus(home, second, { startedAt: START + 1 })
    await look()
    rmSync(file)
    expect(await look()).toMatchObject({ owner: 'alive', pid: first.pid })
  })

  test.each([
    ['in a container', {}, { pidDomain: 'linux:0123:pid:[4026532585]' }],
    ['on another machine', { local: false }, {}],
    ['where only files are asked', { sources: 'files' }, {}],
  ])('is unknown %s', async (_, options, members) => {
    const { home, look } = open(options)
    const owner = await startOwner()
    writeStatus(home, owner, { ...ASKING, ...members })
    await owner.kill()
    expect(await look()).toMatchObject({ owner: 'unknown', pid: undefined, activity: { kind: 'approval' } })
  })
})

describe('a request handed over by the hook', () => {
  const handOver = (at, command = 'git push -f') =>
    writePendingRequest(beckonPaths().data, { sessionId: SESSION, tool: 'Bash', input: { command }, at })

  async function commandOf({ home, look }, members) {
    writeStatus(home, SOMEONE, { ...ASKING, ...members })
    return (await look()).activity.call?.commands[0].text
  }

  beforeEach(() => rmSync(pendingRequestsFolder(beckonPaths().data), { recursive: true, force: true }))

  test.each([-200, 400])('joins a wait that began %i ms from it', async (offset) => {
    handOver(START + offset)
    expect(await commandOf(open())).toBe('git push -f')
  })

  test('never joins a later wait, however soon that begins', async () => {
    const presence = open()
    handOver(START)
    expect(await commandOf(presence)).toBe('git push -f')
    expect(await commandOf(presence, { statusUpdatedAt: START + 700 })).toBeUndefined()
    expect(await commandOf(open(), { statusUpdatedAt: START + 5000 })).toBeUndefined()
    handOver(START + 710, 'ls')
    expect(await commandOf(presence, { statusUpdatedAt: START + 700 })).toBe('ls')
  })

  test.each([
    ['still asked about after two days', ASKING, 48 * 3600, true],
    ['about to be asked about', { status: 'busy', statusUpdatedAt: START - 9000 }, 5, true],
    ['answered', { status: 'idle', statusUpdatedAt: START + 2000 }, 5, false],
    ['of a session that is not seen, after an hour', undefined, 3600, true],
    ['of a session that is not seen, after a day', undefined, 25 * 3600, false],
  ])('%s: whether it stays on disk', async (_, status, seconds, isKept) => {
    const { home, read } = open({ local: false })
    handOver(START)
    if (status) writeStatus(home, SOMEONE, status)
    await read(START + seconds * 1000)
    expect(readPendingRequest(beckonPaths().data, SESSION) !== undefined).toBe(isKept)
  })

  test('joins no other kind of wait, and is not read where only files are asked', async () => {
    handOver(START)
    expect(await commandOf(open(), { waitingFor: 'sandbox request' })).toBeUndefined()
    expect(await commandOf(open(), { status: 'busy' })).toBeUndefined()
    expect(await commandOf(open({ sources: 'files' }))).toBeUndefined()
  })
})
