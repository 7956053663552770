import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Writes text and bytes as they are, and anything else as JSON. */
export function writeFiles(folder: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name)
    const isRaw = typeof content === 'string' || content instanceof Uint8Array
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2))
  }
}
