/** The real monitor on a database that a real SQLite is writing. */

import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { opencode } from '../../src/agents/opencode/index.ts'
import { eventsAroundTime } from '../../src/history/around.ts'
import { LogReader, nearEnd } from '../../src/sessions/log-reader.ts'
import { Database, MAX_VALUE_BYTES } from '../../src/sessions/stores/sqlite/database.ts'
import { IDLE_SCRIPT, startChild } from '../os/support.ts'
import { beckon, CLI } from '../support/cli.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { folderState } from '../support/folder-state.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { opencodeHome } from '../support/opencode-home.ts'
import { scratchFolder } from '../support/scratch.ts'

const PUSH = { command: 'git push --force' }
const OVERSIZED = `json_set(data, '$.filler', hex(zeroblob(${MAX_VALUE_BYTES})))`

async function watchedHome({ local = false } = {}) {
  const clock = fakeClock()
  const home = await opencodeHome(clock.now)
  const watch = await watchRoots([rootOf('opencode', home.path, local)], { clock })
  const after = async (ms) => {
    await watch.pass(ms)
    return watch.verdicts()
  }
  return { ...home, ...watch, after, codes: () => watch.problems().map(({ code }) => code) }
}

describe('approvals', () => {
  test('a destructive command is red until it starts, and is told once', async () => {
    const { session, after, notified } = await watchedHome()
    const shop = await session()
    const push = await shop.calling('bash', PUSH)
    expect(await after(1000)).toEqual(['running/tool'])
    shop.ask('bash', PUSH.command)
    expect(await after(2000)).toEqual(['dangerous/destructive'])
    await push.start()
    expect(await after(10_000)).toEqual(['running/tool'])
    expect(notified()).toEqual(['dangerous/destructive'])
  })

  test('an ask that `--auto` answers is never red', async () => {
    const { session, after, changes } = await watchedHome()
    const shop = await session()
    const push = await shop.calling('bash', PUSH)
    shop.ask('bash', PUSH.command)
    await after(1700)
    await push.start()
    await after(10_000)
    expect(new Set(changes.map(({ session }) => session.state))).toEqual(new Set(['running']))
  })

  test("an ask for another command, or from another window, is not this call's", async () => {
    const { session, after } = await watchedHome()
    const shop = await session()
    await shop.calling('bash', PUSH)
    shop.ask('bash', 'touch notes.txt')
    ;(await session({ run: 'run2' })).ask('bash', PUSH.command)
    expect(await after(10_000)).toEqual(['running/tool'])
  })

  test('an MCP tool, whose answer no file shows, is only probably waiting, and only after a minute', async () => {
    const { session, after, monitor } = await watchedHome()
    const shop = await session()
    await shop.calling('probe_ping', {})
    shop.ask('probe_ping', '*')
    expect(await after(50_000)).toEqual(['running/tool'])
    expect(await after(15_000)).toEqual(['waiting/approval'])
    expect(monitor.snapshot().sessions[0].evidence.basis).toBe('inferred')
  })
})

test('a session is no younger for a later write that adds nothing to it', async () => {
  const { session, after, monitor, clock } = await watchedHome()
  const calledAt = clock.now()
  const shop = await session()
  await shop.calling('bash', { command: 'make' })
  await after(0)
  await after(40_000)
  shop.ask('read', 'notes.txt')
  await after(1000)
  expect(monitor.snapshot().sessions[0].lastEventAt).toBe(calledAt)
})

test('a queued prompt that Esc leaves unanswered opens no turn', async () => {
  const { session, after } = await watchedHome()
  const shop = await session()
  await shop.prompt('Build it')
  const reply = await shop.reply()
  await after(1000)
  await shop.prompt('And then test it')
  await after(1000)
  await reply.finish({ error: { name: 'MessageAbortedError' } })
  expect(await after(900_000)).toEqual(['idle/interrupted'])
})

test('retries come from the text log alone', async () => {
  const { session, after } = await watchedHome()
  const shop = await session()
  await shop.prompt('Build it')
  await shop.reply()
  for (let retries = 0; retries < 3; retries++) {
    expect(await after(70_000)).toEqual(['running/working'])
    shop.failRequest()
  }
  expect(await after(1000)).toEqual(['erroring/retrying'])
})

