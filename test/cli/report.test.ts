import { cpSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fixture, logsIn, START, save, saveSession, saveSubagent, transcript } from '../history/logs.ts'
import { beckon } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

const DAY = 86_400_000

const report = (args, env = {}) => beckon(['report', ...args], { env })
const json = async (args, env = {}) => JSON.parse((await report([...args, '--json'], env)).stdout)

function claudeHome(...ids) {
  const home = scratchFolder()
  const files = ids.map((id, i) => saveSession(home, id, START + i * DAY))
  return { home, files, env: { CLAUDE_CONFIG_DIR: home } }
}

describe('with no argument', () => {
  test('takes the session written last, passing over one that was never prompted', async () => {
    const { home, env } = claudeHome('old', 'new')
    save(
      join(home, 'projects/shop/empty.jsonl'),
      transcript('empty').prompt('<command-name>/help'),
      START + 9 * DAY,
    )
    expect(await json([], env)).toMatchObject({ id: 'new', agent: 'claude-code', title: 'Task new' })
  })

  test("counts a sub-agent's writing as its session's", async () => {
    const { home, files, env } = claudeHome('old', 'new')
    const subagent = saveSubagent(home, 'old', START + 9 * DAY)
    expect(await json([], env)).toMatchObject({ id: 'old', files: [files[0], subagent] })
  })
})

describe('with an id', () => {
  test('takes a whole id before a longer one, and a unique prefix in any agent', async () => {
    const env = { ...claudeHome('abc', 'abcd').env, DSH_HOME: fixture('dsh/subagent-finished') }
    expect((await json(['abc'], env)).id).toBe('abc')
    expect(await json(['session-1d6'], env)).toMatchObject({
      agent: 'dsh',
      files: { length: 2 },
      counts: { steps: 4 },
    })
  })

  test('finds a log that was renamed', async () => {
    const { home, files, env } = claudeHome('abc')
    renameSync(files[0], join(home, 'projects/shop/copy.jsonl'))
    expect((await json(['ab'], env)).id).toBe('abc')
  })
})

describe('with a file', () => {
  test.each([
    ['claude-code/subagent-finished', 'projects', 0],
    ['codex/subagent-pending-rm-rf', 'sessions', 0],
    ['dsh/subagent-finished', 'sessions', 1],
  ])('brings the sub-agents of %s, in its home or copied out of it', async (name, folder, own) => {
    const copy = join(scratchFolder(), 'résumé 日志')
    cpSync(join(fixture(name), folder), copy, { recursive: true })
    const logs = logsIn(fixture(name))
    const expected = [logs[own], logs[1 - own]]
    const copied = expected.map((file) => file.replace(join(fixture(name), folder), copy))
    expect((await json([expected[0]])).files).toEqual(expected)
    expect((await json([copied[0]])).files).toEqual(copied)
  })

  test('gives the same for one with a BOM, CRLF and no final newline', async () => {
    const log = transcript('s1')
    const text = log.prompt('Go') + log.run('ls') + log.reply('Done.')
    const counts = async (content) => (await json([save(join(scratchFolder(), 's1.jsonl'), content)])).counts
    expect(await counts(`\ufeff${text.trim().replaceAll('\n', '\r\n\r\n')}`)).toEqual(await counts(text))
  })
})

test.each([
  [() => ['abc'], /^beckon: 2 sessions start with abc: abc2, abc1\n$/],
  [() => ['xyz'], /^beckon: xyz is neither a file nor .*\n$/],
  [() => ['package.json'], /^beckon: package.json is not a session log.\n$/],
  [() => [scratchFolder()], /^beckon: .* cannot be read: .*\n$/],
  [
    () => [save(join(scratchFolder(), 'a'), '{"type":"session","version":99,"id":"a","createdAt":1}\n')],
    /^beckon: .*v99.*\n$/,
  ],
])('refuses in one line (%#)', async (args, message) => {
  expect(await report(args(), claudeHome('abc1', 'abc2').env)).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})

test('says so when there is no session at all', async () => {
  expect(await report([])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^beckon: No session .*\n$/),
  })
})

test.each([
  ['en_GB.UTF-8', 'Critical  The same bash call 5 times in a row', /Tool calls +5\n/],
  ['fr_FR.UTF-8', 'Critique  Le même appel bash 5 fois de suite', /Appels d’outils +5\n/],
  ['zh_CN.UTF-8', '严重  连续 5 次相同的 bash 调用', /工具调用 +5\n/],
])('prints findings and counts in %s', async (LANG, finding, count) => {
  const { stdout, code } = await report([], { LANG, DSH_HOME: fixture('dsh/same-failure-x5') })
  expect(code).toBe(0)
  expect(stdout).toContain(finding)
  expect(stdout).toMatch(count)
})

test('follows the thresholds in the settings, and shows no score', async () => {
  const BECKON_HOME = scratchFolder()
  save(join(BECKON_HOME, 'settings.json'), '{"findings":{"identicalCalls":{"warning":6,"critical":9}}}')
  const printed = await json([], { BECKON_HOME, DSH_HOME: fixture('dsh/same-failure-x5') })
  expect(printed.findings.map(({ rule }) => rule)).toEqual(['same-error'])
  expect(JSON.stringify(printed)).not.toMatch(/risk|score/i)
})

test("a log's escape codes and direction marks stay text, and its damage is named", async () => {
  const log = transcript('s1')
  const hostile = '\u001b]0;owned\u0007\u009b2J\u202e'
  const text = `${log.prompt(hostile)}{"torn\n${log.run(`rm -rf ${hostile}`) + log.run('x', '', hostile)}`
  const file = save(join(scratchFolder(), 's1.jsonl'), text)
  const [plain, asJson] = [await report([file]), await report([file, '--json'])]
  expect(plain.stdout).toContain(String.raw`\x1b]0;owned\x07\x9b2J\u202e`)
  expect((plain.stdout + asJson.stdout).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u)
  expect(plain.stderr).toContain(basename(file))
})
