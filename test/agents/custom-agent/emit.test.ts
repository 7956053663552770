import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { beckon, CLI, jsonLines } from '../../support/cli.ts'
import { times } from '../../support/dsh-rows.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { toLines } from '../../support/zstd.ts'

const PROMPT = { type: 'prompt', text: 'Fix the tests' }
const FORCE_PUSH = { type: 'call', command: 'git push --force origin main' }
const DONE = [{ type: 'reply', text: 'Fixed.' }, { type: 'end' }]
const ran = (command, text, failed = false) => [
  { type: 'call', command },
  { type: 'result', text, failed },
]
const onUnix = test.skipIf(process.platform === 'win32')

function user() {
  const env = { BECKON_HOME: scratchFolder() }
  const folder = join(env.BECKON_HOME, 'emitted/sessions')
  const status = async (...args) => JSON.parse((await beckon(['status', '--json', ...args], { env })).stdout)
  return {
    env,
    folder,
    status,
    emit: (...lines) => beckon(['emit'], { env, input: toLines(lines.flat(2)) }),
    async sessionsAfter(seconds) {
      const { sessions, problems } = await status('--at', `${Date.now() + seconds * 1000}`)
      expect(problems).toEqual([])
      return sessions
    },
  }
}

const verdicts = (sessions) => sessions.map(({ state, reason }) => `${state}/${reason}`)

onUnix('the manual’s example turns the dot red, and then hands back', async () => {
  const { env, sessionsAfter } = user()
  const [first, second] = Array.from(
    readFileSync('docs/emit.md', 'utf8').matchAll(/```sh\n(.*?)```/gs),
    ([, code]) => code,
  )
  const run = (code) =>
    execFileSync('sh', ['-ec', `beckon() { "$NODE" "$CLI" "$@"; }\n${code}`], {
      env: { ...process.env, ...env, NODE: process.execPath, CLI },
    })
  run(first)
  expect(await sessionsAfter(0)).toMatchObject([
    {
      agent: 'custom-agent',
      id: 'deploy',
      title: 'Publish the release',
      cwd: process.cwd(),
      state: 'dangerous',
    },
  ])
  run(second)
  expect(verdicts(await sessionsAfter(10))).toEqual(['waiting/handed-back'])
})

test.each([
  ['an approval', [{ type: 'call', command: 'npm i' }, { type: 'ask' }], 10, 'waiting/approval'],
  ['an approval of no known call', [{ type: 'ask' }], 10, 'waiting/approval'],
  ['an approved call', [FORCE_PUSH, { type: 'ask' }, { type: 'answer' }], 10, 'running/tool'],
  ['a refused call', [FORCE_PUSH, { type: 'ask' }, { type: 'answer', denied: true }], 10, 'running/working'],
  ['a result with no answer', [FORCE_PUSH, { type: 'ask' }, { type: 'result' }], 10, 'running/working'],
  [
    'one of two calls',
    [{ ...FORCE_PUSH, id: 1 }, { type: 'ask', id: 1 }, ran('ls', 'src')],
    0,
    'dangerous/destructive',
  ],
  [
    'a tool',
    [{ type: 'call', tool: 'execute_sql', input: { sql: 'DROP TABLE users' } }, { type: 'ask' }],
    0,
    'dangerous/destructive',
  ],
  ['a question', [{ type: 'ask', question: 'Which branch?' }], 10, 'waiting/question'],
  ['a question answered by a prompt', [{ type: 'ask', question: 'Which?' }, PROMPT], 10, 'running/working'],
  ['a loop', times(5, () => ran('npm test', '1 failing')), 1, 'stuck/loop'],
  [
    'a repeat whose long results change',
    times(6, (i) => ran('tail log', `${'x '.repeat(3000)}${i}${' x'.repeat(3000)}`)),
    1,
    'running/working',
  ],
  [
    'a call that never ends',
    [{ type: 'call', command: 'make', timeoutMs: 5000 }],
    1500,
    'erroring/tool-overdue',
  ],
  ['a failed turn', [{ type: 'end', error: 'No credit', status: 402 }], 10, 'erroring/turn-failed'],
  ['an interrupt', [{ type: 'end', interrupted: true }], 10, 'idle/interrupted'],
])('%s gets the usual verdict', async (_, lines, seconds, expected) => {
  const { emit, sessionsAfter } = user()
  expect(await emit(PROMPT, lines)).toEqual({ stdout: '', stderr: '', code: 0 })
  expect(verdicts(await sessionsAfter(seconds))).toEqual([expected])
})

test('a bad line gets its number and cause, and the rest counts', async () => {
  const { env, sessionsAfter } = user()
  const lines = [
    `\uFEFF${JSON.stringify({ ...PROMPT, title: null })}`,
    '',
    '{"type": "call", "hunter2',
    '{"type":"call","tool":"sh","comand":"ls"}',
    '{"type":"call"}',
    '{"type":"thought"}',
    '{"type":"reply","text":5}',
    '{"type":"end","v":2}',
    '{"type":"end","session":"../settings"}',
    JSON.stringify({ type: 'reply', text: 'x'.repeat(2 ** 20) }),
    `{"type":"call","tool":"t","input":{"a":${'['.repeat(10_000)}${']'.repeat(10_000)}}}`,
    JSON.stringify(FORCE_PUSH),
    '{"type":"ask"}',
  ]
  const { stderr, code } = await beckon(['emit'], { env, input: lines.join('\r\n') })
  expect(stderr.trimEnd().split('\n')).toEqual(
    [
      /3 .*not a JSON object$/,
      /4 .*comand/,
      /5 .*a command or a tool/,
      /6 .*type: use prompt/,
      /7 .*text: .*string/,
      /8 .*version 1/,
      /9 .*session: /,
      /10 .*1 MB/,
    ].map((cause) => expect.stringMatching(cause)),
  )
  expect(code).toBe(1)
  expect(verdicts(await sessionsAfter(0))).toEqual(['dangerous/destructive'])
})

