import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'

const KEPT_MS = 24 * 3_600_000

/** Nothing tells the hook that a session is over, so its files go a day after their last write. */
export function pruneOldFiles(folder: string, now: number): void {
  for (const name of readdirSync(folder)) {
    const file = join(folder, name)
    const stats = statSync(file, { throwIfNoEntry: false })
    if (stats?.isFile() && now - stats.mtimeMs > KEPT_MS) rmSync(file, { force: true })
  }
}
