import { linuxLocks } from './locks/linux.ts'
import { macosLocks } from './locks/macos.ts'
import { type Lock, type LockWatch, UNKNOWN } from './locks/watch.ts'
import { runProgram } from './run.ts'

export type { Lock, LockWatch }

/** Windows has no way to learn who holds a lock short of trying it. */
const blindLocks: LockWatch = {
  check: async (files) => new Map(files.map((file) => [file, UNKNOWN])),
  recheck() {},
  heldFiles: async () => [],
}

/** `wake` is called when an answer has come too late for its `check`. Without it, `check` waits. */
export function createLockWatch(wake?: () => void): LockWatch {
  if (process.platform === 'linux') return linuxLocks()
  if (process.platform === 'darwin') return macosLocks(runProgram, wake)
  return blindLocks
}
