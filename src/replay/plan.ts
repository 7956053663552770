import { readdirSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { systemMessage } from '../agents/shared/unreadable.ts'
import { sessionKey } from '../engine/view/snapshot.ts'
import { findAncestor } from '../monitor/families.ts'
import { agentOfFile, identifyLog, type LogIdentity } from '../sessions/identify.ts'

/** In a folder, only these are opened: an agent's home also holds its keys. */
const LOG_ENDING = /\.(?:jsonl|zstd?)$/i
/** No layout is deeper. */
const MAX_LAYOUT_DEPTH = 6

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

function generationOf({ file, agent }: LogIdentity): { name: string; generation: number } {
  const parts = file.split(sep)
  for (let depth = 1; depth <= MAX_LAYOUT_DEPTH; depth++) {
    const found = agent.layout.classifyFile(parts.slice(-depth))
    if (found) return { ...found, name: join(dirname(file), found.name) }
  }
  return { name: file, generation: 0 }
}

/** A newer generation repeats the whole of an older one. */
function newestGenerations(logs: readonly LogIdentity[]): LogIdentity[] {
  const ranked = logs
    .map((log) => ({ log, ...generationOf(log) }))
    .sort((a, b) => a.generation - b.generation)
  return [...new Map(ranked.map(({ name, log }) => [name, log])).values()]
}

function* filesUnder(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name))
    else if (LOG_ENDING.test(entry.name)) yield join(folder, entry.name)
  }
}

async function identify(file: string): Promise<LogIdentity[]> {
  const agent = await agentOfFile(file)
  return agent ? [await identifyLog(file, agent)] : []
}

async function logsAt(path: string, unreadable: NoLogError[], onFile: () => void): Promise<LogIdentity[]> {
  if (!statSync(path).isDirectory()) return identify(resolve(path))
  const logs: LogIdentity[] = []
  for (const file of filesUnder(resolve(path))) {
    const noteFailure = (error: unknown) => void unreadable.push(new NoLogError(file, systemMessage(error)))
    logs.push(...((await identify(file).catch(noteFailure)) ?? []))
    onFile()
  }
  return logs
}

function sharedLength(a: string, b: string): number {
  let length = 0
  while (length < a.length && a[length] === b[length]) length++
  return length
}

function groupSessions(logs: readonly LogIdentity[]): Pick<ReplayPlan, 'sessions' | 'strays'> {
  const byId = new Map<string, LogIdentity[]>()
  for (const log of logs) {
    if (log.id === undefined) continue
    const key = sessionKey(log.agent.id, log.id)
    byId.set(key, [...(byId.get(key) ?? []), log])
  }
  // Among several copies of a parent, a sub-agent joins the nearest.
  const findParent = (id: string, { agent, file }: LogIdentity) =>
    byId
      .get(sessionKey(agent.id, id))
      ?.toSorted((a, b) => sharedLength(b.file, file) - sharedLength(a.file, file))[0]

  const sessions = new Map<LogIdentity, LogIdentity[]>()
  const strays: LogIdentity[] = []
  for (const log of logs) {
    const top = log.id === undefined ? undefined : findAncestor(log, ({ parentId }) => parentId, findParent)
    if (!top) strays.push(log)
    else sessions.set(top, [...(sessions.get(top) ?? [top]), ...(log === top ? [] : [log])])
  }
  const byStart = [...sessions].sort(([a], [b]) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
  return { sessions: byStart.map(([, members]) => members), strays }
}

/** Finds the logs in files and folders by their content, and joins sub-agents to their parents across them. */
export async function planReplay(
  paths: readonly string[],
  onFile: () => void = () => {},
): Promise<ReplayPlan> {
  const unreadable: NoLogError[] = []
  const logs = new Map<string, LogIdentity>()
  for (const path of paths) {
    const found = await logsAt(path, unreadable, onFile).catch((error: unknown) => {
      throw new NoLogError(path, systemMessage(error))
    })
    if (found.length === 0) throw new NoLogError(path)
    for (const log of found) logs.set(realpathSync(log.file), log)
    onFile()
  }
  return { ...groupSessions(newestGenerations([...logs.values()])), unreadable }
}
