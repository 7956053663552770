import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'

const OWNER_ONLY = 0o600

export const backupOf = (path: string): string => `${path}.beckon-backup`

export const isLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false

/** With its BOM. Undefined if there is no such file. Throws for a broken link, and for text that is not UTF-8. */
export function readSettingsText(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: isLink(path) })
  if (!stats) return undefined
  if (!stats.isFile()) throw new Error('not a regular file')
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
}

/** The library follows a link and keeps the owner. It overlooks a short write, which writeFileSync does not. */
const writeWhole = (path: string, text: string, mode: number): void =>
  writeFileAtomic.sync(path, '', { mode, tmpfileCreated: (temporary) => writeFileSync(temporary, text) })

/** Undefined stands for no file. Returns false, and writes nothing, if the file is no longer `before`. */
export function replaceFile(path: string, before: string | undefined, after: string | undefined): boolean {
  if (readSettingsText(path) !== before) return false
  if (before === undefined) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  } else {
    // A rename would get past a file that its owner made read-only.
    accessSync(path, constants.W_OK)
    writeWhole(backupOf(path), before, OWNER_ONLY)
  }
  if (after === undefined) rmSync(path)
  else writeWhole(path, after, before === undefined ? OWNER_ONLY : statSync(path).mode)
  return true
}
