import { execFileSync, execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { lastingPathTo } from '../../src/setup/node-path.ts'
import { writePendingRequest } from '../../src/store/hook-payloads.ts'
import { beckon, CLI } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

const SETTINGS = '.claude/settings.json'
const FILES = {
  [SETTINGS]: '\uFEFF{\r\n  "hooks": {} // none yet\r\n}',
  '.claude.json': '{"theme":"dark"}',
  '.codex/config.toml': 'model = "x" # mine\napi_key = "sk-proj-0123456789"',
  '.dsh/cordis.patch.yml': '[{ id: a }]\n',
}
const onUnix = test.skipIf(process.platform === 'win32')

function homeWith(files = FILES, more = {}) {
  const home = scratchFolder()
  const env = { HOME: home, USERPROFILE: home, BECKON_HOME: join(home, 'beckon'), ...more }
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true })
    fs.writeFileSync(join(home, name), content)
  }
  const path = (name) => join(home, name)
  const read = (name) => fs.readFileSync(path(name), 'utf8')
  const names = () => fs.readdirSync(home, { recursive: true }).map((name) => name.replaceAll('\\', '/'))
  const all = () =>
    Object.fromEntries(
      names().flatMap((name) => (fs.statSync(path(name)).isFile() ? [[name, read(name)]] : [])),
    )
  const setup = (args, input = '') => beckon(['setup', ...args], { env, input })
  const states = async () => {
    const { setup } = JSON.parse((await beckon(['doctor', '--json'], { env })).stdout)
    return Object.fromEntries(setup.map(({ agent, part, state }) => [`${agent} ${part}`, state]))
  }
  return { env, path, read, all, setup, states }
}

test.each(['', '\n', 'n\n', 'yes please\n'])(
  'shows the change, and makes none on the answer %j',
  async (answer) => {
    const { setup, all } = homeWith()
    const { stdout } = await setup([], answer)
    expect(stdout).toMatch(/^\+\[mcp_servers\.beckon\]$/m)
    expect(stdout).not.toContain('0123456789')
    expect(stdout).toMatch(/Nothing was changed/)
    expect(all()).toEqual(FILES)
  },
)

test('sets up on a yes with backups, does nothing the second time, and --remove restores every byte', async () => {
  const { setup, all, read, states, env } = homeWith()
  const { stdout, code } = await setup([], 'y\r\n')
  expect(code).toBe(0)
  expect(stdout).toMatch(/DSH gets no hooks.*Codex will then show “Hooks need review”/s)
  expect(read(SETTINGS)).toMatch(/^\uFEFF\{\r\n.*PermissionRequest.*none yet\r\n\}$/s)
  for (const [name, content] of Object.entries(FILES)) expect(read(`${name}.beckon-backup`)).toBe(content)
  expect(await states()).toMatchObject({
    'claude-code hooks': 'set-up',
    'claude-code server': 'set-up',
    'codex hooks': 'set-up',
    'codex server': 'set-up',
    'dsh hooks': 'unsupported',
    'dsh server': 'set-up',
  })

  const once = all()
  expect((await setup(['--yes'])).stdout).toMatch(/Already set up/)
  expect(all()).toEqual(once)

  writePendingRequest(env.BECKON_HOME, { sessionId: 's', tool: 'Bash', input: {}, at: Date.now() })
  await setup(['--remove', '--yes'])
  expect(Object.fromEntries(Object.entries(all()).filter(([name]) => !name.endsWith('-backup')))).toEqual(
    FILES,
  )
})

test('--remove keeps what was added since', async () => {
  const { setup, read, path } = homeWith({ '.codex/config.toml': 'model = "x"\n' })
  await setup(['codex', '-y'])
  fs.appendFileSync(path('.codex/config.toml'), '\n[tui]\nmouse = true\n')
  await setup(['--remove', '-y'])
  expect(read('.codex/config.toml')).toBe('model = "x"\n\n[tui]\nmouse = true\n')
})

