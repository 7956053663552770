import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** Nothing tells the hook that a session is over, so its files go a day after their last write. */
export const HOOK_FILES_KEPT_MS = 24 * 3_600_000

/** A session's id becomes a file's name. */
export const isSafeId = (id: string): boolean => /^[\w-]{1,128}$/.test(id)

export const pendingRequestsFolder = (dataFolder: string): string => join(dataFolder, 'pending')

/** Empty for a folder that is missing or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

export function pruneOldFiles(folder: string, now: number): void {
  for (const name of namesIn(folder)) {
    const file = join(folder, name)
    const stats = statSync(file, { throwIfNoEntry: false })
    if (stats?.isFile() && now - stats.mtimeMs > HOOK_FILES_KEPT_MS) rmSync(file, { force: true })
  }
}
