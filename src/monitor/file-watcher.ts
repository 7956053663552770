import { watch as watchFile } from 'node:fs'
import { resolve } from 'node:path'
import { systemMessage } from '../agents/shared/unreadable.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { isAbsence } from '../util/errors.ts'
import { statOf } from '../util/stat.ts'

export interface Watched {
  path: string
  /** `busy-log`: it has just grown. */
  kind: 'log' | 'busy-log' | 'folder'
  /** Another value means another file under the same name, which needs a new watch. */
  identity?: unknown
}

/** After a wake, further ones are gathered for this long: a batch costs far less than its members alone. */
const GATHER_MS = 30

/** Being woken for every row of this many busy logs costs more than reading them all on a short timer. */
const CROWD = 6
const CROWD_INTERVAL_MS = 250

let chokidar: typeof import('chokidar') | undefined

interface Watcher {
  close(): unknown
}

/**
 * Says at once that a path may have changed. It only saves time: events get lost, and whatever it
 * misses the next poll finds.
 */
export class FileWatcher {
  /** One is enough: when watches run out, they do for every path. */
  problem?: Problem
  readonly #watches = new Map<string, Watched & { watcher?: Watcher }>()
  readonly #gathered = new Set<string>()
  #gathering?: NodeJS.Timeout
  #requests = 0
  #crowd: string[] = []
  #crowdTimer?: NodeJS.Timeout

  constructor(private readonly onWake: (path: string) => void) {}

  async watchOnly(wanted: readonly Watched[]): Promise<void> {
    const request = ++this.#requests
    // A single pass watches nothing, and need not load it.
    if (wanted.length > 0) chokidar ??= await import('chokidar')
    if (request !== this.#requests) return
    const closing: unknown[] = []
    const byPath = new Map(wanted.map((watched) => [watched.path, withIdentity(watched)]))
    const busy = wanted.filter(({ kind }) => kind === 'busy-log')
    this.#pollCrowd(busy.length >= CROWD ? busy.map(({ path }) => path) : [])
    for (const path of this.#crowd) byPath.delete(path)
    for (const { path, identity, watcher } of this.#watches.values()) {
      // One that failed is tried again.
      if (watcher && byPath.has(path) && byPath.get(path)?.identity === identity) continue
      this.#watches.delete(path)
      if (this.problem?.path === path) this.problem = undefined
      closing.push(watcher?.close())
    }
    for (const watched of byPath.values()) if (!this.#watches.has(watched.path)) this.#open(watched)
    await Promise.all(closing)
  }

  #pollCrowd(paths: string[]): void {
    this.#crowd = paths
    if (paths.length > 0) {
      this.#crowdTimer ??= setInterval(() => this.#crowd.forEach(this.onWake), CROWD_INTERVAL_MS)
    } else {
      clearInterval(this.#crowdTimer)
      this.#crowdTimer = undefined
    }
  }

  #release(): void {
    const paths = [...this.#gathered]
    this.#gathered.clear()
    this.#gathering = paths.length > 0 ? setTimeout(() => this.#release(), GATHER_MS).unref() : undefined
    for (const path of paths) this.onWake(path)
  }

  #open(watched: Watched): void {
    const { path, kind } = watched
    const entry: Watched & { watcher?: Watcher } = { ...watched }
    const wake = () => {
      this.#gathered.add(path)
      if (!this.#gathering) this.#release()
    }
    const fail = (error: unknown) => {
      if (!isAbsence(error)) this.problem ??= { code: 'watch-failed', path, detail: systemMessage(error) }
    }
    this.#watches.set(path, entry)
    try {
      entry.watcher = (kind === 'folder' ? openFolderWatch : openLogWatch)(path, wake, fail)
    } catch (error) {
      fail(error)
    }
  }
}

/** The watch of a deleted folder hears nothing of a new one, and on Windows fires without end (nodejs/node#61398). */
function withIdentity(watched: Watched): Watched {
  if (watched.kind !== 'folder') return watched
  const stats = statOf(watched.path)
  return stats ? { ...watched, identity: `${stats.ino} ${stats.birthtimeMs}` } : watched
}

/**
 * Not through chokidar, which watches a file by way of its folder. On macOS that hears nothing of appends
 * through an open descriptor, and everywhere its bookkeeping costs more per event than all of Beckon's.
 */
const openLogWatch = (path: string, wake: () => void, fail: (error: unknown) => void): Watcher =>
  watchFile(path, wake).on('error', fail)

/** Raw events come before chokidar's own, which are throttled. Its entries are ignored, so that it opens none. */
const openFolderWatch = (
  path: string,
  wake: () => void,
  fail: (error: unknown) => void,
): Watcher | undefined =>
  chokidar
    ?.watch(path, {
      backend: 'native',
      depth: 0,
      ignoreInitial: true,
      ignored: (entry) => resolve(entry) !== path,
    })
    .on('raw', wake)
    .on('error', fail)
