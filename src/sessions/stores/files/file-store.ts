import { parse } from 'node:path'
import type { AgentRoot } from '../../../agents/agent.ts'
import { MINUTE, SECOND } from '../../../engine/time.ts'
import type { Problem } from '../../../engine/view/snapshot.ts'
import { createPace } from '../../../util/pace.ts'
import { statOf } from '../../../util/stat.ts'
import { Sweep } from '../../../util/sweep.ts'
import { escapeRegExp } from '../../../util/values.ts'
import type { PollOptions, SessionStore, Source, StoreListener } from '../../store.ts'
import { FolderWatches } from '../folder-watches.ts'
import { type Folder, FolderTree, type LogFile, pathOf } from './folder-tree.ts'
import { isNamedAfter, type Layout, signsOf } from './layout.ts'
import { OldLogs } from './old-logs.ts'

/** Without a status file or lock, a new session in a folder that has no live one is noticed within three polls. */
const SHARED_FOLDERS = { turns: 3, least: 12, most: 100 }
/** Watched ones are still checked, in case an event was lost. */
const WATCHED_TURN = 8 * SECOND
const NEW_FOLDERS = { turns: 1, most: 20 }
const EMPTY_FOLDERS_INTERVAL = 3 * SECOND
const EMPTY_FOLDERS = { turns: 11, least: 20, most: 50 }
/** An agent may make a session's folder when it starts, and the log only at a first prompt that comes much later. */
const EMPTY_FOLDERS_WATCHED = 20
/** Checking so few costs less than a poll would. */
const FEW_OLD_LOGS = 60
const LOGS_PER_STEP = 200
const JUST_MADE = 10 * MINUTE

/** The folder beside a log that is named after the same session. The log's name may end in a shortened id. */
function namesakeOf({ name, folder: { folders } }: LogFile): Folder | undefined {
  if (!/-[\da-f]{8}\./.test(name)) return folders?.get(parse(name).name)
  return [...(folders ?? [])].find(([id]) => isNamedAfter(name, id))?.[1]
}

/**
 * The store of an agent that keeps a file per session. A poll makes a bounded number of `stat` calls.
 * Only shared folders and a few empty ones are watched, since a watch for every old session costs too much memory.
 */
