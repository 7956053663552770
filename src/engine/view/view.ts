import type { Episode } from '../notify/episodes.ts'
import type { Verdict } from '../rules/verdict.ts'
import { drawBand } from '../state/band.ts'
import { lastEventAt, type Session, type Thread } from '../state/thread.ts'
import { maskedExcerpt, presentEvidence } from './evidence.ts'
import type { Band, SessionView } from './snapshot.ts'

const TITLE_LENGTH = 80

/** What only the watcher of a session knows. */
export type Surroundings = Pick<
  SessionView,
  'key' | 'agent' | 'agentName' | 'id' | 'seen' | 'dismissed' | 'owner' | 'pid' | 'files' | 'band'
>

const titles = new WeakMap<Thread, { raw: string; shown: string }>()

function titleOf(main: Thread): string {
  const raw = main.facts.title ?? main.firstPrompt ?? ''
  const known = titles.get(main)
  if (known?.raw === raw) return known.shown
  const shown = maskedExcerpt(raw.trim().split('\n')[0] ?? '', TITLE_LENGTH)
  titles.set(main, { raw, shown })
  return shown
}

/** After a gap the band starts where reading did: the unread part was not quiet. */
export function bandOf({ main, subagents }: Session, now: number): Band {
  const histograms = [main, ...subagents].flatMap(({ histogram }) => histogram ?? [])
  return drawBand(histograms, main.histogram?.from ?? now, now)
}

export function viewSession(
  session: Session,
  { state, reason, since, evidence, cause }: Verdict,
  episode: Episode | undefined,
  { key, agent, agentName, id, seen, dismissed, owner, pid, files, band }: Surroundings,
): SessionView {
  const { main } = session
  return {
    key,
    agent,
    agentName,
    id,
    cwd: main.facts.cwd ?? '',
    title: titleOf(main),
    state,
    reason,
    since,
    evidence: presentEvidence(evidence),
    cause,
    episode: episode?.id,
    fresh: episode?.fresh ?? false,
    seen,
    dismissed,
    owner,
    pid,
    files,
    startedAt: main.startedAt ?? since,
    lastEventAt: lastEventAt(session),
    band,
  }
}
