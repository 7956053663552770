import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse as parseToml } from '@decimalturn/toml-patch'
import fc from 'fast-check'
import { parse as parseJsonc } from 'jsonc-parser'
import { describe, expect, test } from 'vitest'
import { parse as parseYaml } from 'yaml'
import { setup as claudeCodeSetup } from '../../src/agents/claude-code/setup.ts'
import { setup as codexSetup } from '../../src/agents/codex/setup.ts'
import { setup as dshSetup } from '../../src/agents/dsh/setup.ts'
import { hookLine, pathsOfHookLine } from '../../src/setup/hook-line.ts'
import { scratchFolder } from '../support/scratch.ts'

const LAUNCH = {
  node: '/usr/bin/node',
  script: '/opt/é b/cli.js',
  env: { BECKON_HOME: '/b' },
  platform: 'linux',
}
const MOVED = { ...LAUNCH, script: '/srv/cli.js', env: { BECKON_HOME: undefined } }
const SERVER = { command: LAUNCH.node, args: [LAUNCH.script, 'mcp'], env: { BECKON_HOME: '/b' } }

const [claudeServer, claudeHooks] = claudeCodeSetup.files('/none')
const [codexServer] = codexSetup.files('/none')
const [, dshPatches] = dshSetup.files('/none')
const readYaml = (text) => parseYaml(text, { logLevel: 'silent' })

const OTHER_HOOK =
  '{ "matcher": "Edit", "hooks": [{ "type": "command", "command": "lint hook claude-code" }] }'

describe.each([
  [
    'hooks',
    claudeHooks,
    (text) =>
      expect(parseJsonc(text).hooks.PostToolUse.at(-1).hooks[0].command).toContain('hook claude-code'),
    [
      '{}\n',
      '{\n\t"allow": ["a", "b"] // mine\n}',
      `// Top\n{\n  "hooks": {\n    "PostToolUse": [\n      ${OTHER_HOOK} // lints\n    ]\n    // Last\n  },\n  "x": 1.0\n}\n`,
    ],
  ],
  [
    'a JSON server',
    claudeServer,
    (text) => expect(parseJsonc(text).mcpServers.beckon).toEqual({ type: 'stdio', ...SERVER }),
    ['{}\n', '{\n  "mcpServers": {\n    "other": { "command": "x" }\n  },\n  "big": 9007199254740993\n}'],
  ],
  [
    'a TOML server',
    codexServer,
    (text) => expect(parseToml(text).mcp_servers.beckon).toEqual(SERVER),
    [
      '# Only a comment\n',
      'model = "x" # mine\n\n[projects."/a"]\nratio = 1.0\n# Last\n',
      '[mcp_servers.other]\ncommand = "x"\n\n[tui]\nmouse   = true\n',
      'mcp_servers = { other = { command = "x" } }\n',
    ],
  ],
  [
    'a YAML server',
    dshPatches,
    (text) =>
      expect(readYaml(text).at(-1).insert[0].config).toMatchObject({ serverName: 'beckon', ...SERVER }),
    [
      '[]\n',
      '# Top\n[]\n# Last\n',
      '# Mine\n- id: a   # why\n  config: {key: !!js process.env.KEY}\n\n# Last\n',
      '---\n  - insert:\n    - id: b\n      text: |\n        two\n        lines\n...\n',
    ],
  ],
])('%s', (_, file, expectRegistered, texts) => {
  const withCrlf = texts.map((text) => text.replaceAll('\n', '\r\n'))

  test.each([...texts, ...withCrlf])('is added, updated and removed, with the rest as it was: %j', (text) => {
    const added = file.add(text, LAUNCH)
    expectRegistered(added)
    expect(file.add(added, LAUNCH)).toBe(added)
    expect(added).not.toMatch(text.includes('\r') ? /(?<!\r)\n/ : /\r/)
    const moved = file.add(added, MOVED)
    expect(moved).not.toMatch(/BECKON_HOME|\/opt/)
    expect(file.registered(moved)).toEqual(file.registered(added).map(() => [MOVED.node, MOVED.script]))
    expect([file.remove(added), file.remove(moved), file.remove(text)]).toEqual([text, text, text])
  })
})

test('any JSON settings keep their meaning', () => {
  const settings = fc.dictionary(fc.string({ maxLength: 4 }), fc.jsonValue({ maxDepth: 2 }))
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, '\t'), (value, indent) => {
      const text = JSON.stringify(value, null, indent)
      const added = claudeHooks.add(text, LAUNCH)
      expect(JSON.parse(added)).toEqual({ ...JSON.parse(text), hooks: expect.anything() })
      expect(JSON.parse(claudeHooks.remove(added))).toEqual(JSON.parse(text))
    }),
    { seed: 5, numRuns: 100 },
  )
})

test('a hook that the user put beside Beckon’s stays', () => {
  const settings = JSON.parse(claudeHooks.add('{}', LAUNCH))
  settings.hooks.PostToolUse[0].hooks.push({ command: 'mine' })
  const removed = claudeHooks.remove(JSON.stringify(settings))
  expect(JSON.parse(removed)).toEqual({ hooks: { PostToolUse: [{ hooks: [{ command: 'mine' }] }] } })
})