test('--remove keeps the comments in and after Beckon’s entries', async () => {
  const { setup, read, path } = homeWith({
    '.codex/config.toml': 'model = "x"\n',
    '.dsh/cordis.patch.yml': '- id: a\n',
  })
  await setup(['-y'])
  const comments = '# Mine\n  # and mine\n\n# [mcp_servers.old]\n# command = "old"\n'
  fs.appendFileSync(
    path('.codex/config.toml'),
    `# enabled = false\n\n[mcp_servers.beckon.tools.a]\nb = 1\n${comments}`,
  )
  fs.appendFileSync(path('.dsh/cordis.patch.yml'), `          # Indented\n${comments}`)
  await setup(['--remove', '-y'])
  expect(read('.codex/config.toml')).toBe(`model = "x"\n# enabled = false\n${comments}`)
  expect(read('.dsh/cordis.patch.yml')).toBe(`- id: a\n          # Indented\n${comments}`)
})

test('no diff shows a value of the user’s, whatever its name and however near the change', async () => {
  const { setup, path, read } = homeWith({
    '.claude.json': '{"mcpServers":{"pay":{"command":"pay","args":["--door","VALUE:1 ?&"]}},"b":"VALUE2"}',
    [SETTINGS]: '{\n  "a": "VALUE3",\n  "b": "VALUE4"\n}\n',
    '.codex/config.toml': '[mcp_servers.pay.env]\nSTRIPE = "VALUE5"',
    '.dsh/cordis.patch.yml': '[{ id: a, config: { door: VALUE6 } }]\n',
  })
  const added = await setup(['-y'])
  fs.writeFileSync(path('.codex/config.toml'), `${read('.codex/config.toml')}door = "VALUE7"\n`)
  const removed = await setup(['--remove', '-y'])
  for (const { stdout, code } of [added, removed]) {
    expect(code).toBe(0)
    expect(stdout).not.toMatch(/VALUE|\?&/)
    expect(stdout).toMatch(/^ …$/m)
    expect(stdout).toContain(`${CLI} hook claude-code # beckon`)
  }
})

test('a read-only file is left alone and named', async () => {
  const { setup, path, read } = homeWith({ [SETTINGS]: '{}' })
  fs.chmodSync(path(SETTINGS), 0o444)
  expect(await setup(['-y'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/settings\.json.*read-only/),
  })
  expect(read(SETTINGS)).toBe('{}')
})

onUnix.each([
  ['Homebrew', 'brew/Cellar/node@22/22.1.0', 'brew/opt/node@22', 'nowhere'],
  ['fnm', 'fnm/node-versions/v22.1.0/installation', 'fnm/aliases/default', 'fnm_multishells/12_34'],
  ['a link on the PATH', 'opt/node-v22.1.0-linux', 'opt/node', 'opt/node'],
])('under %s, the hook outlives an upgrade of Node', (_, release, lasting, onPath) => {
  const { env, path, read } = homeWith({})
  function install(folder) {
    fs.mkdirSync(path(`${folder}/bin`), { recursive: true })
    fs.copyFileSync(process.execPath, path(`${folder}/bin/node`))
    for (const link of new Set([lasting, onPath])) {
      fs.mkdirSync(dirname(path(link)), { recursive: true })
      fs.rmSync(path(link), { force: true })
      fs.symlinkSync(path(folder), path(link))
    }
  }
  install(release)
  execFileSync(path(`${release}/bin/node`), [CLI, 'setup', 'claude-code', '-y'], {
    env: { ...env, PATH: path(`${onPath}/bin`) },
  })
  fs.rmSync(path(release), { recursive: true })
  install(release.replace('22.1.0', '22.2.0'))
  const { command } = JSON.parse(read(SETTINGS)).hooks.PermissionRequest[0].hooks[0]
  expect(command).toContain(`${lasting}/bin/node`)
  const input = JSON.stringify({ hook_event_name: 'PermissionRequest', session_id: 's', tool_name: 'Bash' })
  execSync(command, { env: {}, input })
  expect(fs.readdirSync(path('beckon/pending'))).toEqual(['s.json'])
})

