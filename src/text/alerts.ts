import type { SessionView } from '../engine/snapshot.ts'
import type { Language, Translated } from './language.ts'
import { describeSession, projectName, stateLabel } from './verdicts/index.ts'

const NAMED_IN_SUMMARY = 5

interface Words {
  needsYou(project: string): string
  manyNeedYou(count: number): string
  andMore(count: number): string
  phoneTest: string
  watching: string
  badTimeout(given: string): string
}

export const ALERT_WORDS: Translated<Words> = {
  en: {
    needsYou: (project) => `${project} needs you`,
    manyNeedYou: (count) => `${count} sessions need you`,
    andMore: (count) => `and ${count} more`,
    phoneTest: 'This is a test. Alerts will reach you here.',
    watching: 'Watching for sessions. Ctrl+C stops.',
    badTimeout: (given) => `--timeout takes a number of seconds, up to 2000000, not “${given}”.`,
  },
  zh: {
    needsYou: (project) => `${project} 需要你处理`,
    manyNeedYou: (count) => `${count} 个会话需要你处理`,
    andMore: (count) => `另有 ${count} 个`,
    phoneTest: '这是一条测试消息。提醒将发送到这里。',
    watching: '正在监视会话。按 Ctrl+C 停止。',
    badTimeout: (given) => `--timeout 需要一个秒数（最大 2000000），而不是“${given}”。`,
  },
  fr: {
    needsYou: (project) => `${project} a besoin de vous`,
    manyNeedYou: (count) => `${count} sessions ont besoin de vous`,
    andMore: (count) => `et ${count} de plus`,
    phoneTest: 'Ceci est un essai. Les alertes vous parviendront ici.',
    watching: 'Suivi des sessions en cours. Ctrl+C pour arrêter.',
    badTimeout: (given) => `--timeout attend un nombre de secondes, 2000000 au plus, et non « ${given} ».`,
  },
}

export interface Message {
  title: string
  body: string
}

/** Several alarms as one. It gives away nothing but states and project names. */
export function summaryText(sessions: readonly SessionView[], language: Language): Message {
  const words = ALERT_WORDS[language]
  const lines = sessions
    .slice(0, NAMED_IN_SUMMARY)
    .map((session) => `${projectName(session)} · ${stateLabel(session.state, language)}`)
  if (sessions.length > lines.length) lines.push(words.andMore(sessions.length - lines.length))
  return { title: words.manyNeedYou(sessions.length), body: lines.join('\n') }
}

/** The state and the project's name alone. Even a headline can hold a command. */
export const discreetText = (session: SessionView, language: Language): Message => ({
  title: ALERT_WORDS[language].needsYou(projectName(session)),
  body: stateLabel(session.state, language),
})

export function detailedText(session: SessionView, language: Language): Message {
  const { headline, body, source } = describeSession(session, language, session.since)
  return { title: headline, body: `${body}\n${source}` }
}
