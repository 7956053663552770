import type { WatchedSession } from './watched-session.ts'

const KEPT = 50

const sinceOf = ({ episodes }: WatchedSession) => episodes.verdict?.since ?? 0

/** An unseen alarm keeps its session from expiring. On a machine that nobody looks at, only the newest of all roots do. */
export class UnseenAlarms {
  #sessions: WatchedSession[] = []

  consider(sessions: Iterable<WatchedSession>): void {
    const unseen = [...new Set([...this.#sessions, ...sessions])].filter(
      ({ hasUnseenAlarm }) => hasUnseenAlarm,
    )
    this.#sessions = unseen.sort((a, b) => sinceOf(b) - sinceOf(a))
    for (const session of this.#sessions.splice(KEPT)) session.crowdOut()
  }
}
