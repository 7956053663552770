import { drawBand } from './band.ts'
import type { Episode } from './episodes.ts'
import { excerpt, presentEvidence } from './evidence.ts'
import type { SessionView } from './snapshot.ts'
import { lastEventAt, type Session } from './thread.ts'
import type { Verdict } from './verdict.ts'

const TITLE_LENGTH = 80

/** What only the watcher of a session knows. */
export type Surroundings = Pick<
  SessionView,
  'key' | 'agent' | 'agentName' | 'id' | 'seen' | 'dismissed' | 'owner' | 'pid' | 'files'
>

export function viewSession(
  session: Session,
  { state, reason, since, evidence, cause }: Verdict,
  episode: Episode | undefined,
  surroundings: Surroundings,
  now: number,
): SessionView {
  const { main, subagents } = session
  const histograms = [main, ...subagents].flatMap(({ histogram }) => histogram ?? [])
  const startedAt = main.startedAt ?? since
  return {
    ...surroundings,
    cwd: main.facts.cwd ?? '',
    title: excerpt(main.facts.title ?? main.firstPrompt?.trim().split('\n')[0] ?? '', TITLE_LENGTH),
    state,
    reason,
    since,
    evidence: presentEvidence(evidence),
    cause,
    episode: episode?.id,
    fresh: episode?.fresh ?? false,
    startedAt,
    lastEventAt: lastEventAt(session),
    // After a gap the band starts where reading did: the unread part was not quiet.
    band: drawBand(histograms, main.histogram?.from ?? startedAt, now),
  }
}
