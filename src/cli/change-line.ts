import { shownState } from '../engine/notify/dot.ts'
import type { Change, SessionView } from '../engine/view/snapshot.ts'
import { formatClock } from '../text/format.ts'
import type { Language } from '../text/language.ts'
import { describeSession } from '../text/verdicts/index.ts'
import { GLYPHS } from './status-line.ts'
import { paint, paintState } from './terminal.ts'

/** A session's public fields. docs/command-line.md promises them: add to them, but change none. */
export const sessionJson = (session: SessionView) => ({
  agent: session.agent,
  id: session.id,
  cwd: session.cwd,
  project: session.project,
  repository: session.repository,
  branch: session.branch,
  title: session.title,
  task: session.task,
  state: session.state,
  reason: session.reason,
  since: session.since,
  evidence: session.evidence,
  cause: session.cause,
  limit: session.limit,
  host: session.host,
  agentName: session.agentName,
  episode: session.episode,
  owner: session.owner,
  startedAt: session.startedAt,
  lastEventAt: session.lastEventAt,
})

export function changeJson({ at, notify, session }: Change) {
  const { agent, id, state, reason } = session
  return Object.assign({ at, agent, id, state, reason, notify }, sessionJson(session))
}

/** `now` decides whether the date is shown along with the time. */
export function changeLine({ at, session }: Change, language: Language, now = at): string {
  const { label, name, source, why } = describeSession(session, language, at)
  const time = paint('dim', formatClock(at, language, { now, seconds: true }))
  const verdict = paintState(session.state, `${GLYPHS[shownState(session)]} ${label}`)
  return `${time}  ${verdict}  ${paint('bold', name)}  ${why}  ${paint('dim', `(${source})`)}`
}
