import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { describe, expect, it, onTestFinished } from 'vitest'
import { version } from '../../package.json'
import { sandboxArguments } from '../../src/os/electron-binary.ts'
import { readPendingRequest } from '../../src/store/hook-payloads.ts'
import { newUser } from '../desktop/support/app.ts'
import { recordNotifications } from '../desktop/support/notifications.ts'
import { background, output } from '../desktop/support/processes.ts'
import { playRecording } from '../desktop/support/recording.ts'
import { trayOf } from '../desktop/support/tray.ts'
import { eventually } from '../desktop/support/until.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asked, prompt } from '../support/dsh-rows.ts'
import { opencodeHome } from '../support/opencode-home.ts'

const { BECKON_COPIES } = process.env
if (!BECKON_COPIES) throw new Error('Set BECKON_COPIES to a folder made by scripts/install-copies.mjs')
const copy = (path) => resolve(BECKON_COPIES, path)

const HOOK_EVENT = resolve('test/fixtures/claude-code/one-hook-pending-slow-stream/hook-events.jsonl')
const fromNpm = (prefix) => ({
  app: [copy(`${prefix}/bin/beckon`)],
  command: [copy(`${prefix}/bin/beckon`)],
  bundle: copy(`${prefix}/lib/node_modules/beckon/dist`),
})
const COPIES = {
  'from the tarball': fromNpm('tarball'),
  'from a git URL': fromNpm('git'),
  'as a packaged app': {
    app: [copy('linux-unpacked/beckon-tray'), ...sandboxArguments()],
    command: [process.execPath, copy('linux-unpacked/resources/command/cli.js')],
    bundle: copy('linux-unpacked/resources/command'),
  },
}

/** Through a shell that leaves the checkout, where a copy could find what it lacks. */
const atHome = (...words) => ['sh', ['-c', 'cd && exec "$@"', 'sh', ...words]]

async function startTray(app, user) {
  const { pid, exited } = background(...atHome(...app), user.env)
  const tray = trayOf(pid, user.env)
  const turns = (colour) => eventually(async () => expect(await tray.colour()).toBe(colour))
  await turns('grey')
  return { tray, turns, exited }
}

describe.each(Object.entries(COPIES))('Beckon %s', (_name, { app, command, bundle }) => {
  const beckon = (user, ...args) => output(...atHome(...command, ...args), user.env)

  it('turns its dot red and raises a notification for a recorded force-push', async () => {
    const user = newUser()
    const notifications = await recordNotifications(user.env)
    const { tray, turns, exited } = await startTray(app, user)
    playRecording(user.dshHome, 'dsh/approval-force-push-approved').upTo('approval/decided')
    await turns('red')
    const title = 'shop-api wants to run a destructive command'
    await eventually(async () => expect(await notifications()).toMatchObject([{ title, delivered: true }]))
    await tray.choose('Quit')
    expect(await exited).toBe(0)
  })

  it('has the parsers that load on first need', async () => {
    const user = newUser()
    const script = JSON.stringify({ command: 'Remove-Item -Recurse -Force C:\\Users' })
    const call = ['tool/call', { callId: 'c', name: 'pwsh', arguments: script }]
    dshLog(user.dshHome, { compressed: true }).write(prompt(), [call], asked('c'))
    const status = JSON.parse(await beckon(user, 'status', '--json', '--at', String(Date.now() + 10_000)))
    expect(status).toMatchObject({ state: 'dangerous', problems: [] })
  })

  it('has SQLite, in the app and in the command', async () => {
    const user = newUser()
    const shop = await (await opencodeHome(Date.now, join(user.home, '.local/share/opencode'))).session()
    const { turns } = await startTray(app, user)
    await shop.calling('bash', { command: 'git push --force' })
    shop.ask('bash', 'git push --force')
    await turns('red')
    expect(JSON.parse(await beckon(user, 'report', '--json'))).toMatchObject({ id: shop.id, problems: [] })
  })

  it('registers a hook and an MCP server that work as registered', async () => {
    const user = newUser()
    const saved = (file) => JSON.parse(readFileSync(join(user.home, file), 'utf8'))
    await beckon(user, 'setup', 'claude-code', '--yes')

    const { payload } = JSON.parse(readFileSync(HOOK_EVENT, 'utf8'))
    writeFileSync(join(user.home, 'payload'), JSON.stringify(payload))
    const [hook] = saved('.claude/settings.json').hooks.PermissionRequest[0].hooks
    await output(...atHome('sh', '-c', `< payload ${hook.command}`), user.env)
    expect(readPendingRequest(user.beckonHome, payload.session_id)).toMatchObject({ tool: 'Bash' })

    const client = new Client({ name: 'test', version })
    onTestFinished(() => client.close())
    const server = saved('.claude.json').mcpServers.beckon
    await client.connect(new StdioClientTransport({ ...server, cwd: user.home }))
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('search_sessions')
  })

  it('carries the licences of its libraries', () => {
    const licenses = readFileSync(join(bundle, 'third-party-licenses.txt'), 'utf8')
    for (const name of ['chokidar', 'preact', 'tree-sitter-powershell', 'Zstandard']) {
      expect(licenses).toMatch(new RegExp(`^${name}\\b[^=]+Copyright`, 'm'))
    }
  })
})

it.each(['tarball', 'git'])(
  'the install from %s brings the package that fetches Electron',
  async (prefix) => {
    const { env } = newUser({ env: { ELECTRON_OVERRIDE_DIST_PATH: undefined } })
    const { desktop } = JSON.parse(
      await output(...atHome(...fromNpm(prefix).command, 'doctor', '--json'), env),
    )
    expect(['not-downloaded', 'found']).toContain(desktop.electron)
  },
)

it('the packaged app cannot be turned into Node, nor made to load other code', async () => {
  const user = newUser()
  const script = join(user.home, 'exit.cjs')
  writeFileSync(script, 'process.exit(3)')
  const env = { ...user.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: `--require=${script}` }
  const { tray } = await startTray([...COPIES['as a packaged app'].app, '--inspect-brk=0'], { env })
  expect(await tray.menu()).toContain('Quit')
})
