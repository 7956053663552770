import { lstatSync, type Stats, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { AgentRoot } from '../../../agents/agent.ts'
import { unreadable } from '../../../agents/shared/unreadable.ts'
import { SECOND } from '../../../engine/time.ts'
import type { Problem } from '../../../engine/view/snapshot.ts'
import { isAbsence } from '../../../util/errors.ts'
import { createPace } from '../../../util/pace.ts'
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
  folders?: Map<string, Folder>
  logs: LogFile[]
}

export interface LogFile {
  folder: Folder
  name: string
  size: number
  modifiedAt: number
  /** The serial number of the folder's watch under which its size was last checked. */
  checkedUnder: number | undefined
}

export interface TreeListener {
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
  logs: [],
})

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    // Whoever goes on to read it reports why.
    return undefined
  }
}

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

  /** Reads a folder again, and all folders that are new in it. */
  async read(folder: Folder): Promise<void> {
    for (const _step of this.#read(folder, this.partsOf(folder.path))) {
      const pause = this.#pace()
      if (pause) await pause
    }
  }

  /** Yields wherever it may be paused. With thousands of folders, a promise for each would cost more than its `stat`. */
  *#read(folder: Folder, parts: readonly string[], isNew = false): Generator<void> {
    // Most sessions' own folders are never looked at again, so their time is taken only once it is needed.
    const needsTime = folder.isShared || !isNew
    if (needsTime) this.#noteTime(folder)
    const content = this.#contentOf(folder, parts)
    if (!content) return
    if (content.logs.length === 0) {
      if (!needsTime) folder.changedAt = statOf(folder.path)?.ctimeMs ?? 0
      // A session's folder is made a moment before its log.
      folder.mustReread ||= hasJustChanged(folder)
    }
    yield* this.#updateLogs(folder, content.logs)
    if (folder.folders || content.folders.length > 0)
      yield* this.#updateFolders(folder, parts, content.folders)
  }

  #noteTime(folder: Folder): void {
    folder.changedAt = statOf(folder.path)?.ctimeMs ?? 0
    folder.mustReread = folder.isShared && hasJustChanged(folder)
  }

  #contentOf(folder: Folder, parts: readonly string[]): FolderContent | undefined {
    this.problems.delete(folder)
    try {
      return readFolder(this.layout, folder.path, parts)
    } catch (error) {
      if (isAbsence(error) && !isBrokenLink(folder.path)) return NOTHING
      this.problems.set(folder, unreadable(this.root.agent, folder.path, error))
      folder.mustReread = true
      return undefined
    }
  }

  *#updateLogs(folder: Folder, names: readonly string[]): Generator<void> {
    const added = new Set(names)
    const kept: LogFile[] = []
    for (const log of folder.logs) {
      if (added.delete(log.name)) kept.push(log)
      else this.listener.logRemoved(log)
    }
    for (const name of added) {
      const stats = statOf(folder.path + sep + name)
      // One that cannot be looked at counts as new, so that reading it says what is wrong.
      const { size = 0, mtimeMs: modifiedAt = Date.now() } = stats ?? {}
      const log = { folder, name, size, modifiedAt, checkedUnder: undefined }
      kept.push(log)
      this.listener.logAdded(log)
      if (kept.length % LOGS_PER_STEP === 0) yield
    }
    // A copy has no spare capacity, which adds up over thousands of folders.
    folder.logs = kept.slice()
  }

  *#updateFolders(
    folder: Folder,
    parts: readonly string[],
    found: FolderContent['folders'],
  ): Generator<void> {
    const names = new Set(found.map(({ name }) => name))
    for (const [name, child] of folder.folders ?? []) {
      if (names.has(name)) continue
      folder.folders?.delete(name)
      this.#remove(child)
    }
    for (const { name, kind } of found) {
      if (folder.folders?.has(name)) continue
      const child = newFolder(folder.path + sep + name, kind === 'shared')
      folder.folders ??= new Map()
      folder.folders.set(name, child)
      yield* this.#read(child, [...parts, name], true)
      this.listener.folderAdded(child)
      yield
    }
  }

  #remove(folder: Folder): void {
    this.problems.delete(folder)
    for (const log of folder.logs) this.listener.logRemoved(log)
    for (const child of folder.folders?.values() ?? []) this.#remove(child)
    this.listener.folderRemoved(folder)
  }
}
