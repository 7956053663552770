import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { codeOf } from '../util/errors.ts'
import { sleepSync } from '../util/sleep-sync.ts'

const OWNER_ONLY = 0o600

const DRAFT = /\.(\d+)\.beckon-draft$/
/** What Windows answers while a virus scanner, the indexer or a reader has either file open. */
const FILE_IN_USE: readonly unknown[] = ['EPERM', 'EACCES', 'EBUSY']
const RENAME_PAUSES_MS = [5, 10, 25, 50, 100, 250, 500]

function renameWhenFree(from: string, to: string, [pause, ...later] = RENAME_PAUSES_MS): void {
  try {
    renameSync(from, to)
  } catch (error) {
    if (pause === undefined || !FILE_IN_USE.includes(codeOf(error))) throw error
    sleepSync(pause)
    renameWhenFree(from, to, later)
  }
}

/** A process that is killed in the middle of a save leaves its draft behind. */
function removeAbandonedDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const writer = DRAFT.exec(name)?.[1]
    try {
      if (writer) process.kill(Number(writer), 0)
    } catch (error) {
      if (codeOf(error) === 'ESRCH') rmSync(join(folder, name), { force: true })
    }
  }
}

export interface WriteOptions {
  mode?: number
  /** False for a file that need not outlive a power cut, which saves the wait for the disk. */
  flush?: boolean
}

/** Replaces a file whole or not at all. It writes through a link, and keeps the file's owner under `sudo`. */
export function writeWhole(
  path: string,
  text: string,
  { mode = OWNER_ONLY, flush = true }: WriteOptions = {},
): void {
  const file = existsSync(path) ? realpathSync(path) : path
  const folder = dirname(file)
  const draft = join(folder, `.${basename(file)}.${process.pid}.beckon-draft`)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  removeAbandonedDrafts(folder)
  try {
    writeFileSync(draft, text, { mode: OWNER_ONLY, flush })
    const old = statSync(file, { throwIfNoEntry: false })
    if (old && old.uid !== 0 && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid)
    if (mode !== OWNER_ONLY) chmodSync(draft, mode)
    renameWhenFree(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}