export class FileStore implements SessionStore {
  readonly #tree: FolderTree
  readonly #shared = new Sweep<Folder>(SHARED_FOLDERS)
  readonly #justMade = new Sweep<Folder>(NEW_FOLDERS)
  readonly #empty = new Sweep<Folder>(EMPTY_FOLDERS)
  readonly #old = new OldLogs()
  readonly #followed = new Map<string, LogFile>()
  readonly #watches = new FolderWatches(
    (path, name) => this.#hear(path, name),
    (path) => this.#old.noteWatchEnded(path),
  )
  readonly #heardFrom = new Set<Folder>()
  readonly #pace = createPace()
  #newestEmpty: Folder[] = []
  #recentSince = -Infinity
  #emptySweptAt = -Infinity
  #hasCrawled = false
  #watchesWhileCrawling = false
  isWatched = false

  constructor(
    root: AgentRoot,
    private readonly layout: Layout,
    private readonly listener: StoreListener,
  ) {
    this.#tree = new FolderTree(root, layout, {
      enteringShared: ({ path }) => {
        this.#watchesWhileCrawling &&= this.#watches.openOne(path)
      },
      folderAdded: (folder) => this.#addFolder(folder),
      folderRemoved: (folder) => {
        for (const { members } of [this.#shared, this.#justMade, this.#empty]) members.delete(folder)
        this.#watches.close(folder.path)
      },
      logAdded: (log) => this.#addLog(log),
      logRemoved: (log) => this.#removeLog(log),
    })
  }

  get count(): number {
    return this.#followed.size + this.#old.count
  }

  problems(): Problem[] {
    return [...this.#tree.problems.values()]
  }

  close(): void {
    this.#watches.closeAll()
  }

  async list(): Promise<Source[]> {
    this.#recentSince = Infinity
    await this.#tree.read(this.#tree.top)
    return this.#old.all.map((log) => ({
      file: pathOf(log),
      size: log.size,
      modifiedAt: log.modifiedAt,
    }))
  }

  async poll({ now, recentSince, liveFiles, historyShare, mayWatch }: PollOptions): Promise<void> {
    this.#recentSince = recentSince
    if (!this.#hasCrawled) return this.#crawl(now, mayWatch)
    const folders = new Set([this.#tree.top, ...this.#heardFrom, ...this.#shared.catchUp(now, WATCHED_TURN)])
    this.#heardFrom.clear()
    for (const file of liveFiles) this.#addFoldersBeside(file, folders)
    for (const folder of this.#justMade.nextTurn()) {
      folders.add(folder)
      if (folder.logs.length > 0 || Date.now() - folder.changedAt > JUST_MADE)
        this.#justMade.members.delete(folder)
    }
    if (mayWatch && this.#watches.mayOpen(now)) this.#watchFolders(now, folders)
    await this.#checkOldLogs(this.#old.takeDue(now, historyShare), folders)
    for (const folder of this.#emptyFoldersDue(now)) folders.add(folder)
    await this.#readChanged(folders)
    this.isWatched = mayWatch && [...this.#justMade.members, ...this.#foldersToWatch()].every(this.#isHeard)
  }

  needsPoll(now: number): boolean {
    if (this.#old.unwatchedCount > FEW_OLD_LOGS) return this.#old.isDue(now)
    return this.#old.unwatched.some(
      (log) =>
        statOf(pathOf(log))?.size !== log.size ||
        (this.layout.isOutdated?.(log.name) && this.#tree.hasChanged(log.folder)),
    )
  }

  async recall(ids: readonly string[]): Promise<void> {
    // One pattern, since every old log is tried.
    const sign = new RegExp(ids.flatMap(signsOf).map(escapeRegExp).join('|'))
    const isNamed = ({ name, folder }: LogFile) =>
      sign.test(name) || (!folder.isShared && sign.test(folder.path))
    const named = this.#old.all.filter(isNamed)
    for (const log of named) this.#revive(log)
    await this.#readChanged(new Set([...named.map(({ folder }) => folder), ...this.#shared.members]))
  }

  async recheck(file: string): Promise<void> {
    const log = this.#followed.get(file)
    if (log) await this.#tree.read(log.folder)
  }

  release(file: string): void {
    const log = this.#followed.get(file)
    if (!log) return
    this.#followed.delete(file)
    log.size = statOf(file)?.size ?? 0
    this.#old.addAsNewer(log)
  }

  /** A log whose folder was watched first needs no second check. */
  async #crawl(now: number, mayWatch: boolean): Promise<void> {
    this.#hasCrawled = true
    this.#watchesWhileCrawling = mayWatch && this.#watches.open([this.#tree.top.path], now).length > 0
    await this.#tree.read(this.#tree.top, this.#recentSince)
    this.#watchesWhileCrawling = false
  }

  async #readChanged(folders: Set<Folder>): Promise<void> {
    for (const folder of folders) {
      if (!this.#tree.hasChanged(folder)) continue
      const { changedAt } = folder
      await this.#tree.read(folder)
      if (folder.changedAt === changedAt) continue
      // Another folder may have taken its name, and with it those of the folders in it.
      this.#watches.close(folder.path)
      for (const child of folder.folders?.values() ?? []) if (this.#isHeard(child)) folders.add(child)
    }
  }

  #foldersToWatch(): Folder[] {
    return [this.#tree.top, ...this.#shared.members, ...this.#newestEmpty]
  }

  readonly #isHeard = ({ path }: Folder): boolean => this.#watches.has(path)

  /** Adds the folders that need one more look. */
  #watchFolders(now: number, folders: Set<Folder>): void {
    this.#newestEmpty = [...this.#empty.members]
      .filter(({ logs }) => logs.length === 0)
      .sort((a, b) => b.changedAt - a.changedAt)
      .slice(0, EMPTY_FOLDERS_WATCHED)
    const wanted = this.#foldersToWatch()
    const paths = wanted.map(({ path }) => path)
    const opened = new Set(this.#watches.open(paths, now))
    for (const folder of wanted) if (opened.has(folder.path)) folders.add(folder)
  }

  #hear(path: string, name: string | null): void {
    const folder = this.#tree.folderAt(this.#tree.partsOf(path))
    const log = folder?.logs.find((each) => each.name === name)
    if (log && statOf(pathOf(log))?.size !== log.size) this.#revive(log)
    if (folder) this.#heardFrom.add(folder)
    this.isWatched = false
    this.listener.changed()
  }

  async #checkOldLogs(logs: readonly LogFile[], folders: Set<Folder>): Promise<void> {
    for (let i = 0; i < logs.length; i += LOGS_PER_STEP) {
      for (const log of logs.slice(i, i + LOGS_PER_STEP)) if (this.#checkOldLog(log)) folders.add(log.folder)
      await this.#pace()
    }
  }

  /** Tells whether its folder needs a look too. */
  #checkOldLog(log: LogFile): boolean {
    const stats = statOf(pathOf(log))
    if (!stats) return true
    // The size, since on Windows a log that is held open keeps its old time.
    if (stats.size !== log.size) this.#revive(log)
    else if (this.#wouldBeHeard(log)) this.#old.leaveToWatch(log)
    return this.layout.isOutdated?.(log.name) ?? false
  }

  #emptyFoldersDue(now: number): Folder[] {
    if (Math.abs(now - this.#emptySweptAt) < EMPTY_FOLDERS_INTERVAL) return []
    this.#emptySweptAt = now
    return this.#empty.catchUp(now, EMPTY_FOLDERS_INTERVAL)
  }

  #addFolder(folder: Folder): void {
    if (folder.isShared) this.#shared.members.add(folder)
    if (folder.logs.length > 0 || folder.folders) return
    if (!folder.isShared) this.#empty.members.add(folder)
    if (Date.now() - folder.changedAt < JUST_MADE) this.#justMade.members.add(folder)
  }

  #addFoldersBeside(file: string, folders: Set<Folder>): void {
    const log = this.#followed.get(file)
    if (!log) return
    folders.add(log.folder)
    const elsewhere = this.layout.subagentFolderOf?.(this.#tree.partsOf(file))
    const own = elsewhere ? this.#tree.folderAt(elsewhere) : namesakeOf(log)
    const below = own ? [own] : []
    for (const folder of below) {
      folders.add(folder)
      below.push(...(folder.folders?.values() ?? []))
    }
  }

  #addLog(log: LogFile): void {
    if (log.modifiedAt >= this.#recentSince) this.#follow(log)
    else if (this.#watchesWhileCrawling && this.#wouldBeHeard(log)) this.#old.addAsWatched(log)
    else this.#old.add(log)
  }

  /** A folder's watch hears nothing of a link's target. */
  #wouldBeHeard({ folder, isLink }: LogFile): boolean {
    return folder.isShared && !isLink && this.#isHeard(folder)
  }

  #revive(log: LogFile): void {
    this.#old.delete(log)
    this.#follow(log)
  }

  #follow(log: LogFile): void {
    this.#followed.set(pathOf(log), log)
    this.listener.found(pathOf(log))
  }

  #removeLog(log: LogFile): void {
    this.#old.delete(log)
    if (this.#followed.delete(pathOf(log))) this.listener.lost(pathOf(log))
    // The folder may be given another log.
    if (!log.folder.isShared) this.#justMade.members.add(log.folder)
  }
}