test('a file that does not parse is left alone and named, and the others go on', async () => {
  const { setup, read, states } = homeWith({
    [SETTINGS]: '{\n"a": }',
    '.codex/config.toml': 'key = "secret\n',
  })
  const { stderr, code } = await setup(['-y'])
  expect(stderr).toMatch(
    /^beckon: left .*settings\.json alone: line 2.*\nbeckon: left .*config\.toml alone.*\n$/,
  )
  expect([code, read(SETTINGS)]).toEqual([1, '{\n"a": }'])
  expect(await states()).toMatchObject({ 'claude-code hooks': 'unreadable', 'claude-code server': 'set-up' })
})

test('a file that changes while it asks is not overwritten', async () => {
  const { env, path, read } = homeWith()
  const child = spawn(process.execPath, [CLI, 'setup', 'claude-code'], { env: { ...process.env, ...env } })
  await once(child.stdout, 'data')
  fs.writeFileSync(path(SETTINGS), '{"new":1}')
  child.stdin.write('y\n')
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')])
  expect(stderr).toMatch(/changed after the diff/)
  expect([code, read(SETTINGS)]).toEqual([1, '{"new":1}'])
})

onUnix('writes through a link, keeps the mode, and leaves a broken link alone', async () => {
  const { setup, path, read } = homeWith({ 'dotfiles/settings.json': '{}', '.claude/keep': '' })
  fs.chmodSync(path('dotfiles/settings.json'), 0o664)
  fs.symlinkSync(path('dotfiles/settings.json'), path(SETTINGS))
  fs.symlinkSync(path('gone'), path('.claude.json'))
  expect((await setup(['-y'])).stderr).toMatch(/left .*\.claude\.json alone/)
  expect(read('dotfiles/settings.json')).toContain('PostToolUseFailure')
  expect(fs.statSync(path(SETTINGS)).mode & 0o777).toBe(0o664)
  expect([SETTINGS, '.claude.json'].map((name) => fs.lstatSync(path(name)).isSymbolicLink())).toEqual([
    true,
    true,
  ])
})

test('follows the agents’ variables, and passes them to the server', async () => {
  const chosen = scratchFolder()
  const { setup, env } = homeWith({}, { CLAUDE_CONFIG_DIR: chosen })
  await setup(['-y'])
  expect(JSON.parse(fs.readFileSync(join(chosen, '.claude.json'), 'utf8')).mcpServers.beckon).toMatchObject({
    command: lastingPathTo(process.execPath),
    args: [CLI, 'mcp'],
    env: { CLAUDE_CONFIG_DIR: chosen, BECKON_HOME: env.BECKON_HOME },
  })
})

onUnix('a hook runs from an awkward path with no environment, and doctor sees that path go', async () => {
  const { env, path, read, states, setup } = homeWith({})
  const installed = path(`it's $(a) "b" 文`)
  fs.cpSync(dirname(CLI), join(installed, 'dist'), { recursive: true })
  fs.copyFileSync('package.json', join(installed, 'package.json'))
  execFileSync(process.execPath, [join(installed, 'dist/cli.js'), 'setup', 'claude-code', '-y'], { env })
  const hooks = () => JSON.parse(read(SETTINGS)).hooks.PermissionRequest
  const input = JSON.stringify({ hook_event_name: 'PermissionRequest', session_id: 's', tool_name: 'Bash' })
  execSync(hooks()[0].hooks[0].command, { env: {}, input })
  expect(fs.readdirSync(path('beckon/pending'))).toEqual(['s.json'])
  expect(await states()).toMatchObject({ 'claude-code hooks': 'set-up' })

  fs.rmSync(installed, { recursive: true })
  expect(await states()).toMatchObject({
    'claude-code hooks': 'path-gone',
    'claude-code server': 'path-gone',
  })
  await setup(['-y'])
  expect(hooks()).toEqual([{ hooks: [expect.objectContaining({ command: expect.stringContaining(CLI) })] }])
})

test('with no agent, or an unknown one, it refuses and writes nothing', async () => {
  const { setup, all, states } = homeWith({})
  expect(await setup(['-y'])).toMatchObject({ code: 1, stderr: expect.stringContaining('no agent’s folder') })
  expect(await setup(['vim', '-y'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('claude-code'),
  })
  expect(new Set(Object.values(await states()))).toEqual(new Set(['not-set-up']))
  expect(all()).toEqual({})
})
