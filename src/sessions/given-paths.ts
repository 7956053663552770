/** Finds sessions in files and folders that the user names, which may lie outside any agent's home. */

import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent, Row } from '../agents/agent.ts'
import { AGENTS } from '../agents/registry.ts'
import { identifyLog, type LogIdentity, SLICES_OF_START } from './identify.ts'
import { Tail } from './tail/tail.ts'

const JSON_LINES = /\.(?:jsonl|zstd?)$/i

/** Other files in a folder are never opened, because an agent's home also holds its keys. */
const mayHoldSessions = (name: string): boolean =>
  JSON_LINES.test(name) || AGENTS.some(({ otherSessionFiles }) => otherSessionFiles?.test(name))

/** The files that may hold sessions, in a folder and so many levels of folders below it. */
export function* sessionFilesUnder(folder: string, depth = Infinity): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (!entry.isDirectory()) yield* mayHoldSessions(entry.name) ? [path] : []
    else if (depth > 0) yield* sessionFilesUnder(path, depth - 1)
  }
}

/** The sessions and sub-agents in one file, told by its content. Throws where the file cannot be read. */
export async function logsInFile(path: string, agents: readonly Agent[] = AGENTS): Promise<LogIdentity[]> {
  const rows: Row[] = []
  const tail = new Tail(path, { row: (row) => rows.push(row), fault() {}, restart() {}, gap() {} })
  for (const bytes of SLICES_OF_START) {
    const hasMore = await tail.readSlice(bytes)
    for (const agent of agents) {
      const logs: LogIdentity[] = []
      for (const file of await (await agent.loadFormat()).sourcesIn(path, rows))
        logs.push(await identifyLog(file, agent))
      if (logs.length > 0) return logs
    }
    if (!hasMore) break
    rows.length = 0
  }
  return []
}
