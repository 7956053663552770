import type { NotificationConstructorOptions } from 'electron'
import { shownState } from '../engine/notify/dot.ts'
import type { Notice } from '../engine/notify/notices.ts'
import { escapeMarkup } from '../os/markup.ts'
import type { Settings } from '../store/settings-schema.ts'
import { summaryText } from '../text/alerts.ts'
import type { Language } from '../text/language.ts'
import { sessionName } from '../text/session-name.ts'
import { describeSession } from '../text/verdicts/index.ts'
import { asset, notificationIconName } from './assets.ts'

/** Each system's own sounds: /System/Library/Sounds, the toast audio catalogue, and the freedesktop sound theme. */
const SOUND_NAMES: Record<keyof Settings['sounds'], Partial<Record<NodeJS.Platform, string>>> = {
  dangerous: { darwin: 'Sosumi', win32: 'Looping.Alarm', linux: 'dialog-warning' },
  blocked: { darwin: 'Ping', win32: 'Reminder', linux: 'message-new-instant' },
  done: { darwin: 'Glass', win32: 'Default', linux: 'complete' },
}

function wording(notice: Notice, language: Language): { title: string; body: string; source?: string } {
  if (notice.kind === 'summary') return summaryText(notice.sessions, language, sessionName)
  const { headline, body, source } = describeSession(notice.session, language, Date.now())
  return { title: headline, body, source }
}

interface Toast {
  noticeId: string
  title: string
  body: string
  icon: string
  sound?: string
  staysOpen: boolean
}

/** The id of the notice whose toast was clicked, from the `launch` text that Windows hands back. */
export const noticeOfToast = (launch: string): string => new URLSearchParams(launch).get('notice') ?? ''

/** Electron's own layout has no choice of sound and no `launch`. The schema: learn.microsoft.com/uwp/schemas/tiles/toastschema. */
function toastXml({ noticeId, title, body, icon, sound, staysOpen }: Toast): string {
  // XML has no way to write these two characters.
  const escaped = (text: string) =>
    escapeMarkup(text)
      .replaceAll('"', '&quot;')
      .replace(/[\ufffe\uffff]/g, '\ufffd')
  // Windows cannot read inside an installer's archive, so electron-builder.yml leaves these icons out of it.
  const image = escaped(icon.replace('app.asar', 'app.asar.unpacked'))
  const launch = escaped(String(new URLSearchParams({ type: 'click', notice: noticeId })))
  return [
    `<toast launch="${launch}"${staysOpen ? ' scenario="reminder"' : ''}>`,
    `<visual><binding template="ToastGeneric"><text>${escaped(title)}</text><text>${escaped(body)}</text>`,
    `<image placement="appLogoOverride" src="${image}"/></binding></visual>`,
    // A reminder stays open only if it has a button. This one is labelled by Windows.
    staysOpen ? '<actions><action activationType="system" arguments="dismiss" content=""/></actions>' : '',
    sound ? `<audio src="ms-winsoundevent:Notification.${sound}" loop="false"/>` : '<audio silent="true"/>',
    '</toast>',
  ].join('')
}

/** On Linux, `sound` is for Beckon itself to play. `heading` tells the demo's notifications from real ones. */
export function notificationContent(
  notice: Notice,
  language: Language,
  platform: NodeJS.Platform,
  sounds: Settings['sounds'],
  heading?: string,
): NotificationConstructorOptions {
  const { title: headline, body, source } = wording(notice, language)
  const title = heading ? `${heading} · ${headline}` : headline
  const first = notice.kind === 'alarm' ? notice.session : notice.sessions[0]
  const state = first ? shownState(first) : 'waiting'
  const kind = state === 'dangerous' || state === 'done' ? state : 'blocked'
  const sound = sounds[kind] ? SOUND_NAMES[kind][platform] : undefined
  const silent = sound === undefined
  if (platform === 'darwin') return { title, subtitle: source, body, sound, silent }

  const dangerous = state === 'dangerous'
  const lines = [body, source].filter(Boolean).join('\n')
  const icon = asset(notificationIconName(state))
  if (platform === 'win32') {
    return {
      title,
      body: lines,
      icon,
      silent,
      timeoutType: dangerous ? 'never' : 'default',
      toastXml: toastXml({ noticeId: notice.id, title, body: lines, icon, sound, staysOpen: dangerous }),
    }
  }
  // Many Linux desktops keep no list of past notifications, so one that expired would be lost.
  return {
    title,
    body: escapeMarkup(lines),
    icon,
    sound,
    silent,
    timeoutType: 'never',
    urgency: dangerous ? 'critical' : 'normal',
  }
}
