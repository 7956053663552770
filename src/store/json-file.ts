import { readFileSync, statSync } from 'node:fs'
import type * as z from 'zod'
import type { Problem } from '../engine/view/snapshot.ts'
import { messageOf } from '../util/errors.ts'
import { statOf } from '../util/stat.ts'
import { writeWhole } from './write-whole.ts'

/** Undefined for a file that is missing, unreadable or not of this shape. */
export function readJsonFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): z.output<Schema> | undefined {
  try {
    // Reading a named pipe would wait for ever.
    return statOf(file)?.isFile() ? schema.parse(JSON.parse(readFileSync(file, 'utf8'))) : undefined
  } catch {
    return undefined
  }
}

/** Replaces the file whole or not at all, readable by its owner only. Returns the problem if it could not. */
export function writeTextFile(file: string, text: string): Problem | undefined {
  try {
    writeWhole(file, text)
    return undefined
  } catch (error) {
    return { code: 'cannot-save', path: file, detail: messageOf(error) }
  }
}

export const writeJsonFile = (file: string, value: unknown): Problem | undefined =>
  writeTextFile(file, `${JSON.stringify(value)}\n`)

/** Differs after any edit, also one through a symlink or by an editor's rename. One `stat`. */
export function versionOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    return stats && `${stats.ino}/${stats.ctimeMs}/${stats.size}`
  } catch (error) {
    return messageOf(error)
  }
}
