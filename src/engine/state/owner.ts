import type { Presence } from '../events/presence.ts'
import { ASKING } from '../rules/requests.ts'
import type { OwnerRecord } from '../rules/verdict.ts'
import { MINUTE } from '../time.ts'
import { hasNotedExit, isMidTurn, lastEventAt, type OpenCall, type Session, type Thread } from './thread.ts'

/** First seen mid-turn after this much quiet, with nobody known to own it, a session was cut off long ago. */
const LEFT_BEHIND = 30 * MINUTE

export const UNKNOWN_OWNER: OwnerRecord = { owner: 'unknown', wasSeenAlive: false }

export interface OwnerHistory extends OwnerRecord {
  /** The session's last event when its owner was found gone. */
  goneAfter?: number
}

/** An agent that waits for an answer writes nothing, so its quiet says nothing about its process. */
function mayBeAsking({ main, subagents }: Session, presence: Presence | undefined): boolean {
  const reported = presence?.activity?.kind
  if (reported === 'approval' || reported === 'question') return true
  return [main, ...subagents].some(({ approvals, openCalls, facts }: Thread) => {
    const hidesApprovals = !reported && (facts.approvals ?? main.facts.approvals ?? 'unlogged') === 'unlogged'
    const mayAsk = ({ call, isRunning }: OpenCall) =>
      call.role in ASKING || (hidesApprovals && !isRunning && call.probablyPendingAfterMs !== undefined)
    return approvals.size > 0 || [...openCalls.values()].some(mayAsk)
  })
}

/**
 * Adds one observation of a session's owner to what was known. `previous` is absent the first time.
 * `firstWatchedAt`: when any Beckon first watched the session's folder.
 */
export function observeOwner(
  previous: OwnerHistory | undefined,
  presence: Presence | undefined,
  session: Session,
  now: number,
  firstWatchedAt: number,
): OwnerHistory {
  const last = lastEventAt(session)
  const owner = presence?.owner ?? 'unknown'
  // A process lives on after it has left a session, as at `/clear`.
  const hasLeft = hasNotedExit(session, presence?.startedAt)
  if (owner === 'alive' && !hasLeft) return { owner, wasSeenAlive: true }

  if (hasLeft || (session.main.facts.exited && (owner === 'gone' || !presence?.activity))) {
    // A logged exit proves that there was an owner, even one out of sight or while Beckon was down.
    const wasSeenAlive = previous
      ? previous.wasSeenAlive || previous.owner !== 'gone'
      : last >= firstWatchedAt
    const goneAt = previous?.owner === 'gone' ? previous.goneAt : previous ? now : last
    return { owner: 'gone', wasSeenAlive, goneAt, goneAfter: last, deliberateExit: true }
  }
  if (previous?.goneAt !== undefined) {
    // The log of a session that runs in a container grows with no owner in sight.
    const hasGrown = last > Math.max(previous.goneAt, previous.goneAfter ?? 0) || previous.owner === 'unknown'
    if (!hasGrown) return previous
    return owner === 'gone' ? { ...UNKNOWN_OWNER, goneAt: previous.goneAt } : UNKNOWN_OWNER
  }
  const wasSeenAlive = previous?.wasSeenAlive ?? false
  const isLeftBehind =
    !previous && isMidTurn(session.main) && now - last >= LEFT_BEHIND && !mayBeAsking(session, presence)
  if (owner === 'unknown' && !isLeftBehind) return { owner, wasSeenAlive }
  return {
    owner: 'gone',
    wasSeenAlive,
    goneAt: now,
    goneAfter: last,
    deliberateExit: presence?.deliberateExit,
  }
}
