import type { Presence } from '../../../engine/events/presence.ts'
import type { ProcessId } from '../../../os/processes.ts'
import { statOf } from '../../../util/stat.ts'
import type { KnownLog } from '../../agent.ts'
import { type AgentProcess, realFolder } from './find.ts'

/** File times lag the clock by a kernel tick or so, and a process's start is known to about as much. */
const CLOCK_SLACK_MS = 20
const FIRST_RETRY_MS = 250
const LAST_RETRY_MS = 120_000

/** What has been learnt about who runs one session. */
export class SessionOwner {
  log: KnownLog
  presence: Presence = { owner: 'unknown' }
  /** The holder of its lock, or else every process that may have written its log. */
  processes: ProcessId[] = []
  holdsLock = false
  /** Its log was written by a process that has not been looked for yet. */
  #needsSearch = true
  #whenGone: { at: number; size: number | undefined } | undefined
  #retryMs = 0
  #searchedAt = -Infinity

  constructor(log: KnownLog) {
    this.log = log
  }

  follow(log: KnownLog) {
    const hasGrown = log.lastEventAt !== this.log.lastEventAt
    this.log = log
    if (!hasGrown || this.presence.owner === 'alive') return
    // The last rows of a dead process may be read only after its death was seen.
    const gone = this.#whenGone
    if (gone && log.lastEventAt <= gone.at && statOf(this.log.file)?.size === gone.size) return
    this.#reset({ owner: 'unknown' })
    this.#needsSearch = true
  }

  /** A log can grow for hours with no process in sight, as from a container, so searches thin out. */
  isSearchDue(now: number): boolean {
    return this.#needsSearch && Math.abs(now - this.#searchedAt) >= this.#retryMs
  }

  lockedBy(pid: number) {
    this.#ownedBy([{ pid }])
    this.holdsLock = true
  }

  /** `running` is every process of the agent that serves this home, or undefined if that could not be told. */
  searched(running: readonly AgentProcess[] | undefined, now: number) {
    const { lastEventAt, cwd } = this.log
    // Rows that repair a resumed session are back-dated, so the file's own time counts too.
    const writtenAt = Math.max(lastEventAt, statOf(this.log.file)?.mtimeMs ?? 0)
    const writers = running
      ?.filter(({ startedAt }) => startedAt <= writtenAt + CLOCK_SLACK_MS)
      .filter(({ folder }) => folder === undefined || cwd === undefined || folder === realFolder(cwd))
    if (writers?.length) this.#ownedBy(writers)
    else if (writers && this.presence.owner === 'alive') this.left(now)
    else {
      this.#reset({ owner: 'unknown' })
      this.#searchedAt = now
      this.#retryMs = Math.min(this.#retryMs * 2 || FIRST_RETRY_MS, LAST_RETRY_MS)
    }
  }

  left(now: number, deliberateExit?: boolean) {
    this.#reset({ owner: 'gone', deliberateExit: deliberateExit || undefined })
    this.#whenGone = { at: now, size: statOf(this.log.file)?.size }
  }

  #ownedBy(processes: (ProcessId & Pick<AgentProcess, 'hidesCommands'>)[]) {
    // Of several that may own it, none is named: it would lead the user to the wrong window.
    const [only] = processes.length === 1 ? processes : []
    this.#reset({ owner: 'alive', pid: only?.pid, hidesCommands: only?.hidesCommands || undefined })
    this.processes = processes
    this.#retryMs = 0
  }

  #reset(presence: Presence) {
    this.presence = presence
    this.processes = []
    this.holdsLock = this.#needsSearch = false
    this.#whenGone = undefined
  }
}