test('a reader that follows a session gets each event once, as one that comes later does', async () => {
  const clock = fakeClock()
  const shop = await (await opencodeHome(clock.now)).session()
  const open = () => {
    const events = []
    const reader = new LogReader({
      agent: opencode,
      file: shop.source,
      shellTools: [],
      onEvent: (event) => events.push(event),
    })
    return () => reader.readToEnd().then(() => events)
  }
  const follow = open()
  const step = async (write) => {
    clock.advance(100)
    const written = await write()
    await follow()
    return written
  }
  for (const text of ['One', 'Two']) {
    await step(() => shop.prompt(text))
    const reply = await step(shop.reply)
    const call = await step(() => reply.call('bash', { command: 'ls' }))
    for (const write of [call.start, call.end, () => reply.finish({ finish: 'tool-calls' })])
      await step(write)
    await step((await step(shop.reply)).finish)
  }
  expect(await follow()).toHaveLength(13)
  expect(await follow()).toEqual(await open()())
})

test('a long session is read from near its end, or from a time', async () => {
  const clock = fakeClock()
  const shop = await (await opencodeHome(clock.now)).session()
  const start = clock.now()
  for (let turn = 0; turn < 40; turn++, clock.advance(600_000)) {
    await shop.prompt(`Turn ${turn}`)
    await (await shop.reply()).finish()
  }
  const seen = []
  const onEvent = ({ kind, text }) => (kind === 'gap' || kind === 'prompt') && seen.push(text ?? kind)
  await new LogReader({
    agent: opencode,
    file: shop.source,
    shellTools: [],
    from: nearEnd(32 * 1024),
    onEvent,
  }).readToEnd()
  expect(seen).toEqual(['gap', 'Turn 38', 'Turn 39'])
  const lines = await eventsAroundTime(opencode, [shop.source], start + 20 * 600_000, { shellTools: [] })
  expect(JSON.stringify(lines)).toMatch(/Turn 19.*Turn 20.*Turn 21/)
})

test('a poll with no change runs no query', async () => {
  const { session, after } = await watchedHome()
  await (await session()).calling('bash', PUSH)
  const reads = vi.spyOn(Database.prototype, 'read')
  onTestFinished(() => reads.mockRestore())
  // A stamp changes once more just after a commit.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 })
  onTestFinished(() => vi.useRealTimers())
  await after(1000)
  expect(reads).toHaveBeenCalled()
  reads.mockClear()
  expect(await after(60_000)).toEqual(['running/tool'])
  expect(reads).not.toHaveBeenCalled()
})

describe('bad input', () => {
  test('an oversized result is a problem, and its call is never overdue', async () => {
    const { session, writer, after, codes } = await watchedHome()
    await (await (await session()).calling('bash', { command: 'cat dump' })).start()
    await after(1000)
    await writer.run(`update part set data = ${OVERSIZED} where data ->> 'type' = 'tool';`)
    expect((await after(3_600_000))[0]).toMatch(/^(running|idle)/)
    expect(codes()).toEqual(['oversized'])
  })

  test("a prompt's oversized diffs change nothing", async () => {
    const { session, writer, after, codes } = await watchedHome()
    const shop = await session()
    await shop.prompt('Add the data')
    await (await shop.reply()).finish()
    await writer.run(`update message set data = ${OVERSIZED} where data ->> 'role' = 'user';`)
    expect([await after(10_000), codes()]).toEqual([['waiting/handed-back'], []])
  })

  test.each([
    ['alter table session rename to chat', 'no session table'],
    ['alter table part rename column data to body', 'no such column: data'],
    ['create table session_v3 (id)', 'session_v3'],
  ])('after `%s`, the format is named as unknown', async (sql, detail) => {
    const { session, writer, after, problems } = await watchedHome()
    await (await session()).calling('bash', PUSH)
    await after(1000)
    await writer.run(`${sql};`)
    expect(await after(60_000)).toEqual(['running/tool'])
    expect(problems()).toContainEqual(expect.objectContaining({ code: 'unknown-format', detail }))
  })

  test('parts of unknown types are named, and raise no alarm', async () => {
    const { session, after, codes } = await watchedHome()
    const shop = await session()
    await shop.prompt('Build it')
    const reply = await shop.reply()
    for (let parts = 0; parts < 10; parts++) await reply.part({ type: 'from-the-future' })
    expect([await after(900_000), codes()]).toEqual([['idle/unknown'], ['not-understood']])
  })

  test('a damaged database is named, and an empty one is waited for', async () => {
    const { path, after, codes } = await watchedHome()
    writeFileSync(join(path, 'opencode-dev.db'), '')
    expect([await after(1000), codes()]).toEqual([[], []])
    writeFileSync(join(path, 'opencode-dev.db'), 'Dear diary, '.repeat(100))
    expect([await after(1000), codes()]).toEqual([[], ['unreadable']])
  })

  test('a deleted session goes, and leaves no problem', async () => {
    const { session, writer, after, codes } = await watchedHome()
    await (await session()).calling('bash', PUSH)
    await after(1000)
    await writer.run('delete from session;')
    expect([await after(1000), codes()]).toEqual([[], []])
  })
})

