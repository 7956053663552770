import { type FSWatcher, statfsSync, watch } from 'node:fs'
import { MINUTE, SECOND } from '../../engine/time.ts'

/** From statfs(2): ext, Btrfs, XFS, F2FS, tmpfs, OverlayFS and ZFS. On a network, inotify misses other machines' writes. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x9123683e, 0x58465342, 0xf2f52010, 0x01021994, 0x794c7630, 0x2fc12fc1,
])
/** Older kernels give all of a user's programs 8,192 watches between them. */
const MOST_WATCHES = 256
/** The kernel drops events when its queue is full, so a watch is not trusted for ever. */
const TRUSTED_FOR = 10 * MINUTE
/** A watch that was opened again at once would bring on a poll at each write to a busy folder. */
const OPENING_INTERVAL = 3 * SECOND

/**
 * Tells that nothing in a folder has changed, at no cost while that holds. A watch ends at its first event, so a busy
 * folder costs nothing either. Only Linux opens any: macOS and Windows do not report appends to a file that is held open.
 */
export class FolderWatches {
  readonly #open = new Map<string, FSWatcher>()
  #renewedAt?: number
  #openedAt = -Infinity

  constructor(
    private readonly onChange: (folder: string, name: string | null) => void,
    private readonly onEnd?: (folder: string) => void,
  ) {}

  has(folder: string): boolean {
    return this.#open.has(folder)
  }

  mayOpen(now: number): boolean {
    return process.platform === 'linux' && Math.abs(now - this.#openedAt) >= OPENING_INTERVAL
  }

  /** Returns the folders that were not watched until now. They may have changed just before. */
  open(folders: Iterable<string>, now: number): string[] {
    if (!this.mayOpen(now)) return []
    this.#openedAt = now
    if (Math.abs(now - (this.#renewedAt ?? -Infinity)) >= TRUSTED_FOR) {
      this.#renewedAt = now
      this.closeAll()
    }
    const opened: string[] = []
    for (const folder of folders) {
      if (this.#open.has(folder)) continue
      // What fails for one folder would fail for the rest, and they are polled as on any other system.
      if (!this.openOne(folder)) break
      opened.push(folder)
    }
    return opened
  }

  /** Tells whether it is now watched. */
  openOne(folder: string): boolean {
    if (this.#open.has(folder)) return true
    if (this.#open.size >= MOST_WATCHES) return false
    const end = (name: string | null) => {
      this.close(folder)
      this.onChange(folder, name)
    }
    try {
      if (!LOCAL_FILE_SYSTEMS.has(statfsSync(folder).type)) return false
      const watcher = watch(folder, { persistent: false }, (_, name) => end(name))
      this.#open.set(
        folder,
        watcher.on('error', () => end(null)),
      )
      return true
    } catch {
      return false
    }
  }

  close(folder: string): void {
    this.#open.get(folder)?.close()
    if (this.#open.delete(folder)) this.onEnd?.(folder)
  }

  closeAll(): void {
    for (const folder of this.#open.keys()) this.close(folder)
  }
}