test('what the user added to the server survives an update', () => {
  const text =
    '[mcp_servers.beckon]\ncommand = "beckon" # mine\nenabled = false\n\n[mcp_servers.beckon.env]\nA = "b"\n'
  const added = codexServer.add(text, LAUNCH)
  expect(parseToml(added).mcp_servers.beckon).toEqual({
    ...SERVER,
    enabled: false,
    env: { A: 'b', ...SERVER.env },
  })
  expect(added).toContain('# mine')
})

test.each([
  [claudeHooks, '{"a": 1,}', /line 1/],
  [claudeHooks, '[]', /unexpected/],
  [claudeHooks, '{"hooks": {"PostToolUse": {}}}', /unexpected/],
  [claudeHooks, '{"hooks": {}, "hooks": {}}', /unexpected/],
  [claudeServer, '{"mcpServers": {"beckon": {"url": "http://localhost"}}}', /name-taken/],
  [codexServer, 'mcp_servers = 1', /unexpected/],
  [codexServer, 'a = ', /Error parsing TOML/],
  [dshPatches, 'a: b', /unexpected/],
  [dshPatches, '- [', /line 1/],
  [dshPatches, '- insert: [{ id: mine, config: { serverName: beckon } }]', /name-taken/],
])('what cannot be edited safely is refused (%#)', (file, text, why) => {
  expect(() => file.add(text, LAUNCH)).toThrow(why)
})

describe('DSH is left able to start', () => {
  test.each(['# Only a comment', '[{ id: a }] # mine', '- id: a', '- id: a\n  text: b # mine'])(
    'with a list, from %j',
    (text) => {
      const others = readYaml(text) ?? []
      const added = dshPatches.add(text, LAUNCH)
      expect(readYaml(added)).toEqual([...others, { insert: [expect.anything()] }])
      expect(readYaml(dshPatches.remove(added))).toEqual(others)
    },
  )

  test('with its hook bridge named only where it is installed, and guarded even then', () => {
    const home = scratchFolder()
    expect(dshSetup.files(home)[1].add('[]', LAUNCH)).not.toContain('hooks')
    mkdirSync(join(home, 'profiles/node_modules/@deepseek-ai/dsh-hooks-claude-code'), { recursive: true })
    const [hooks, patches] = dshSetup.files(home)
    const added = patches.add('[]', LAUNCH)
    expect(readYaml(added)[0].insert[1].config).toEqual({ configPath: hooks.path })
    expect(added).toMatch(/disabled: !!js .*existsSync/)
    expect(patches.add(added, LAUNCH)).toBe(added)
  })

  test('with no second server of a name that a profile has', () => {
    const home = scratchFolder()
    mkdirSync(join(home, 'profiles/web'), { recursive: true })
    writeFileSync(
      join(home, 'profiles/web/cordis.patch.yml'),
      '- insert: [{ config: { serverName: beckon } }]',
    )
    expect(() => dshSetup.files(home)[1].add('[]', LAUNCH)).toThrow(/name-taken.*web/)
  })
})

test('a hook’s line for Windows is PowerShell', () => {
  const launch = {
    node: 'C:\\Program Files\\node.exe',
    script: "C:\\O'Neil\\$x\\cli.js",
    env: { BECKON_HOME: 'D:\\b' },
    platform: 'win32',
  }
  const line = hookLine(launch, 'codex')
  expect(line).toBe(
    String.raw`$env:BECKON_HOME = 'D:\b'; & 'C:\Program Files\node.exe' 'C:\O''Neil\$x\cli.js' hook codex # beckon`,
  )
  expect(pathsOfHookLine(line)).toEqual([launch.node, launch.script])
  expect(JSON.parse(claudeHooks.add('{}', launch)).hooks.PostToolUse[0].hooks[0].shell).toBe('powershell')
})

test('on Windows, Claude Code runs the hook without a shell unless it needs a variable', () => {
  const plain = { node: 'C:\\Program Files\\node.exe', script: 'C:\\b\\cli.js', env: {}, platform: 'win32' }
  const withVariable = { ...plain, env: { BECKON_HOME: 'D:\\b' } }
  const hooksIn = (text) => JSON.parse(text).hooks.PostToolUse.flatMap(({ hooks }) => hooks)
  const inShell = claudeHooks.add('{}', withVariable)
  const direct = claudeHooks.add(inShell, plain)
  expect(hooksIn(direct)).toMatchObject([
    { command: plain.node, args: [plain.script, 'hook', 'claude-code', '# beckon'] },
  ])
  expect(claudeHooks.add(direct, plain)).toBe(direct)
  expect(claudeHooks.registered(direct)[0]).toEqual([plain.node, plain.script])
  expect(hooksIn(claudeHooks.add(direct, withVariable))).toEqual(hooksIn(inShell))
  expect(claudeHooks.remove(direct)).not.toContain('beckon')
})
