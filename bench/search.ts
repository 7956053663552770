import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { AGENTS } from '../src/agents/registry.ts'
import { createServer } from '../src/mcp/server.ts'
import { defaultSettings } from '../src/store/settings-schema.ts'
import { type Figure, ms, percent, times } from './figure.ts'
import { chineseWord, word, writeWorkspace } from './search-workspace.ts'

const WORKSPACE_BYTES = 200_000_000

/** From words in most messages to words in a few, alone and together. */
const QUERIES = [25, 60, 200, 1000, 8000].flatMap((rank) => [
  word(rank),
  `the ${word(rank + 1)} test in ${word(2 * rank)} ${word(3 * rank)}`,
  chineseWord(rank) + chineseWord(rank + 1),
])

/** All in milliseconds of CPU, of every thread, which a busy machine disturbs less than the time that passes. */
interface Costs {
  /** To read, split and parse the same logs. */
  baselineMs: number
  /** The same, split before it is decoded, which is faster for text that is not all ASCII. */
  bytewiseBaselineMs: number
  firstSearchMs: number
  /** The mean of those after it. */
  laterSearchMs: number
  slowestLaterSearchMs: number
  /** How much of the logs is what the user and the agent said. */
  proseShare: number
}

async function cpuMs(work: () => unknown): Promise<number> {
  const before = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

function readAndParse(file: string): void {
  for (const line of readFileSync(file, 'utf8').split('\n')) if (line) JSON.parse(line)
}

function parseBytewise(file: string): void {
  const bytes = readFileSync(file)
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf('\n', start)
    JSON.parse(bytes.toString('utf8', start, end))
    start = end + 1
  }
}

async function connect(home: string): Promise<Client> {
  const roots = AGENTS.map((agent) => ({ agent, path: join(home, agent.home({})), local: true }))
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair()
  await createServer(defaultSettings(), roots).connect(serverEnd)
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(clientEnd)
  return client
}

/** Times whole calls of `search_sessions`, from telling the caller to writing the reply. */
async function measure(): Promise<Costs> {
  const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'))
  try {
    const { files, caller, proseShare } = writeWorkspace(home, WORKSPACE_BYTES)
    const client = await connect(home)
    const find = async (query: string) => {
      const call = { name: 'search_sessions', arguments: { query }, _meta: { threadId: caller } }
      const reply = JSON.stringify(await client.callTool(call))
      assert.match(reply, /snippets/, `nothing was found for ${query}`)
      assert.doesNotMatch(reply, /sessionsLeftOut|sessionsDamaged/)
    }
    // The first pass also pays for clearing away what writing the logs left in memory.
    files.forEach(parseBytewise)
    const bytewiseBaselineMs = await cpuMs(() => files.forEach(parseBytewise))
    const baselineMs = await cpuMs(() => files.forEach(readAndParse))
    const firstSearchMs = await cpuMs(() => find(word(500)))
    const later: number[] = []
    for (const query of QUERIES) later.push(await cpuMs(() => find(query)))
    await client.close()
    const laterSearchMs = later.reduce((sum, ms) => sum + ms) / later.length
    return {
      baselineMs,
      bytewiseBaselineMs,
      firstSearchMs,
      laterSearchMs,
      slowestLaterSearchMs: Math.max(...later),
      proseShare,
    }
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}

export async function search(): Promise<Figure[]> {
  const costs = await measure()
  const { baselineMs, firstSearchMs, laterSearchMs } = costs
  const baseline = `${ms(baselineMs)} to read, split and parse (${ms(costs.bytewiseBaselineMs)} split as bytes)`
  return [
    {
      name: `CPU of the first search, 200 MB with ${percent(costs.proseShare)} prose`,
      beckon: `${ms(firstSearchMs)} (${times(firstSearchMs / baselineMs)})`,
      baseline,
      target: 'at most 3×',
      holds: firstSearchMs <= 3 * baselineMs,
    },
    {
      name: `CPU of a later search, mean of ${QUERIES.length}`,
      beckon: `${ms(laterSearchMs)} (${times(laterSearchMs / baselineMs)}), slowest ${ms(costs.slowestLaterSearchMs)}`,
      baseline,
      target: 'under 0.05×',
      holds: laterSearchMs < baselineMs / 20,
    },
  ]
}
