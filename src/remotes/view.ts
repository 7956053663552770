import { agentById } from '../agents/registry.ts'
import { folderName } from '../engine/view/names.ts'
import { isAlarm, type SessionView } from '../engine/view/snapshot.ts'
import type { SessionLine } from './line.ts'

export const remoteKey = (host: string, { agent, id }: SessionLine): string =>
  JSON.stringify([host, agent, id])

interface Arrival {
  host: string
  now: number
  /** When this machine began to follow that one. */
  followedSince: number
  /** What the session's last line said, on this connection or an earlier one. */
  previous?: SessionView
}

/** A line need not name its episode. Then one that does not notify carries on the last in the same state. */
function episodeOf(line: SessionLine, { host, previous }: Arrival): string | undefined {
  if (!isAlarm(line.state)) return undefined
  if (line.episode) return `${host} ${line.episode}`
  if (!line.notify && previous?.state === line.state) return previous.episode
  return `${remoteKey(host, line)} ${line.state} ${line.at}`
}

export function remoteView(line: SessionLine, arrival: Arrival): SessionView {
  const { host, now, followedSince, previous } = arrival
  // The two clocks may differ, so only ages are taken from the other.
  const here = (time = line.at) => now - Math.max(0, line.at - time)
  const episode = episodeOf(line, arrival)
  const sameVerdict = previous?.reason === line.reason && previous.episode === episode
  const known = episode !== undefined && previous?.episode === episode ? previous : undefined
  const since = sameVerdict ? previous.since : here(line.since)
  // The list that opens a connection never notifies, but may hold an alarm that began while the link was down.
  const foundLate = line.since !== undefined && since > followedSince
  const fresh = episode !== undefined && (known?.fresh ?? (line.notify || foundLate))
  const startedAt = previous?.startedAt ?? here(line.startedAt)
  const cwd = line.cwd ?? previous?.cwd ?? ''
  return {
    key: remoteKey(host, line),
    agent: line.agent,
    agentName: agentById(line.agent)?.name ?? line.agentName ?? line.agent,
    id: line.id,
    host,
    cwd,
    project: line.project ?? folderName(cwd),
    repository: line.repository,
    branch: line.branch,
    title: line.title ?? previous?.title ?? '',
    task: line.task,
    state: line.state,
    reason: line.reason,
    since,
    evidence: line.evidence ?? {},
    cause: line.cause,
    limit: line.limit,
    episode,
    fresh,
    // The alert service fills these in from this machine's marks.
    seen: false,
    dismissed: false,
    owner: 'unknown',
    files: [],
    startedAt,
    lastEventAt: here(line.lastEventAt),
    band: { from: startedAt, to: now, buckets: [] },
  }
}

/** A session of which nothing can be said any more. */
export const lostView = (session: SessionView, since: number): SessionView => ({
  ...session,
  state: 'idle',
  reason: 'unknown',
  since,
  evidence: {},
  cause: undefined,
  episode: undefined,
  fresh: false,
})
