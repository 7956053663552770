import type { Change, SessionView } from '../engine/snapshot.ts'
import { formatClock } from '../text/format.ts'
import type { Language } from '../text/language.ts'
import { describeSession } from '../text/verdicts/index.ts'
import { glyphOf, paint, paintState } from './terminal.ts'

/** A session's public fields. docs/command-line.md promises them: add to them, but change none. */
export function sessionJson(session: SessionView) {
  const { agent, id, cwd, title, state, reason, since, evidence, cause } = session
  const { host, agentName, episode, owner, startedAt, lastEventAt } = session
  const verdict = { agent, id, cwd, title, state, reason, since, evidence, cause }
  return { ...verdict, host, agentName, episode, owner, startedAt, lastEventAt }
}

export function changeJson({ at, notify, session }: Change) {
  const { agent, id, state, reason, ...rest } = sessionJson(session)
  return { at, agent, id, state, reason, notify, ...rest }
}

/** `now` decides whether the date is shown along with the time. */
export function changeLine({ at, session }: Change, language: Language, now = at): string {
  const { label, project, source, why } = describeSession(session, language, at)
  const time = paint('dim', formatClock(at, language, { now, seconds: true }))
  const verdict = paintState(session.state, `${glyphOf(session.state)} ${label}`)
  return `${time}  ${verdict}  ${paint('bold', project)}  ${why}  ${paint('dim', `(${source})`)}`
}