describe('processes', () => {
  async function startOpencode(home, cwd, ...args) {
    const program = join(scratchFolder(), 'opencode')
    writeFileSync(program, IDLE_SCRIPT)
    return startChild(process.execPath, [program, ...args], {
      cwd,
      env: { ...process.env, XDG_DATA_HOME: join(home, '..') },
    })
  }

  async function setUp() {
    // A minute ahead of the real one, as processes that start during the test have real times.
    const clock = fakeClock(Date.now() + 60_000)
    const home = await opencodeHome(clock.now, join(scratchFolder(), 'opencode'))
    const watch = await watchRoots([rootOf('opencode', home.path)], { clock })
    const expectSession = (expected) =>
      expect
        .poll(() => watch.pass(1000).then(() => watch.monitor.snapshot().sessions), { timeout: 20_000 })
        .toMatchObject([expected])
    return { ...home, clock, cwd: scratchFolder(), expectSession }
  }

  test('a killed window is noticed although an older one stays open in its folder', async () => {
    const { path, cwd, session, clock, expectSession } = await setUp()
    await startOpencode(path, cwd)
    const between = Date.now()
    await vi.waitUntil(() => Date.now() > between + 1500, { timeout: 5000 })
    const window = await startOpencode(path, cwd)
    // The session's process opened its project when only the second window was under two minutes old.
    clock.jump(between + 120_700 - clock.now())
    await (await (await session({ cwd })).calling('bash', { command: 'make' })).start()
    await expectSession({ owner: 'alive' })
    await window.kill()
    await expectSession({ state: 'erroring', reason: 'died' })
  })

  test('a server runs the sessions of any folder', async () => {
    const { path, cwd, session, expectSession } = await setUp()
    const server = await startOpencode(path, scratchFolder(), 'serve', '--service')
    await (await (await session({ cwd })).calling('bash', { command: 'make' })).start()
    await expectSession({ owner: 'alive' })
    await server.kill()
    await expectSession({ state: 'erroring', reason: 'died' })
  })
})

describe('the command', () => {
  async function pendingPush(path) {
    const home = await opencodeHome(() => Date.now() - 10_000, path)
    const shop = await home.session()
    await shop.calling('bash', PUSH)
    shop.ask('bash', PUSH.command)
    return { ...home, id: shop.id }
  }

  function traced(env, ...args) {
    const trace = join(scratchFolder(), 'trace')
    const calls = ['-f', '-y', '-o', trace, '-e', 'trace=%file,fcntl,flock']
    execFileSync('strace', [...calls, process.execPath, CLI, ...args], { env: { ...process.env, ...env } })
    return readFileSync(trace, 'utf8').split('\n')
  }

  test('opens only the database and the text log, for reading, and changes nothing', async () => {
    const data = scratchFolder()
    const { path, id } = await pendingPush(join(data, 'opencode'))
    const env = { XDG_DATA_HOME: data, XDG_STATE_HOME: data, XDG_CONFIG_HOME: data }
    for (const secret of ['auth.json', 'mcp-auth.json', 'service.json'])
      writeFileSync(join(path, secret), '{"key":"sk-secret"}')
    const before = folderState(path)
    const calls = [['status'], ['report', id], ['replay', path]]
      .flatMap((args) => traced(env, ...args))
      .filter((call) => call.includes(path))
    const opened = calls
      .filter((call) => call.includes('openat('))
      .map((call) => /"(.*?)"/.exec(call)[1].replace(path, '.'))
    expect(new Set(opened)).toEqual(
      new Set(['.', './log', './log/opencode.log', './opencode.db', './opencode.db-wal']),
    )
    expect(
      calls.filter((call) => /O_RDWR|O_WRONLY|O_CREAT|LK|flock/.test(call.replaceAll(/AT_SYMLINK\w+/g, ''))),
    ).toEqual([])
    expect(folderState(path)).toEqual(before)
  })

  test('does not load SQLite while there is no database', () => {
    const data = scratchFolder()
    mkdirSync(join(data, 'opencode'))
    expect(traced({ XDG_DATA_HOME: data }, 'status').join('\n')).not.toContain('sqlite3.wasm')
  })

  test('follows and remembers OPENCODE_DB, with the text log in its usual place', async () => {
    const { database, writer } = await pendingPush(join(homedir(), '.local/share/opencode'))
    await writer.close()
    const moved = join(scratchFolder(), 'my #1.sqlite')
    renameSync(database, moved)
    for (const env of [{ OPENCODE_DB: moved }, {}]) {
      const { stdout } = await beckon(['status', '--json'], { env })
      expect(JSON.parse(stdout)).toMatchObject({ sessions: [{ state: 'dangerous' }], problems: [] })
    }
  })
})
