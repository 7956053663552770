import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import manifest from '../../package.json'
import { beckon, jsonLines } from '../support/cli.ts'
import { dshLog, recordedFiles, recordedHome } from '../support/dsh-log.ts'
import { asksToRun, call, done, prompt, result, times } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'

const T0 = Date.UTC(2026, 5, 1)

function homeWith(rows, header = {}) {
  const home = scratchFolder()
  const session = dshLog(home, { now: () => T0, ...header })
  session.write(prompt('Ship it'), rows)
  return { env: { DSH_HOME: home }, ...session }
}

const at = (seconds) => ['--at', String(T0 + seconds * 1000)]

const expectRefusal = ({ stdout, stderr, code }, pattern) => {
  expect([stdout, code]).toEqual(['', 1])
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(pattern)])
}

test('--version, --help, and an unknown command', async () => {
  expect((await beckon(['--version'])).stdout).toBe(`${manifest.version}\n`)
  const { stdout } = await beckon(['--help'])
  for (const name of ['watch', 'status', 'replay', 'doctor', 'demo']) expect(stdout).toContain(`  ${name}`)
  expectRefusal(await beckon(['statsu']), /^beckon: unknown command.*status/)
})

describe('status', () => {
  test('prints the documented JSON', async () => {
    const { env } = homeWith(asksToRun('a', 'git push --force'))
    const { stdout } = await beckon(['status', '--json', '--at', '2026-06-01T00:00:01Z'], { env })
    const session = { agent: 'dsh', id: 'session-a', cwd: '/srv/shop-api', title: 'Ship it', since: T0 }
    expect(JSON.parse(stdout)).toMatchObject({
      state: 'dangerous',
      sessions: [
        {
          ...session,
          state: 'dangerous',
          reason: 'destructive',
          evidence: { destructive: 'git push --force' },
        },
      ],
      problems: [],
    })
  })

  test('has the PowerShell parser in its bundle', async () => {
    const { env } = homeWith([
      ...call('a', 'pwsh', { command: 'ri -Recurse D:\\x' }),
      ['approval/asked', { id: 'x', callId: 'a' }],
    ])
    expect(JSON.parse((await beckon(['status', '--json', ...at(1)], { env })).stdout).state).toBe('dangerous')
  })

  test.each([
    ['en_US.UTF-8', 'Dangerous'],
    ['fr_FR.UTF-8', 'Danger'],
    ['zh_CN.UTF-8', '危险'],
  ])('speaks %s', async (LANG, word) => {
    const { env } = homeWith(asksToRun('a', 'git push --force'))
    const { stdout } = await beckon(['status', ...at(12)], { env: { ...env, LANG } })
    expect(stdout).toMatch(new RegExp(`${word}.*12.*shop-api.*\\n.*git push --force`))
  })

  test.each([[[]], [['--json']]])(
    'lets no control character of a log reach the terminal %j',
    async (flags) => {
      const { env } = homeWith(asksToRun('a', 'echo "<b>&\u001b[2J\u009b\u202e"'), {
        cwd: '/srv/\u001b]0;x\u0007',
      })
      const { stdout } = await beckon(['status', ...flags, ...at(10)], { env })
      expect(stdout).toContain('<b>&')
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u)
    },
  )

  test('--line is one line that tmux takes as text', async () => {
    const { env } = homeWith(done(), { cwd: '/srv/#(reboot)' })
    expect((await beckon(['status', '--line', ...at(10)], { env })).stdout).toBe('✓ Done _(reboot)\n')
  })

  test('with no session, says where it looks', async () => {
    const home = scratchFolder()
    expect((await beckon(['status'], { env: { DSH_HOME: home } })).stdout).toContain(home)
  })

  test.each(['yesterday', 'May 3', '2026-13-45'])('refuses --at %s', async (time) => {
    expectRefusal(await beckon(['status', '--at', time]), /--at takes an ISO time/)
  })
})

