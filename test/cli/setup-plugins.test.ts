import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { beckon, CLI } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

describe.each([
  {
    id: 'opencode',
    folder: '.local/share/opencode',
    servers: '.config/opencode/opencode.json',
    plugin: '.config/opencode/plugins/beckon.js',
    entry: { mcp: { beckon: { type: 'local', command: [expect.any(String), CLI, 'mcp'] } } },
  },
  {
    id: 'pi',
    folder: '.pi/agent',
    servers: '.pi/agent/mcp.json',
    plugin: '.pi/agent/extensions/beckon.js',
    entry: { mcpServers: { beckon: { exposure: 'direct', args: [CLI, 'mcp'] } } },
  },
])('$id', ({ id, folder, servers, plugin, entry }) => {
  function homeWith(name, content) {
    const home = scratchFolder()
    for (const path of [folder, dirname(name)]) mkdirSync(join(home, path), { recursive: true })
    writeFileSync(join(home, name), content)
    const env = { HOME: home, USERPROFILE: home, BECKON_HOME: join(home, 'beckon') }
    return {
      home,
      read: (path) => readFileSync(join(home, path), 'utf8'),
      run: (...args) => beckon(args, { env }),
    }
  }

  test('gets the server and the plug-in once, and loses both with --remove', async () => {
    const own = '{\r\n  "theme": "dark"\r\n}'
    const { home, read, run } = homeWith(servers, own)
    expect((await run('setup', '--yes')).code).toBe(0)
    expect(JSON.parse(read(servers))).toMatchObject({ theme: 'dark', ...entry })
    const { setup } = JSON.parse((await run('doctor', '--json')).stdout)
    expect(setup.filter(({ agent }) => agent === id).map(({ state }) => state)).toEqual(['set-up', 'set-up'])
    expect((await run('setup', '--yes')).stdout).not.toMatch(/^\+/m)

    const prompts = join(home, 'beckon/prompts', id)
    mkdirSync(prompts, { recursive: true })
    await run('setup', '--remove', '--yes')
    expect([read(servers), existsSync(join(home, plugin)), existsSync(prompts)]).toEqual([own, false, false])
  })

  test("leaves a plug-in of the user's with the same name alone", async () => {
    const { read, run } = homeWith(plugin, 'export default mine')
    expect((await run('setup', id, '--yes')).code).toBe(1)
    await run('setup', id, '--remove', '--yes')
    expect(read(plugin)).toBe('export default mine')
  })
})
