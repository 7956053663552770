import type { Episode } from '../notify/episodes.ts'
import type { Verdict } from '../rules/verdict.ts'
import { drawBand } from '../state/band.ts'
import { lastEventAt, type Session } from '../state/thread.ts'
import { presentEvidence } from './evidence.ts'
import { folderName } from './names.ts'
import type { Band, Evidence, SessionView } from './snapshot.ts'
import { taskOf, titleOf } from './title.ts'

const NEARLY_USED_PERCENT = 90

/** What only the watcher of a session knows. */
export type Surroundings = Pick<
  SessionView,
  'key' | 'agent' | 'agentName' | 'id' | 'seen' | 'dismissed' | 'owner' | 'pid' | 'files' | 'band'
>

export type Checkout = Pick<SessionView, 'repository' | 'branch'>

/** After a gap the band starts where reading did: the unread part was not quiet. */
export function bandOf({ main, subagents }: Session, now: number): Band {
  const histograms = [main, ...subagents].flatMap(({ histogram }) => histogram ?? [])
  return drawBand(histograms, main.histogram?.from ?? now, now)
}

/** Masking is most of what a view costs, and a verdict is viewed again with every snapshot. */
const presented = new WeakMap<Evidence, Evidence>()

export function viewSession(
  session: Session,
  { state, reason, since, evidence, cause }: Verdict,
  episode: Episode | undefined,
  { key, agent, agentName, id, seen, dismissed, owner, pid, files, band }: Surroundings,
  { repository, branch }: Checkout = { branch: session.main.facts.branch },
): SessionView {
  const { main } = session
  const { cwd = '', limit } = main.facts
  const shown = presented.get(evidence) ?? presentEvidence(evidence)
  presented.set(evidence, shown)
  return {
    key,
    agent,
    agentName,
    id,
    cwd,
    project: projectOf(cwd, repository),
    repository,
    branch,
    title: titleOf(main),
    task: taskOf(main),
    state,
    reason,
    since,
    evidence: shown,
    cause,
    limit: limit && limit.usedPercent > NEARLY_USED_PERCENT ? limit : undefined,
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

/** The name of the repository, which its worktrees share, or else of the folder. */
export const projectOf = (cwd: string, repository: string | undefined): string =>
  repository ? folderName(repository).replace(/\.git$/, '') : folderName(cwd)
