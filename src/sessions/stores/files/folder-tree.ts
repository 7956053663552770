import { type Dirent, lstatSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { AgentRoot } from '../../../agents/agent.ts'
import { unreadable } from '../../../agents/shared/unreadable.ts'
import { SECOND } from '../../../engine/time.ts'
import type { Problem } from '../../../engine/view/snapshot.ts'
import { isAbsence } from '../../../util/errors.ts'
import { createPace } from '../../../util/pace.ts'
import { statOf } from '../../../util/stat.ts'
import { type FolderContent, type Layout, readFolder } from './layout.ts'

/** The coarsest file systems keep times to 2 s, so a folder read that soon after a change may change unmarked. */
const TIME_GRAIN = 2 * SECOND

const LOGS_PER_STEP = 50

export interface Folder {
  path: string
  isShared: boolean
  changedAt: number
  /** Its time stamp cannot be relied on to show the next change. */
  mustReread: boolean
  folders: Map<string, Folder> | undefined
  logs: LogFile[]
}

export interface LogFile {
  folder: Folder
  name: string
  size: number
  modifiedAt: number
  /** Known only in a shared folder, where it matters to a watch. */
  isLink: boolean
}

export interface TreeListener {
  /** Told before a new shared folder is first read. */
  enteringShared(folder: Folder): void
  folderAdded(folder: Folder): void
  folderRemoved(folder: Folder): void
  logAdded(log: LogFile): void
  logRemoved(log: LogFile): void
}

export const pathOf = ({ folder, name }: LogFile): string => folder.path + sep + name

const NOTHING: FolderContent = { folders: [], logs: [] }

const newFolder = (path: string, isShared: boolean): Folder => ({
  path,
  isShared,
  changedAt: 0,
  mustReread: true,
  folders: undefined,
  logs: [],
})

const hasJustChanged = ({ changedAt }: Folder): boolean => Math.abs(Date.now() - changedAt) < TIME_GRAIN

const isBrokenLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined

/** What is known of the folders and logs under one root. It opens no log. */
export class FolderTree {
  readonly top: Folder
  readonly problems = new Map<Folder, Problem>()
  readonly #pace = createPace()

  constructor(
    private readonly root: AgentRoot,
    private readonly layout: Layout,
    private readonly listener: TreeListener,
  ) {
    this.top = newFolder(join(root.path, layout.folder), true)
  }

  partsOf(path: string): string[] {
    return path === this.top.path ? [] : path.slice(this.top.path.length + 1).split(sep)
  }

  folderAt(parts: readonly string[]): Folder | undefined {
    return parts.reduce<Folder | undefined>((folder, name) => folder?.folders?.get(name), this.top)
  }

  /** One `stat`. The status time also moves when permissions do. */
  hasChanged(folder: Folder): boolean {
    return folder.mustReread || (statOf(folder.path)?.ctimeMs ?? 0) !== folder.changedAt
  }

  /** Reads a folder again, and all folders that are new in it. A log from before `oldBefore` may stand for its folder. */
  async read(start: Folder, oldBefore = -Infinity): Promise<void> {
    // One loop, since with thousands of folders a promise or generator for each would cost more than its `stat`.
    const unread = [start]
    for (let folder = unread.pop(); folder; folder = unread.pop()) {
      const isNew = folder !== start
      const isSettled = isNew && this.#addByName(folder, oldBefore)
      const content = isSettled ? undefined : this.#look(folder, isNew)
      if (content) {
        const added = this.#dropLostLogs(folder, content.logs)
        for (let i = 0; i < added.length; i += LOGS_PER_STEP) {
          if (i > 0) await this.#pace()
          this.#addLogs(folder, added.slice(i, i + LOGS_PER_STEP))
        }
        if (folder.folders || content.folders.length > 0) this.#updateFolders(folder, content.folders, unread)
      }
      if (isNew) this.listener.folderAdded(folder)
      const pause = this.#pace()
      if (pause) await pause
    }
  }

  /** Tells whether an old log was found in that way. */
  #addByName(folder: Folder, oldBefore: number): boolean {
    if (folder.isShared) return false
    for (const name of this.layout.currentLogNames ?? []) {
      const stats = statOf(folder.path + sep + name)
      if (!stats) continue
      if (stats.mtimeMs >= oldBefore) return false
      const log = { folder, name, size: stats.size, modifiedAt: stats.mtimeMs, isLink: false }
      folder.logs = [log]
      this.listener.logAdded(log)
      return true
    }
    return false
  }

  #look(folder: Folder, isNew: boolean): FolderContent | undefined {
    // Most sessions' own folders are never looked at again, so their time is taken only once it is needed.
    const needsTime = folder.isShared || !isNew
    if (isNew && folder.isShared) this.listener.enteringShared(folder)
    if (needsTime) this.#noteTime(folder)
    const content = this.#contentOf(folder)
    if (content?.logs.length === 0) {
      if (!needsTime) folder.changedAt = statOf(folder.path)?.ctimeMs ?? 0
      // A session's folder is made a moment before its log.
      folder.mustReread ||= hasJustChanged(folder)
    }
    return content
  }

  #noteTime(folder: Folder): void {
    folder.changedAt = statOf(folder.path)?.ctimeMs ?? 0
    folder.mustReread = folder.isShared && hasJustChanged(folder)
  }

  #contentOf(folder: Folder): FolderContent | undefined {
    this.problems.delete(folder)
    try {
      return readFolder(this.layout, folder.path, this.partsOf(folder.path))
    } catch (error) {
      if (isAbsence(error) && !isBrokenLink(folder.path)) return NOTHING
      this.problems.set(folder, unreadable(this.root.agent, folder.path, error))
      folder.mustReread = true
      return undefined
    }
  }

  /** Returns the entries that are new. */
  #dropLostLogs(folder: Folder, entries: Dirent[]): Dirent[] {
    if (folder.logs.length === 0) return entries
    const added = new Map(entries.map((entry) => [entry.name, entry]))
    folder.logs = folder.logs.filter((log) => {
      log.isLink = added.get(log.name)?.isSymbolicLink() ?? false
      const isKept = added.delete(log.name)
      if (!isKept) this.listener.logRemoved(log)
      return isKept
    })
    return [...added.values()]
  }

  #addLogs(folder: Folder, entries: readonly Dirent[]): void {
    const logs = entries.map((entry): LogFile => {
      const { name } = entry
      const stats = statOf(folder.path + sep + name)
      // One that cannot be looked at counts as new, so that reading it says what is wrong.
      const modifiedAt = stats?.mtimeMs ?? Date.now()
      return { folder, name, size: stats?.size ?? 0, modifiedAt, isLink: entry.isSymbolicLink() }
    })
    // Pushing leaves spare capacity, which adds up over thousands of folders with one log each.
    if (folder.logs.length === 0) folder.logs = logs
    else folder.logs.push(...logs)
    for (const log of logs) this.listener.logAdded(log)
  }

  /** Adds the new ones to `unread`. */
  #updateFolders(folder: Folder, found: FolderContent['folders'], unread: Folder[]): void {
    if (folder.folders) {
      const names = new Set(found.map(({ name }) => name))
      for (const [name, child] of folder.folders) {
        if (names.has(name)) continue
        folder.folders.delete(name)
        this.#remove(child)
      }
    }
    for (const { name, kind } of found.toReversed()) {
      if (folder.folders?.has(name)) continue
      const child = newFolder(folder.path + sep + name, kind === 'shared')
      folder.folders ??= new Map()
      folder.folders.set(name, child)
      unread.push(child)
    }
  }

  #remove(folder: Folder): void {
    this.problems.delete(folder)
    for (const log of folder.logs) this.listener.logRemoved(log)
    for (const child of folder.folders?.values() ?? []) this.#remove(child)
    this.listener.folderRemoved(folder)
  }
}
