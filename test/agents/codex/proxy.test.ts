/** The way that Windows takes to the background server, run here with a stand-in for `codex app-server proxy`. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { Home } from '../../../src/agents/codex/presence/home.ts'
import { proxyRoute } from '../../../src/agents/codex/presence/routes.ts'
import { beckonPaths } from '../../../src/store/paths.ts'
import { IDLE_SCRIPT, startChild } from '../../os/support.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { eventually, openHome, writeServerPid } from './home.ts'
import { THREAD } from './rows.ts'
import { active, startServer } from './server.ts'

const PROXY = `#!${process.execPath}
const args = process.argv.slice(2)
require('fs').writeFileSync(__filename + '.started', JSON.stringify({ args, home: process.env.CODEX_HOME }))
process.stdin.pipe(require('net').connect(args[3]).on('close', () => process.exit())).pipe(process.stdout)`

async function onWindows({ name = 'codex', subcommand = 'app-server' } = {}) {
  const opened = openHome({ isWindows: true })
  const folder = scratchFolder()
  const program = join(folder, name)
  writeFileSync(program, PROXY, { mode: 0o755 })
  writeFileSync(join(folder, subcommand), IDLE_SCRIPT)
  const serverProcess = await startChild(process.execPath, [subcommand], { argv0: program, cwd: folder })
  writeServerPid(opened.home, serverProcess.pid)
  opened.locks.set(THREAD, { state: 'unknown' })
  const server = await startServer(opened.home, [{ id: THREAD, status: active('waitingOnApproval') }])
  const shows = (expected) => eventually(async () => expect(await opened.look()).toMatchObject(expected))
  return { ...opened, server, serverProcess, shows, program, startNote: `${program}.started` }
}

describe.runIf(process.platform === 'linux')("Codex's proxy", () => {
  it("shows an approval and its answer, and is kept out of the user's home", async () => {
    const { home, server, shows, startNote } = await onWindows()
    await shows({ owner: 'alive', activity: { kind: 'approval' } })
    server.setStatus(THREAD, active())
    await shows({ activity: { kind: 'busy' } })
    expect(JSON.parse(readFileSync(startNote, 'utf8'))).toEqual({
      args: ['app-server', 'proxy', '--sock', join(home, 'app-server-control/app-server-control.sock')],
      home: join(beckonPaths().data, 'codex-proxy'),
    })
  })

  it('lets a thread die with its server, but not with the connection alone', async () => {
    const { server, serverProcess, shows } = await onWindows()
    await shows({ owner: 'alive' })
    server.stop()
    await shows({ owner: 'unknown' })
    await serverProcess.kill()
    await shows({ owner: 'gone' })
  })

  it('ends when Beckon lets go', async () => {
    const { server, source, shows } = await onWindows()
    await shows({ owner: 'alive' })
    source.close()
    await eventually(() => expect(server.clients.size).toBe(0))
  })

  it('is started at a later try where the process list failed at first', async () => {
    const { home, program } = await onWindows()
    const answers = [undefined, [{ command: [program, 'app-server'] }]]
    const route = proxyRoute(new Home(home), { list: async () => answers.shift() }, scratchFolder())
    await expect(route.open()).rejects.toThrow()
    const stream = await route.open()
    stream.on('error', () => {}).destroy()
  })

  it.each([{ name: 'editor' }, { subcommand: 'exec' }])(
    "is not started where the server's pid has passed to %j",
    async (other) => {
      const { look, startNote } = await onWindows(other)
      expect(await look()).toEqual({ owner: 'unknown' })
      expect(existsSync(startNote)).toBe(false)
    },
  )
})
