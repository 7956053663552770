import { rmSync, statSync } from 'node:fs'
import { readUserFile, refuseReadOnly } from '../store/user-file.ts'
import { writeWhole } from '../store/write-whole.ts'

export const backupOf = (path: string): string => `${path}.beckon-backup`

/** Undefined stands for no file. Returns false, and writes nothing, if the file is no longer `before`. */
export function replaceFile(path: string, before: string | undefined, after: string | undefined): boolean {
  if (readUserFile(path) !== before) return false
  refuseReadOnly(path)
  if (before !== undefined) writeWhole(backupOf(path), before)
  if (after === undefined) rmSync(path)
  else writeWhole(path, after, { mode: statSync(path, { throwIfNoEntry: false })?.mode })
  return true
}
