import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve, sep } from 'node:path'
import type { Agent, AgentRoot } from '../agents/agent.ts'
import { identifyLog, type LogIdentity } from '../sessions/identify.ts'
import { withSubagents } from './family.ts'
import { SessionFinder } from './session-finder.ts'

const LOG_EXTENSION = /\.jsonl(?:\.zstd?)?$/

/** The agent's home that a log lies in, if it lies where that agent puts its logs. */
function homeOf(file: string, agent: Agent): AgentRoot | undefined {
  const parts = file.split(sep)
  const top = parts.findLastIndex(
    (part, i) => part === agent.layout.folder && agent.layout.classifyFile(parts.slice(i + 1)),
  )
  return top < 0 ? undefined : { agent, path: parts.slice(0, top).join(sep) || sep, local: false }
}

async function pathsIn(folder: string, recursive = false): Promise<string[]> {
  const names = await readdir(folder, { recursive }).catch(() => [])
  return names.map((name) => join(folder, name))
}

/** Where the sub-agents of a copied log can be: beside it, in a folder named after it, or in folders beside its own. */
async function neighboursOf({ file, id }: LogIdentity): Promise<string[]> {
  const folder = dirname(file)
  const isOwnFolder = id !== undefined && basename(folder).includes(id)
  const siblingFolders = isOwnFolder ? await pathsIn(dirname(folder)) : []
  const paths = [...(await pathsIn(folder)), ...(await pathsIn(file.replace(LOG_EXTENSION, ''), true))]
  for (const sibling of siblingFolders) paths.push(...(await pathsIn(sibling)))
  return paths.filter((path) => LOG_EXTENSION.test(path))
}

/** A log anywhere on disk, then its sub-agents'. */
export async function filesOfLog(path: string, agent: Agent): Promise<string[]> {
  const file = resolve(path)
  const log = await identifyLog(file, agent)
  if (log.id === undefined) return [file]
  const root = homeOf(file, agent)
  if (root) {
    const { size, mtimeMs: modifiedAt } = await stat(file)
    return (await SessionFinder.over([root])).filesOf({ ...log, id: log.id, root, size, modifiedAt })
  }
  const others: LogIdentity[] = []
  for (const neighbour of await neighboursOf(log)) others.push(await identifyLog(neighbour, agent))
  return withSubagents(log, others)
}
