import { shownState } from '../engine/notify/dot.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { type AlertWords, en } from './en/alerts.ts'
import { fr } from './fr/alerts.ts'
import type { Language, Translated } from './language.ts'
import { projectName } from './session-name.ts'
import { describeSession, stateLabel } from './verdicts/index.ts'
import { zh } from './zh/alerts.ts'

const NAMED_IN_SUMMARY = 5

export const ALERT_WORDS: Translated<AlertWords> = { en, zh, fr }

export interface Message {
  title: string
  body: string
}

/** Several alarms as one. By default it gives away nothing but states and project names. */
export function summaryText(
  sessions: readonly SessionView[],
  language: Language,
  nameOf = projectName,
): Message {
  const words = ALERT_WORDS[language]
  const lines = sessions
    .slice(0, NAMED_IN_SUMMARY)
    .map((session) => `${nameOf(session)} · ${stateLabel(shownState(session), language)}`)
  if (sessions.length > lines.length) lines.push(words.andMore(sessions.length - lines.length))
  return { title: words.manyNeedYou(sessions.length), body: lines.join('\n') }
}

/** The state and the project's name alone. Even a headline can hold a command. */
export const discreetText = (session: SessionView, language: Language): Message => ({
  title: ALERT_WORDS[language].needsYou(projectName(session)),
  body: stateLabel(shownState(session), language),
})

export function detailedText(session: SessionView, language: Language): Message {
  const { headline, body, source } = describeSession(session, language, session.since)
  return { title: headline, body: `${body}\n${source}` }
}
