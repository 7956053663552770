import { readFileSync, statSync } from 'node:fs'

const MAX_BYTES = 1 << 20

/** The text of another program's file. Empty if it is missing, huge or no regular file. */
export function readSmallFile(path: string): string {
  try {
    const stats = statSync(path)
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'utf8') : ''
  } catch {
    return ''
  }
}
