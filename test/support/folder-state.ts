import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** Every entry below a folder, with its bytes and the times that any write, rename or new file changes. */
export function folderState(folder) {
  return ['.', ...readdirSync(folder, { recursive: true }).sort()].map((name) => {
    const path = join(folder, name)
    const stats = statSync(path)
    const hash = stats.isFile() && createHash('sha256').update(readFileSync(path)).digest('hex')
    return { name, hash, modifiedAt: stats.mtimeMs, changedAt: stats.ctimeMs }
  })
}
