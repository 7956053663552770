import { type Dirent, lstatSync, readdirSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { AgentRoot, Layout } from '../agents/agent.ts'
import { unreadable } from '../agents/shared/unreadable.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { createPace } from '../util/pace.ts'

export interface FolderContent {
  folders: { name: string; kind: 'shared' | 'private' }[]
  /** Only the newest generation of each log. */
  logs: string[]
}

export interface FoundLog {
  root: AgentRoot
  file: string
  size: number
  modifiedAt: number
}

export const logsFolder = (root: AgentRoot): string => join(root.path, root.agent.layout.folder)

export const isAbsence = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'ENOENT'

/** Links are followed. The layout bounds the depth, so a loop of them ends. */
function isFolder(folder: string, entry: Dirent): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory()
  try {
    return statSync(folder + sep + entry.name).isDirectory()
  } catch {
    return false
  }
}

/** Sorts one folder's entries by the layout. Throws where the folder cannot be read. */
export function readFolder(layout: Layout, folder: string, parts: readonly string[]): FolderContent {
  const folders: FolderContent['folders'] = []
  const newest = new Map<string, { fileName: string; generation: number }>()
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const entryParts = [...parts, entry.name]
    const log = layout.classifyFile(entryParts)
    if (log) {
      const isNewest = log.generation > (newest.get(log.name)?.generation ?? -Infinity)
      if (isNewest) newest.set(log.name, { fileName: entry.name, generation: log.generation })
    } else if (isFolder(folder, entry)) {
      const kind = layout.classifyFolder(entryParts)
      if (kind) folders.push({ name: entry.name, kind })
    }
  }
  return { folders, logs: Array.from(newest.values(), ({ fileName }) => fileName) }
}

/** Every log under these roots, newest first. No log is opened. */
export async function listLogs(
  roots: readonly AgentRoot[],
): Promise<{ logs: FoundLog[]; problems: Problem[] }> {
  const logs: FoundLog[] = []
  const problems: Problem[] = []
  const pace = createPace()

  function attempt<Result>(root: AgentRoot, path: string, look: () => Result): Result | undefined {
    try {
      return look()
    } catch (error) {
      // Gone since it was listed, unless it is a link to nothing.
      const hasGone = isAbsence(error) && !lstatSync(path, { throwIfNoEntry: false })
      if (!hasGone) problems.push(unreadable(root.agent, path, error))
      return undefined
    }
  }

  async function walk(root: AgentRoot, folder: string, parts: string[]): Promise<void> {
    const content = attempt(root, folder, () => readFolder(root.agent.layout, folder, parts))
    for (const name of content?.logs ?? []) {
      const file = folder + sep + name
      const stats = attempt(root, file, () => statSync(file))
      if (stats) logs.push({ root, file, size: stats.size, modifiedAt: stats.mtimeMs })
      await pace()
    }
    for (const { name } of content?.folders ?? []) await walk(root, folder + sep + name, [...parts, name])
  }

  for (const root of roots) await walk(root, logsFolder(root), [])
  return { logs: logs.sort((a, b) => b.modifiedAt - a.modifiedAt), problems }
}
