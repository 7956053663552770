import type { NotificationConstructorOptions } from 'electron'
import type { Notice } from '../engine/notify/notices.ts'
import { escapeMarkup } from '../os/markup.ts'
import { summaryText } from '../text/alerts.ts'
import type { Language } from '../text/language.ts'
import { describeSession } from '../text/verdicts/index.ts'
import { asset, notificationIconName } from './assets.ts'

function wording(notice: Notice, language: Language): { title: string; body: string; source?: string } {
  if (notice.kind === 'summary') return summaryText(notice.sessions, language)
  const { headline, body, source } = describeSession(notice.session, language, Date.now())
  return { title: headline, body, source }
}

export function notificationContent(
  notice: Notice,
  language: Language,
  platform: NodeJS.Platform,
): NotificationConstructorOptions {
  const { title, body, source } = wording(notice, language)
  if (platform === 'darwin') return { title, subtitle: source, body }

  const { state = 'waiting' } = (notice.kind === 'alarm' ? notice.session : notice.sessions[0]) ?? {}
  const dangerous = state === 'dangerous'
  const lines = [body, source].filter(Boolean).join('\n')
  const icon = asset(notificationIconName(state))
  if (platform === 'win32') return { title, body: lines, icon, timeoutType: dangerous ? 'never' : 'default' }
  // Many Linux desktops keep no list of past notifications, so one that expired would be lost.
  return {
    title,
    body: escapeMarkup(lines),
    icon,
    timeoutType: 'never',
    urgency: dangerous ? 'critical' : 'normal',
  }
}
