import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { pi } from '../../src/agents/pi/index.ts'
import { fixture } from '../history/logs.ts'
import { startChild } from '../os/support.ts'
import { beckon, jsonLines } from '../support/cli.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { atTime, loadPlugin } from '../support/plugin.ts'
import { rowsThatNeed } from '../support/recordings.ts'
import { scratchFolder } from '../support/scratch.ts'

const PROJECT = 'sessions/--tmp-demo-shop-api--'

/** A log that the test writes line by line, under the real monitor. */
async function session({ header = {}, local = false } = {}) {
  const clock = fakeClock()
  const home = scratchFolder()
  mkdirSync(join(home, PROJECT), { recursive: true })
  const file = join(home, PROJECT, '2026-01-01T00-00-00-000Z_s1.jsonl')
  const write = (row) =>
    writeFileSync(file, `${JSON.stringify({ timestamp: new Date(clock.now()), ...row })}\n`, { flag: 'a' })
  const say = (role, message) => write({ type: 'message', id: 'latest', message: { role, ...message } })
  write({ type: 'session', version: 3, id: 's1', cwd: home, ...header })
  say('user', { content: 'Build it' })
  const watch = await watchRoots([rootOf('pi', home, local)], { clock })
  const after = (ms) => watch.pass(ms).then(watch.verdicts)
  return { ...watch, home, write, say, after }
}

const failed = (errorMessage, more = {}) => ({ stopReason: 'error', errorMessage, content: [], ...more })

describe('a failed request', () => {
  test('raises no alarm in the moment before its retry is announced', async () => {
    const { say, write, after, notified } = await session()
    say('assistant', failed('500: Internal server error', { durationMs: 5 }))
    expect(await after(100)).toEqual(['running/working'])
    write({ type: 'context_edit', targetId: 'latest' })
    expect(await after(60_000)).toEqual(['running/working'])
    say('assistant', failed('500: Internal server error', { durationMs: 5 }))
    expect(await after(2000)).toEqual(['erroring/turn-failed'])
    expect(notified()).toEqual(['erroring/turn-failed'])
  })

  test('is waited on for longer in a release that announces no retry', async () => {
    const { say, after } = await session()
    for (let attempt = 1; attempt < 4; attempt++) {
      say('assistant', failed('529 overloaded'))
      expect(await after(30_000)).toEqual(['running/working'])
    }
    say('assistant', failed('529 overloaded'))
    expect(await after(2000)).toEqual(['erroring/turn-failed'])
  })

  test('for a bad key is final in any release', async () => {
    const { say, after, monitor } = await session()
    say('assistant', failed('401: {"message":"Incorrect API key provided"}'))
    expect(await after(2000)).toEqual(['erroring/turn-failed'])
    expect(monitor.snapshot().sessions[0].evidence.failure).toEqual({
      kind: 'access',
      message: 'Incorrect API key provided',
    })
  })

  test.each([
    ['http-429-fatal', ['failed']],
    ['overflow-recovered', ['completed', 'failed', 'completed']],
  ])('ends its turn in the report of %s only if it was final', async (name, outcomes) => {
    const { stdout } = await beckon(['report', '--json'], {
      env: { PI_CODING_AGENT_DIR: fixture(`pi/${name}`) },
    })
    expect(
      JSON.parse(stdout)
        .turns.map(({ outcome }) => outcome)
        .slice(-outcomes.length),
    ).toEqual(outcomes)
  })
})

test('calls that an extension blocked are not failures', async () => {
  const { say, after } = await session()
  for (let id = 0; id < 6; id++) {
    const content = [{ type: 'toolCall', id: `${id}`, name: 'bash', arguments: { command: `touch ${id}` } }]
    say('assistant', { stopReason: 'toolUse', content, durationMs: 5 })
    say('toolResult', { toolCallId: `${id}`, isError: true, content: 'The user said no' })
  }
  expect(await after(40_000)).toEqual(['running/working'])
})

