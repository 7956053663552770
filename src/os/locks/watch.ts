import type { Polled } from '../polling-thread.ts'

export type Lock =
  /** `pid` took the lock. */
  | { state: 'held'; pid: number }
  /**
   * `free`: the file is missing, or no process in sight holds it. One in a virtual machine or on the
   * other side of a mount is out of sight, so only a lock that was seen held shows that its owner left.
   */
  | { state: 'free' | 'unknown' }

/** Tells who holds the flock on a `.lock` file without trying it, which could make the agent's own attempt fail. */
export interface LockWatch {
  /** A file that changes whenever a lock is taken or let go, where the system has one. */
  table?: Polled
  /** An answer for each file. Cheap enough for every second, if all are asked for in one call. */
  check(files: readonly string[], now: number): Promise<Map<string, Lock>>
  /** Says that this lock may just have been taken. Where answers are costly and kept, it is asked about soon. */
  recheck(file: string): void
  /** The real paths of all the files that are locked now, where that is cheap to know. */
  heldFiles(now: number): Promise<string[]>
}

export const FREE: Lock = { state: 'free' }
export const UNKNOWN: Lock = { state: 'unknown' }
