import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import lockfile from 'proper-lockfile'
import { codeOf } from '../util/errors.ts'
import { sleepSync } from '../util/sleep-sync.ts'

/** A save takes milliseconds, so a lock this old was left by a process that was killed. */
const STALE_MS = 2000
const PATIENCE_MS = 5000

/** Returns the function that unlocks. */
function lock(path: string): () => void {
  const deadline = performance.now() + PATIENCE_MS
  for (;;) {
    try {
      return lockfile.lockSync(path, { realpath: false, stale: STALE_MS })
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED' || performance.now() > deadline) throw error
      sleepSync(1)
    }
  }
}

/** Runs a short change of one of Beckon's own files while no other Beckon process changes it. */
export function whileLocked<Result>(path: string, change: () => Result): Result {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  const unlock = lock(path)
  try {
    return change()
  } finally {
    unlock()
  }
}
