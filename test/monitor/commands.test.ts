// The real monitor, with a real process in the agent's place that starts commands as the agents do.
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { CommandWatch } from '../../src/monitor/command-watch.ts'
import { systemProcesses } from '../../src/os/processes.ts'
import { toLines, watchHome, write, writeStatus } from '../agents/claude-code/home.ts'
import { bash, SESSION, user } from '../agents/claude-code/rows.ts'
import { ms, result, session, shell } from '../engine/timeline.ts'
import { requireProgram, startChild } from '../os/support.ts'
import { beckon } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

const AGENT = `const { spawn } = require('node:child_process')
  require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { command, ...options } = JSON.parse(line)
    console.log(spawn('sh', ['-c', command], { stdio: 'ignore', ...options }).pid)
  })
  console.log('ready')`
const LAUNCHER = `require('node:child_process').spawn(process.execPath, ['-e', process.argv[1]], { stdio: 'inherit' })`

async function startAgent(script = [AGENT]) {
  const agent = await startChild(process.execPath, ['-e', ...script])
  return {
    pid: agent.pid,
    async run(command, options = { detached: true }) {
      agent.stdin.write(`${JSON.stringify({ command, ...options })}\n`)
      const pid = Number(String(await once(agent.stdout, 'data')))
      onTestFinished(() => void process.kill(options.detached ? -pid : pid, 'SIGKILL'))
      return pid
    },
  }
}

/** The status file names the process, and says nothing of what it is doing. */
async function watchCalling(agent, command, permissionMode = 'default') {
  const watch = await watchHome()
  writeStatus(watch.home, agent)
  await watch.log([user(0, 'Go', { permissionMode }), bash(1, 'a', command)])
  return watch
}

describe.skipIf(process.platform === 'win32')('the processes of an agent', () => {
  test.each([
    ['itself', [AGENT]],
    ['through a worker', [LAUNCHER, AGENT]],
  ])('that starts commands %s show an approval in 10 s, and its answer', async (_, script) => {
    const agent = await startAgent(script)
    const command = 'sleep 600; git push --force'
    const watch = await watchCalling(agent, command)
    await agent.run('exec sleep 601', { detached: false })
    await watch.until(10)
    expect(watch.verdicts()).toEqual(['running/tool'])
    await watch.until(12)
    expect(watch.notified()).toEqual(['dangerous/destructive'])

    await agent.run('sleep 600; exit')
    await watch.until(14)
    expect(watch.verdicts()).toEqual(['running/tool'])
    await watch.until(300)
    expect([watch.verdicts(), watch.notified().length]).toEqual([['running/tool'], 1])
  })

  test('show an approval to a single status', async () => {
    const home = scratchFolder()
    writeStatus(home, await startAgent())
    const timestamp = new Date(Date.now() - 11_000).toISOString()
    const rows = [user(0, 'Go'), bash(1, 'a', 'git push --force')].map((row) => ({ ...row, timestamp }))
    write(join(home, 'projects', 'shop', `${SESSION}.jsonl`), toLines(rows))
    const { stdout } = await beckon(['status', '--json'], { env: { CLAUDE_CONFIG_DIR: home } })
    expect(JSON.parse(stdout).sessions).toMatchObject([
      { state: 'dangerous', evidence: { basis: 'inferred' } },
    ])
  })

  test('show git waiting in an editor', async () => {
    requireProgram('git')
    const cwd = scratchFolder()
    // Given the message file, tail waits as quietly as an editor does.
    symlinkSync('/usr/bin/tail', join(cwd, 'vi'))
    const command = 'git -c user.name=A -c user.email=a@example.com commit --allow-empty'
    const agent = await startAgent()
    const watch = await watchCalling(agent, command, 'bypassPermissions')
    const env = { ...process.env, GIT_EDITOR: `${cwd}/vi -f` }
    const pid = await agent.run(`git init -q && ${command}`, { detached: true, cwd, env })
    const isEditing = async () =>
      (await systemProcesses().withDescendants([pid])).some((info) => info.command[0] === `${cwd}/vi`)
    await vi.waitUntil(isEditing, { timeout: 20_000 })
    await watch.until(5)
    await watch.until(45)
    expect(watch.monitor.snapshot().sessions).toMatchObject([
      { reason: 'tool-overdue', evidence: { editor: 'vi' } },
    ])
  })

  test('tell a command that works from one that only waits', async () => {
    const agent = await startAgent()
    await agent.run('while :; do cat /dev/zero | head -c 1000000; done')
    await agent.run('exec sleep 600')
    const main = session({ approvals: 'unlogged' }).at(0, shell('a', 'make')).thread
    const watch = new CommandWatch(() => ({ owner: 'alive', pid: agent.pid }))
    let seconds = 0
    async function busyCommands() {
      seconds += 5
      await watch.check([{ main, subagents: [] }], ms(seconds))
      return watch.evidenceFor(main, main).commands.map(({ busyAt }) => busyAt !== undefined)
    }
    await expect.poll(busyCommands, { timeout: 20_000 }).toEqual([true, false])
  })
})

describe('processes are checked', () => {
  function watched(withDescendants) {
    const s = session({ approvals: 'unlogged' })
    const watch = new CommandWatch(() => ({ owner: 'alive', pid: 7 }), { trustMs: 60_000, withDescendants })
    return { s, watch, check: (seconds) => watch.check([{ main: s.thread, subagents: [] }], ms(seconds)) }
  }

  test('only while a call has been open for a moment, and sparingly where that is costly', async () => {
    const list = vi.fn(async () => [])
    const { s, check } = watched(list)
    await check(5)
    s.at(10, shell('a', 'make'))
    for (const seconds of [11, 12, 13, 14]) await check(seconds)
    s.at(15, result('a'))
    await check(20)
    expect(list).toHaveBeenCalledTimes(2)
  })

  test.each([[undefined], [[]]])('to no effect where the listing is %j', async (running) => {
    const { s, watch, check } = watched(async () => running)
    s.at(0, shell('a', 'make'))
    await check(20)
    expect(watch.evidenceFor(s.thread, s.thread)).toBeUndefined()
  })
})
