import { type Stats, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Presence } from '../../engine/events/presence.ts'
import type { ProcessId, ProcessInfo } from '../../os/processes.ts'

export const LOCK_NAME = 'session.lock'

/** File times lag the clock by a kernel tick or so, and a process's start is known to about as much. */
const CLOCK_SLACK_MS = 20
const FIRST_RETRY_MS = 250
const LAST_RETRY_MS = 120_000

/** What has been learnt about who runs one session. */
export class SessionOwner {
  readonly lockFile: string
  presence: Presence = { owner: 'unknown' }
  /** The holder of its lock, or else every process that may have written its log. */
  processes: ProcessId[] = []
  holdsLock = false
  /** Its log was written by a process that has not been looked for yet. */
  unexplained = true
  #sizeWhenGone: number | undefined
  #retryMs = 0
  #searchedAt = -Infinity

  constructor(
    private readonly file: string,
    private lastEventAt: number,
  ) {
    this.lockFile = join(dirname(file), LOCK_NAME)
  }

  noteLastEvent(at: number) {
    if (at === this.lastEventAt) return
    this.lastEventAt = at
    if (this.presence.owner === 'alive') return
    // The last rows of a dead process may be read only after its death was seen.
    if (this.presence.owner === 'gone' && this.#stat()?.size === this.#sizeWhenGone) return
    this.presence = { owner: 'unknown' }
    this.unexplained = true
  }

  /** A log can grow for hours with no process in sight, as from a container, so searches thin out. */
  isSearchDue(now: number): boolean {
    return this.unexplained && Math.abs(now - this.#searchedAt) >= this.#retryMs
  }

  lockedBy(pid: number) {
    this.#ownedBy([{ pid }])
    this.holdsLock = true
  }

  /** `running` is every DSH that serves this home, or undefined if that could not be told. */
  searched(running: readonly ProcessInfo[] | undefined, now: number) {
    // Rows that repair a resumed session are back-dated, so the file's own time counts too.
    const writtenAt = Math.max(this.lastEventAt, this.#stat()?.mtimeMs ?? 0)
    const writers = running?.filter(({ startedAt }) => startedAt <= writtenAt + CLOCK_SLACK_MS)
    if (writers?.length) this.#ownedBy(writers)
    else if (writers && this.presence.owner === 'alive') this.left({ deliberately: false })
    else {
      this.#disown({ owner: 'unknown' })
      this.#searchedAt = now
      this.#retryMs = Math.min(this.#retryMs * 2 || FIRST_RETRY_MS, LAST_RETRY_MS)
    }
  }

  left({ deliberately }: { deliberately: boolean }) {
    this.#disown(deliberately ? { owner: 'gone', deliberateExit: true } : { owner: 'gone' })
    this.#sizeWhenGone = this.#stat()?.size
  }

  #ownedBy(processes: ProcessId[]) {
    // Of several that may own it, none is named: it would lead the user to the wrong window.
    this.presence = { owner: 'alive', pid: processes.length === 1 ? processes[0]?.pid : undefined }
    this.processes = processes
    this.unexplained = false
    this.#retryMs = 0
  }

  #disown(presence: Presence) {
    this.presence = presence
    this.processes = []
    this.holdsLock = false
    this.unexplained = false
  }

  #stat(): Stats | undefined {
    try {
      return statSync(this.file)
    } catch {
      return undefined
    }
  }
}
