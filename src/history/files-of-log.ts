import { basename, dirname } from 'node:path'
import { withSubagents } from '../sessions/families.ts'
import { logsInFile, sessionFilesUnder } from '../sessions/given-paths.ts'
import type { LogIdentity } from '../sessions/identify.ts'
import { SessionFinder } from '../sessions/session-finder.ts'

function filesIn(folder: string, depth: number): string[] {
  try {
    return [...sessionFilesUnder(folder, depth)]
  } catch {
    return []
  }
}

/** Where the sub-agents of a copied log can be: beside it, in a folder named after it, or in folders beside its own. */
function neighboursOf({ file, id }: LogIdentity): string[] {
  const folder = dirname(file)
  const isOwnFolder = id !== undefined && basename(folder).includes(id)
  return [
    ...filesIn(folder, 0),
    ...filesIn(file.replace(/\.jsonl(?:\.zstd?)?$/, ''), Infinity),
    ...(isOwnFolder ? filesIn(dirname(folder), 1) : []),
  ]
}

/** A log anywhere on disk, then its sub-agents'. */
export async function filesOfLog(log: LogIdentity): Promise<string[]> {
  const { agent, file } = log
  const path = (await agent.loadFormat()).homeOf(file)
  const finder = await SessionFinder.over(path === undefined ? [] : [{ agent, path, local: false }])
  const listed = finder.logs.find((each) => each.file === file)
  const session = listed && (await finder.identified(listed))
  if (session) return finder.filesOf(session)
  const others: LogIdentity[] = []
  for (const neighbour of neighboursOf(log))
    others.push(...(await logsInFile(neighbour, [agent]).catch(() => [])))
  return withSubagents(log, others)
}
