import { type Dirent, readdirSync } from 'node:fs'
import { sep } from 'node:path'
import { statOf } from '../../../util/stat.ts'

/** Where an agent puts its logs, for one that keeps a file per session. A path is given as its parts below `folder`. */
export interface Layout {
  /** One folder, directly in the agent's home. */
  folder: string
  /** `shared`: new sessions appear in it. `private`: it belongs to one session. Otherwise it is not entered. */
  classifyFolder(parts: readonly string[]): 'shared' | 'private' | undefined
  /** Of the logs in one folder that have the same `name`, only the highest `generation` is read. */
  classifyFile(parts: readonly string[]): { name: string; generation: number } | undefined
  /** Where the sub-agents of a log's session are, if not in a folder beside it that is named after it. */
  subagentFolderOf?(logParts: readonly string[]): string[]
  /**
   * For an agent whose private folders hold one log each, and no folder of logs: the names that the log can have
   * in the newest format, the highest generation first. Finding an old log by its name saves reading its folder.
   */
  currentLogNames?: readonly string[]
  /** Whether resuming this log's session would leave the file as it is and start a newer generation. */
  isOutdated?(fileName: string): boolean
}

/** Agents put a session's id in the path of its log, or end the log's name with the first 8 characters of the id. */
export const signsOf = (id: string): string[] => [id, `-${id.slice(0, 8)}.`]

export const isNamedAfter = (path: string, id: string): boolean =>
  signsOf(id).some((sign) => path.includes(sign))

export interface FolderContent {
  folders: { name: string; kind: 'shared' | 'private' }[]
  /** Only the newest generation of each log. */
  logs: Dirent[]
}

/** Links are followed. The layout bounds the depth, so a loop of them ends. */
function isFolder(folder: string, entry: Dirent): boolean {
  return (entry.isSymbolicLink() ? statOf(folder + sep + entry.name) : entry)?.isDirectory() ?? false
}

/** Sorts one folder's entries by the layout. Throws where the folder cannot be read. */
export function readFolder(layout: Layout, folder: string, parts: readonly string[]): FolderContent {
  const folders: FolderContent['folders'] = []
  const newest = new Map<string, { entry: Dirent; generation: number }>()
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const entryParts = [...parts, entry.name]
    const log = layout.classifyFile(entryParts)
    if (log) {
      const isNewest = log.generation > (newest.get(log.name)?.generation ?? -Infinity)
      if (isNewest) newest.set(log.name, { entry, generation: log.generation })
    } else if (isFolder(folder, entry)) {
      const kind = layout.classifyFolder(entryParts)
      if (kind) folders.push({ name: entry.name, kind })
    }
  }
  return { folders, logs: Array.from(newest.values(), ({ entry }) => entry) }
}
