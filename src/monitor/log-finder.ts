import { parse } from 'node:path'
import type { AgentRoot } from '../agents/agent.ts'
import { MINUTE, SECOND } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { type Folder, type LogFile, LogTree, pathOf, statOf } from './log-tree.ts'
import { recentSince } from './root-state.ts'
import { Sweep } from './sweep.ts'

/** A new session in a folder with no live one is noticed within three polls, if its agent does not tell of it. */
const SHARED_FOLDERS = { turns: 3, least: 12, most: 100 }
const NEW_FOLDERS = { turns: 1, most: 20 }
/** A batch of `stat` calls costs less than the same calls spread out, so history is not swept at every poll. */
const SWEEP_INTERVAL = 3 * SECOND
/** Each of the two sweeps of old logs covers 5,000 in under a minute. */
const OLD_LOGS = { turns: 18, least: 20, most: 280 }
const SWEPT_IN_A_MINUTE = 2 * OLD_LOGS.turns * OLD_LOGS.most
const EMPTY_FOLDERS = { turns: 18, least: 20, most: 50 }
const JUST_MADE = 10 * MINUTE

/** The part of its usual pace at which each root may sweep, so that all together cost no more than one. */
export function sweepShare(logCounts: readonly number[]): number {
  const wanted = logCounts.reduce((sum, count) => sum + Math.min(count, SWEPT_IN_A_MINUTE), 0)
  return Math.min(1, SWEPT_IN_A_MINUTE / wanted)
}

export interface FinderListener {
  /** A log that is recent, or has just grown. */
  found(file: string): void
  lost(file: string): void
}

/**
 * Finds the logs worth following under one root, by polling alone: watching a tree costs memory and
 * kernel watches for every old session. A poll makes a bounded number of `stat` calls.
 */
export class LogFinder {
  readonly #tree: LogTree
  readonly #shared = new Sweep<Folder>(SHARED_FOLDERS)
  readonly #justMade = new Sweep<Folder>(NEW_FOLDERS)
  readonly #empty = new Sweep<Folder>(EMPTY_FOLDERS)
  /** The logs most likely to be resumed have a sweep of their own, which a long history does not slow. */
  readonly #newer = new Sweep<LogFile>(OLD_LOGS)
  readonly #older = new Sweep<LogFile>(OLD_LOGS)
  readonly #followed = new Map<string, LogFile>()
  #recentSince = -Infinity
  #sweptAt = -Infinity

  constructor(
    private readonly root: AgentRoot,
    private readonly listener: FinderListener,
  ) {
    this.#tree = new LogTree(root, {
      folderAdded: (folder) => this.#addFolder(folder),
      folderRemoved: (folder) => {
        for (const { members } of [this.#shared, this.#justMade, this.#empty]) members.delete(folder)
      },
      logAdded: (log) =>
        log.modifiedAt >= this.#recentSince ? this.#follow(log) : this.#older.members.add(log),
      logRemoved: (log) => this.#removeLog(log),
    })
  }

  get logCount(): number {
    return this.#followed.size + this.#newer.members.size + this.#older.members.size
  }

  problems(): Problem[] {
    return [...this.#tree.problems.values()]
  }

  /** Logs that are not recent are history, and are not opened until they grow. */
  async crawl(now: number): Promise<void> {
    this.#recentSince = recentSince(now)
    await this.#tree.read(this.#tree.top)
    const times = Float64Array.from(this.#older.members, ({ modifiedAt }) => modifiedAt).sort()
    const threshold = times.at(-OLD_LOGS.turns * OLD_LOGS.most) ?? -Infinity
    for (const log of this.#older.members) {
      if (this.#newer.members.size === OLD_LOGS.turns * OLD_LOGS.most) break
      if (log.modifiedAt >= threshold && this.#older.members.delete(log)) this.#newer.members.add(log)
    }
  }

  /** `liveFiles`: a sub-agent's log or a newer generation may appear beside these at any moment. */
  async poll(liveFiles: readonly string[], share: number, now: number): Promise<void> {
    this.#recentSince = recentSince(now)
    const folders = new Set([this.#tree.top, ...this.#shared.nextTurn()])
    for (const file of liveFiles) this.#addFoldersBeside(file, folders)
    for (const folder of this.#justMade.nextTurn()) {
      folders.add(folder)
      if (folder.logs.length > 0 || Date.now() - folder.changedAt > JUST_MADE)
        this.#justMade.members.delete(folder)
    }
    const turns = Math.abs(now - this.#sweptAt) / SWEEP_INTERVAL
    if (turns >= 1) {
      this.#sweptAt = now
      // A late turn makes up for it, but not for a whole sleep.
      this.#sweepHistory(share * Math.min(turns, 1.5), folders)
    }
    await this.#readChanged(folders)
  }

  /** An agent has loaded these sessions: finds their logs at once, old or new, by a part of their path. */
  async recall(pathParts: readonly string[]): Promise<void> {
    const matches = (text: string) => pathParts.some((part) => text.includes(part))
    const named = [...this.#newer.members, ...this.#older.members].filter((log) => matches(pathOf(log)))
    for (const log of named) this.#follow(log)
    await this.#readChanged(new Set([...named.map(({ folder }) => folder), ...this.#shared.members]))
  }

  /** A followed log could not be opened, so its folder has changed. */
  async recheck(file: string): Promise<void> {
    const log = this.#followed.get(file)
    if (log) await this.#tree.read(log.folder)
  }

  /** Hands a log that has gone quiet back to the sweep. */
  release(file: string): void {
    const log = this.#followed.get(file)
    if (!log) return
    this.#followed.delete(file)
    log.size = statOf(file)?.size ?? 0
    this.#newer.members.add(log)
  }

  async #readChanged(folders: Set<Folder>): Promise<void> {
    for (const folder of folders) if (this.#tree.hasChanged(folder)) await this.#tree.read(folder)
  }

  /** Adds the folders that need a look of their own. */
  #sweepHistory(share: number, folders: Set<Folder>): void {
    for (const folder of this.#empty.nextTurn()) folders.add(folder)
    for (const log of [...this.#newer.nextTurn(share), ...this.#older.nextTurn(share)]) {
      const stats = statOf(pathOf(log))
      // The size, since on Windows a log that is held open keeps its old time.
      if (stats && stats.size !== log.size) this.#follow(log)
      if (!stats || this.root.agent.layout.isOutdated?.(log.name)) folders.add(log.folder)
    }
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
    const namesake = log.folder.folders?.get(parse(log.name).name)
    const below = namesake ? [namesake] : []
    for (const folder of below) {
      folders.add(folder)
      below.push(...(folder.folders?.values() ?? []))
    }
  }

  #follow(log: LogFile): void {
    this.#newer.members.delete(log)
    this.#older.members.delete(log)
    this.#followed.set(pathOf(log), log)
    this.listener.found(pathOf(log))
  }

  #removeLog(log: LogFile): void {
    this.#newer.members.delete(log)
    this.#older.members.delete(log)
    if (this.#followed.delete(pathOf(log))) this.listener.lost(pathOf(log))
    // The folder may be given another log.
    if (!log.folder.isShared) this.#justMade.members.add(log.folder)
  }
}
