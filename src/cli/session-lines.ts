import { shownState } from '../engine/notify/dot.ts'
import { shortId } from '../engine/view/session-id.ts'
import type { SessionView, Snapshot } from '../engine/view/snapshot.ts'
import type { Language } from '../text/language.ts'
import { describeSession } from '../text/verdicts/index.ts'
import { visible } from '../text/visible.ts'
import { GLYPHS } from './status-line.ts'
import { paint, paintState } from './terminal.ts'

/** A session's verdict, name and short id, then its evidence and the next step. */
export function sessionLines(session: SessionView, { sessions, at }: Snapshot, language: Language): string[] {
  const { label, duration, name, source, why, next } = describeSession(session, language, at)
  const verdict = paintState(session.state, `${GLYPHS[shownState(session)]} ${label}`)
  const origin = paint('dim', `(${source})  ${visible(shortId(session.id, sessions))}`)
  return [
    `${verdict} · ${duration}  ${paint('bold', name)}  ${origin}`,
    `  ${why}`,
    ...(next ? [`  ${next}`] : []),
  ]
}