describe('replay', () => {
  const changes = async (...args) => jsonLines((await beckon(['replay', '--json', ...args])).stdout)
  const told = (lines) => lines.map(({ state, reason, notify }) => `${state}/${reason}${notify ? '!' : ''}`)

  test('tells the format by content, and stops at the last event', async () => {
    const file = join(scratchFolder(), 'résumé.txt')
    cpSync(recordedFiles('dsh/approval-force-push-approved')[0], file)
    const lines = await changes(file)
    expect(told(lines)).toEqual(['running/working', 'dangerous/destructive!', 'running/tool'])
    expect(lines[1]).toMatchObject({ at: expect.any(Number), agent: 'dsh', id: expect.any(String), file })
  })

  test('runs the clock to --until, with each timed change at its own time', async () => {
    const lines = await changes(homeWith([]).file, '--until', String(T0 + 13 * 3_600_000))
    expect(lines.map((line) => [line.reason, (line.at - T0) / 60_000])).toEqual([
      ['working', 0],
      ['silent', 10],
      ['expired', 720],
    ])
  })

  test('leaves out what came after --until', async () => {
    const [file] = recordedFiles('dsh/approval-force-push-approved')
    const [, dangerous] = await changes(file)
    expect(told(await changes(file, '--until', String(dangerous.at - 1)))).toEqual(['running/working'])
  })

  test('joins a sub-agent to its parent across paths, in any order', async () => {
    const files = recordedFiles('dsh/subagent-background-running')
    const lastAt = (await changes(...files)).at(-1).at
    for (const order of [files, files.toReversed()]) {
      const lines = await changes(...order, '--until', String(lastAt + 900_000))
      expect(told(lines)).toEqual(['running/working', 'running/background'])
    }
  })

  test.each([[['--json']], [[]]])(
    'prints a folder as it prints its sessions one by one, with %j',
    async (options) => {
      const home = scratchFolder()
      // Long enough for the second thread to get some of them.
      const files = Array.from({ length: 6 }, (_, i) => {
        const log = dshLog(home, { id: `session-${i}`, now: () => T0 + i })
        const steps = Array.from({ length: 4000 }, (_, step) => [
          ...call(`c${step}`, 'read', { file_path: `${step}.ts` }),
          ...result(`c${step}`, 'ok'),
        ])
        log.write(prompt('Ship it'), steps.flat(), asksToRun('a', `git push --force origin ${i}`))
        return log.file
      })
      const printed = async (path) => (await beckon(['replay', ...options, path])).stdout
      const apart = await Promise.all(files.map(printed))
      expect(apart.at(-1)).toContain('git push --force origin 5')
      expect(await printed(home)).toBe(apart.join(''))
    },
  )

  test('reads only the newest generation in a folder, and each file once', async () => {
    const { env, file } = homeWith(asksToRun('a', 'git push -f'))
    dshLog(env.DSH_HOME, { now: () => T0, version: 3 }).write(prompt(), asksToRun('a', 'git push -f'))
    expect(await changes(env.DSH_HOME, file)).toMatchObject([{ file, notify: true }])
  })

  test('raises no stall for rows that it does not understand', async () => {
    const { file } = homeWith(times(20, () => [['future/row', {}]]))
    expect(told(await changes(file, '--until', String(T0 + 3_600_000)))).toEqual([
      'running/working',
      'idle/unknown',
    ])
  })

  test('is readable without --json, and warns of damage', async () => {
    const { file, append } = homeWith(asksToRun('a', 'git push -f'))
    append('garbage\n')
    const { stdout, stderr, code } = await beckon(['replay', file, recordedHome('dsh/http-401-fatal')])
    expect(stdout).toMatch(/Dangerous.*shop-api.*git push -f[\s\S]*Erroring/)
    expect([code, stderr]).toEqual([0, expect.stringContaining(file)])
  })

  test.each([
    ['a missing path', () => {}, /cannot read .*no such file/],
    ['an empty file', (path) => writeFileSync(path, ''), /holds no session log/],
    ['other JSON lines', (path) => writeFileSync(path, '{"level":"info"}\n'), /holds no session log/],
    ['a picture', (path) => writeFileSync(path, Buffer.alloc(99, 0x89)), /holds no session log/],
    ['an empty folder', (path) => mkdirSync(path), /holds no session log/],
    ['a later format', (path) => cpSync(homeWith([], { version: 7 }).file, path), /v7/],
    [
      'a sub-agent alone',
      (path) => cpSync(homeWith([], { origin: 'subagent', parentSession: 'x' }).file, path),
      /parent/,
    ],
  ])('refuses %s in one line', async (_, make, message) => {
    const path = join(scratchFolder(), 'input')
    make(path)
    expectRefusal(await beckon(['replay', path]), message)
  })
})

test('doctor names folders, sessions, what it cannot read and a bad setting', async () => {
  const home = scratchFolder()
  dshLog(home).write(prompt())
  const { file } = dshLog(home, { id: 'later', version: 8 })
  writeFileSync(join(home, 'settings.json'), '{"language":"xx"}')
  const env = { DSH_HOME: home, BECKON_HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '', SSH_CONNECTION: 'x' }
  const { stdout } = await beckon(['doctor'], { env })
  for (const part of [`DSH · ${home} · logs: 2`, 'session-a', file, 'v8', 'language', 'Display: none']) {
    expect(stdout).toContain(part)
  }
})
