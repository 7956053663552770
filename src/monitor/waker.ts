import { resolve } from 'node:path'
import { type FSWatcher, watch } from 'chokidar'
import { systemMessage } from '../agents/unreadable.ts'
import type { Problem } from '../engine/snapshot.ts'

/**
 * Says at once that a path may have changed. It only saves time: events get lost, and whatever it
 * misses the next poll finds.
 */
export class Waker {
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #failures = new Map<string, Problem>()

  constructor(private readonly onWake: (path: string) => void) {}

  /** One is enough: when watches run out, they do for every path. */
  problems(): Problem[] {
    return [...this.#failures.values()].slice(0, 1)
  }

  /** Each path has a watcher of its own, since a shared one remembers every path that it ever had. */
  async watchOnly(paths: ReadonlySet<string>): Promise<void> {
    for (const path of paths) if (!this.#watchers.has(path)) this.#watchers.set(path, this.#open(path))
    for (const [path, watcher] of this.#watchers) {
      if (paths.has(path)) continue
      this.#watchers.delete(path)
      this.#failures.delete(path)
      await watcher.close()
    }
  }

  #open(path: string): FSWatcher {
    const options = { backend: 'native', depth: 0, ignoreInitial: true, atomic: false } as const
    // Raw events come before chokidar's own, which are throttled. Ignoring a folder's entries keeps it from them.
    return watch(path, {
      ...options,
      ignored: (entry, stats) => stats !== undefined && resolve(entry) !== path,
    })
      .on('raw', () => this.onWake(path))
      .on('error', (error) =>
        this.#failures.set(path, { code: 'watch-failed', path, detail: systemMessage(error) }),
      )
  }
}
