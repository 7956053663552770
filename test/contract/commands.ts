/** The commands and the MCP server, run in this process on one home, because there are hundreds of recordings. */

import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { onTestFinished, vi } from 'vitest'
import { runProgram } from '../../src/cli/program.ts'
import { createServer } from '../../src/mcp/server.ts'
import { agentRoots } from '../../src/sessions/roots.ts'
import { beckonPaths } from '../../src/store/paths.ts'
import { loadSettings } from '../../src/store/settings.ts'
import { ask, header } from '../agents/codex/rows.ts'
import { save } from '../history/logs.ts'
import { rootOf } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'
import { toLines } from '../support/zstd.ts'

/** As a root from another machine, since the recording's process ids are not this one's. */
export function watchOnly(agent, path) {
  save(
    join(beckonPaths().config, 'settings.json'),
    JSON.stringify({ roots: [{ agent: agent.id, path, local: false }] }),
  )
}

export async function run(...args) {
  const printed = { stdout: '', stderr: '' }
  const spies = Object.keys(printed).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      printed[name] += text
      return true
    }),
  )
  try {
    await runProgram(args)
  } finally {
    for (const spy of spies) spy.mockRestore()
    process.exitCode = undefined
  }
  return printed
}

/** Calls the MCP tools at the time `at`, as another session of the workspace `cwd`. */
export async function siblingIn(cwd, at) {
  vi.useFakeTimers({ toFake: ['Date'], now: at })
  onTestFinished(() => vi.useRealTimers())
  const home = scratchFolder()
  save(
    join(home, 'sessions/2026/12/01/rollout-time-me.jsonl'),
    toLines([header({ id: 'me', cwd }), ...ask('Hello')]),
  )
  const { settings } = loadSettings(beckonPaths().config)
  const [near, far] = InMemoryTransport.createLinkedPair()
  const client = new Client({ name: 'contract', version: '1' })
  await Promise.all([
    createServer(settings, [rootOf('codex', home), ...agentRoots(settings)]).connect(far),
    client.connect(near),
  ])
  onTestFinished(() => client.close())
  return async (name, args = {}) => {
    const { content } = await client.callTool({ name, arguments: args, _meta: { threadId: 'me' } })
    return JSON.parse(content[0].text.split('\n')[1])
  }
}
