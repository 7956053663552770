import { realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { systemMessage } from '../agents/shared/unreadable.ts'
import { joinFamilies } from '../sessions/families.ts'
import { logsInFile, sessionFilesUnder } from '../sessions/given-paths.ts'
import type { LogIdentity } from '../sessions/identify.ts'

/** A path that was asked for cannot be replayed. With no `detail`, it is there but holds no log. */
export class NoLogError extends Error {
  constructor(
    readonly path: string,
    readonly detail?: string,
  ) {
    super(`${path}: ${detail ?? 'no log'}`)
  }
}

export interface ReplayPlan {
  /** Each session's logs, its own first. */
  sessions: LogIdentity[][]
  /** Logs with no session to their name, such as one in an unknown format, and sub-agents with no parent. */
  strays: LogIdentity[]
  unreadable: NoLogError[]
}

/** A newer generation repeats the whole of an older one. */
async function newestGenerations(logs: readonly LogIdentity[]): Promise<LogIdentity[]> {
  const ranked = []
  for (const log of logs) {
    const format = await log.agent.loadFormat()
    ranked.push({ log, name: log.file, generation: 0, ...format.generationOf?.(log.file) })
  }
  ranked.sort((a, b) => a.generation - b.generation)
  return [...new Map(ranked.map(({ name, log }) => [name, log])).values()]
}

function groupSessions(logs: readonly LogIdentity[]): Pick<ReplayPlan, 'sessions' | 'strays'> {
  const agents = [...new Set(logs.map(({ agent }) => agent))]
  const joined = agents.map((agent) => joinFamilies(logs.filter((log) => log.agent === agent)))
  const sessions = joined.flatMap(({ families }) => families)
  return {
    sessions: sessions.sort(([a], [b]) => (a.startedAt ?? 0) - (b.startedAt ?? 0)),
    strays: joined.flatMap(({ strays }) => strays),
  }
}

/** Finds the logs in files and folders by their content, and joins sub-agents to their parents across them. */
export async function planReplay(
  paths: readonly string[],
  onFile: () => void = () => {},
): Promise<ReplayPlan> {
  const unreadable: NoLogError[] = []
  // By real path, so that a file which is named twice is replayed once.
  const logsByFile = new Map<string, LogIdentity[]>()

  async function countLogsAt(path: string): Promise<number> {
    const isFolder = statSync(path).isDirectory()
    let count = 0
    for (const file of isFolder ? sessionFilesUnder(path) : [path]) {
      const logs = await logsInFile(file).catch((error: unknown) => {
        if (!isFolder) throw error
        unreadable.push(new NoLogError(file, systemMessage(error)))
        return []
      })
      if (logs.length > 0) logsByFile.set(realpathSync.native(file), logs)
      count += logs.length
      onFile()
    }
    return count
  }

  for (const path of paths) {
    const count = await countLogsAt(resolve(path)).catch((error: unknown) => {
      throw new NoLogError(path, systemMessage(error))
    })
    if (count === 0) throw new NoLogError(path)
  }
  return { ...groupSessions(await newestGenerations([...logsByFile.values()].flat())), unreadable }
}