test('a data folder that cannot be written is named', async () => {
  const { env, emit } = user()
  writeFileSync(join(env.BECKON_HOME, 'emitted'), '')
  expect(await emit(PROMPT)).toMatchObject({ code: 1, stderr: expect.stringMatching(/line 1 .*emitted/) })
})

onUnix('a line that a full disk cuts short costs only itself', async () => {
  const { env, sessionsAfter } = user()
  const input = toLines([PROMPT, { type: 'reply', text: 'word '.repeat(700) }, FORCE_PUSH, { type: 'ask' }])
  const args = ['-c', 'ulimit -f 2; exec "$0" "$1" emit', process.execPath, CLI]
  const { stderr } = spawnSync('sh', args, { env: { ...process.env, ...env }, input })
  expect(String(stderr)).toMatch(/^beckon: line 2 [^\n]*\n$/)
  expect(verdicts(await sessionsAfter(0))).toEqual(['dangerous/destructive'])
})

test('a command too long to keep is not passed as harmless', async () => {
  const { emit, sessionsAfter } = user()
  const filler = 'echo hello; '.repeat(5000)
  await emit(PROMPT, { type: 'call', command: `${filler}rm -rf ~; ${filler}` }, { type: 'ask' })
  expect(await sessionsAfter(10)).toMatchObject([{ evidence: { unchecked: 'too-long' } }])
})

test('a large write is still shown by its path', async () => {
  const { emit, sessionsAfter } = user()
  const input = { path: 'data.csv', content: '1,2\n'.repeat(50_000) }
  await emit(PROMPT, { type: 'call', tool: 'save', role: 'write', input }, { type: 'ask' })
  expect(await sessionsAfter(10)).toMatchObject([
    { evidence: { call: { tool: 'save', subject: 'data.csv' } } },
  ])
})

onUnix('what it stores is masked and readable only by its owner', async () => {
  const { emit, folder } = user()
  const secret = 'Hx81kQp0Zr5Tn3Wd'
  const text = `API_TOKEN=${secret} ./run`
  await emit(
    { type: 'prompt', text, title: text, pid: process.pid },
    ran(text, `${'x'.repeat(1985)} ${text} ${'x'.repeat(9000)}`),
    { type: 'call', tool: 'login', input: { account: { password: secret } } },
    { type: 'ask', question: text },
    { type: 'end', error: text },
  )
  const files = readdirSync(folder).map((name) => join(folder, name))
  expect(files.map((file) => readFileSync(file, 'utf8')).join()).not.toContain(secret.slice(0, 4))
  expect([folder, ...files].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600])
})

test('a long session is cut down, and keeps its title and its verdict', async () => {
  const { emit, folder, sessionsAfter } = user()
  const work = times(1500, (i) => ran(`cat ${i}`, `${i} `.repeat(1000)))
  await emit(PROMPT, { type: 'reply', text: 'On it', title: 'Nightly', cwd: '/srv/shop' }, work, FORCE_PUSH, {
    type: 'ask',
  })
  expect(statSync(join(folder, readdirSync(folder)[0])).size).toBeLessThan(4 * 2 ** 20)
  expect(await sessionsAfter(0)).toMatchObject([{ title: 'Nightly', cwd: '/srv/shop', state: 'dangerous' }])
})

test.each([
  [250, 0, 200],
  [3, 31, 1],
])('of %i sessions that are %i days old, and a new one, %i stay', async (count, days, kept) => {
  const { emit, folder } = user()
  const then = new Date(Date.now() - days * 86_400_000)
  mkdirSync(folder, { recursive: true })
  for (let i = 0; i < count; i++) {
    writeFileSync(join(folder, `${i}.jsonl`), '')
    utimesSync(join(folder, `${i}.jsonl`), then, then)
  }
  await emit({ ...PROMPT, session: 'new' })
  expect(readdirSync(folder)).toContain('new.jsonl')
  expect(readdirSync(folder)).toHaveLength(kept)
})

test('hooks that write to one new session at once lose no line', async () => {
  const { emit, folder } = user()
  const lines = Array(50).fill({ ...PROMPT, session: 's' })
  await Promise.all([1, 2, 3].map(() => emit(lines)))
  expect(jsonLines(readFileSync(join(folder, 's.jsonl'), 'utf8'))).toHaveLength(151)
})

test.each([
  ['in the middle of a turn', [], 'erroring'],
  ['after a short turn', DONE, 'idle'],
])('a running watch follows an open pipe, and sees the agent exit %s', async (_, last, state) => {
  const { env } = user()
  function start(...args) {
    const child = spawn(process.execPath, args, { env: { ...process.env, ...env } })
    onTestFinished(() => void child.kill('SIGKILL'))
    return child
  }
  const [watch, emit, agent] = [
    start(CLI, 'watch', '--json'),
    start(CLI, 'emit'),
    start('-e', 'process.stdin.resume()'),
  ]
  let printed = ''
  watch.stdout.on('data', (chunk) => {
    printed += chunk
  })
  const reaches = (wanted) =>
    expect.poll(() => jsonLines(printed).at(-1)?.state, { timeout: 25_000 }).toBe(wanted)
  emit.stdin.write(toLines([{ ...PROMPT, pid: agent.pid }]))
  await reaches('running')
  emit.stdin.end(toLines(last))
  await once(emit, 'exit')
  agent.kill('SIGKILL')
  await reaches(state)
})
