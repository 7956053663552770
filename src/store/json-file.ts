import { mkdirSync, readFileSync, unwatchFile, watchFile, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type * as z from 'zod'
import type { Problem } from '../engine/snapshot.ts'

const WATCH_INTERVAL_MS = 500

/** Undefined for a file that is missing, unreadable or not of this shape. */
export function readJsonFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return undefined
  }
}

/** Replaces the file whole or not at all, readable by its owner only. Returns the problem if it could not. */
export function writeTextFile(file: string, text: string): Problem | undefined {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    // The library ignores a short write, which is how a nearly full disk fails. writeFileSync throws.
    writeFileAtomic.sync(file, '', {
      mode: 0o600,
      tmpfileCreated: (temporary) => writeFileSync(temporary, text),
    })
    return undefined
  } catch (error) {
    return { code: 'cannot-save', path: file, detail: messageOf(error) }
  }
}

export const writeJsonFile = (file: string, value: unknown): Problem | undefined =>
  writeTextFile(file, `${JSON.stringify(value)}\n`)

/**
 * Calls back when the file may have changed, and returns a function that stops. It polls, which
 * follows a symlink, an editor's rename and a folder that does not exist yet.
 */
export function watchSmallFile(file: string, onChange: () => void): () => void {
  const listener = () => onChange()
  watchFile(file, { interval: WATCH_INTERVAL_MS, persistent: false }, listener)
  // watchFile takes its baseline a moment later, and would miss a change made before then.
  const catchUp = setTimeout(listener, WATCH_INTERVAL_MS).unref()
  return () => {
    clearTimeout(catchUp)
    unwatchFile(file, listener)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const codeOf = (error: unknown): unknown =>
  error instanceof Error && 'code' in error ? error.code : undefined