test('a fork is listed only once it has a prompt of its own', async () => {
  const watch = await watchRoots([rootOf('pi', fixture('pi/forked'), false)], {
    clock: fakeClock(1798711087362),
  })
  expect(watch.monitor.snapshot().sessions.map(({ id }) => id)).toEqual([
    '01a2cb87-d8e9-7243-9f56-0f0bd5078874',
  ])
})

test('format 1 is read, and a later format is named', async () => {
  expect((await session({ header: { version: undefined } })).verdicts()).toEqual(['running/working'])
  expect((await session({ header: { version: 4 } })).problems()).toMatchObject([
    { code: 'unknown-format', detail: 'v4' },
  ])
})

test.each([
  ['its variable', (folder) => ({ env: { PI_CODING_AGENT_SESSION_DIR: folder } })],
  ['its settings', (folder) => ({ pi: { sessionDir: folder } })],
  ['both', (folder) => ({ env: { PI_CODING_AGENT_SESSION_DIR: folder }, pi: { sessionDir: folder } })],
  ["Beckon's roots", (folder) => ({ roots: [{ agent: 'pi', path: folder }] })],
])('finds sessions that were moved by %s', async (_, choose) => {
  const [home, folder] = [scratchFolder(), scratchFolder()]
  cpSync(fixture(`pi/pending-question/${PROJECT}`), folder, { recursive: true })
  const { env, pi: settings = {}, roots = [] } = choose(folder)
  writeFileSync(join(home, 'settings.json'), `\uFEFF${JSON.stringify(settings)}`)
  const BECKON_HOME = scratchFolder()
  writeFileSync(join(BECKON_HOME, 'settings.json'), JSON.stringify({ roots }))
  const { stdout } = await beckon(['status', '--json', '--at', '1798711931612'], {
    env: { ...env, BECKON_HOME, PI_CODING_AGENT_DIR: home },
  })
  expect(JSON.parse(stdout)).toMatchObject({ sessions: [{ agent: 'pi', reason: 'question' }], problems: [] })
})

test('a folder of sessions that a command has seen is watched without its variable', async () => {
  const [BECKON_HOME, folder] = [scratchFolder(), scratchFolder()]
  cpSync(fixture(`pi/pending-question/${PROJECT}`), folder, { recursive: true })
  for (const env of [{ BECKON_HOME, PI_CODING_AGENT_SESSION_DIR: folder }, { BECKON_HOME }])
    expect(JSON.parse((await beckon(['report', '--json'], { env })).stdout).agent).toBe('pi')
})

test.skipIf(process.platform === 'win32').each(['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'])(
  'a process that has renamed itself is found by %s, and missed when it is killed',
  async (variable) => {
    const { home, clock, say, after, monitor } = await session({ local: true })
    const script = "process.title = 'pi'; console.log('ready'); process.stdin.resume()"
    const agent = await startChild(process.execPath, ['-e', script], {
      cwd: home,
      env: { ...process.env, [variable]: home },
    })
    clock.advance(Date.now() - clock.now())
    say('user', { content: 'And test it' })
    const owner = () => after(1000).then(() => monitor.snapshot().sessions[0].owner)
    await expect.poll(owner, { timeout: 20_000 }).toBe('alive')
    await agent.kill()
    await expect.poll(() => after(1000), { timeout: 20_000 }).toEqual(['erroring/died'])
  },
)

test.for(rowsThatNeed('pi', 'hook'))(
  "$name is $expected with Beckon's extension",
  async ({ name, at, expected }) => {
    const handlers = new Map()
    ;(await loadPlugin(pi))({ on: (type, handle) => handlers.set(type, handle) })
    for (const { at: time, sessionFile, event } of jsonLines(
      readFileSync(fixture(`${name}/_observed/hook.jsonl`), 'utf8'),
    )) {
      const sessionManager = { getSessionId: () => /_(.*)\.jsonl$/.exec(sessionFile)[1] }
      await atTime(time, () => handlers.get(event.type)?.(event, { sessionManager }))
    }
    const watch = await watchRoots([rootOf('pi', fixture(name))], { clock: fakeClock(at) })
    expect(watch.verdicts()).toEqual([expect.stringMatching(`^${expected}`)])
  },
)
