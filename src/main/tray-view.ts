import { needsUser } from '../engine/notify/dot.ts'
import type { SessionView, Snapshot } from '../engine/view/snapshot.ts'
import { type Destination, SNOOZE_CHOICES, type SnoozeChoice } from '../renderer/contract.ts'
import { formatClock } from '../text/format.ts'
import type { Language } from '../text/language.ts'
import { trayWords } from '../text/tray.ts'
import { describeSession } from '../text/verdicts/index.ts'
import { shorten } from '../text/visible.ts'

const SESSIONS_LISTED = 10
const LABEL_LIMIT = 80
/** Windows cuts a tooltip at 127 characters, and the lines after the verdict must survive. */
const VERDICT_LIMIT = 75

export type MenuAction =
  | { do: 'open'; destination: Destination }
  | { do: 'go'; key: string }
  | { do: 'snooze'; choice: SnoozeChoice }
  | { do: 'quit' }

export type MenuEntry = 'separator' | { label: string; action?: MenuAction; submenu?: MenuEntry[] }

export interface TrayInput {
  snapshot: Snapshot
  snoozedUntil: number | undefined
  language: Language
}

const open = (view: 'sessions' | 'settings'): MenuAction => ({ do: 'open', destination: { view } })

const snoozeLine = ({ snapshot, snoozedUntil, language }: TrayInput): string | undefined =>
  snoozedUntil === undefined
    ? undefined
    : trayWords(language).snoozedUntil(formatClock(snoozedUntil, language, { now: snapshot.at }))

/** Holds no duration, so it changes only when a verdict does. */
export function trayTooltip(input: TrayInput): string {
  const { snapshot, language } = input
  const words = trayWords(language)
  const [first, ...others] = snapshot.sessions.filter(needsUser)
  const running = snapshot.sessions.filter(({ state }) => state === 'running').length
  const calm = running > 0 ? words.running(running) : words.nothingRunning
  return [
    first ? shorten(describeSession(first, language, snapshot.at).headline, VERDICT_LIMIT) : calm,
    snapshot.problems.length > 0 && words.problems(snapshot.problems.length),
    others.length > 0 && words.othersNeedYou(others.length),
    snoozeLine(input),
  ]
    .filter(Boolean)
    .join('\n')
}

/** Running sessions keep their places, so that the menu is not rebuilt under the pointer at each tool call. */
function listed(sessions: readonly SessionView[]): SessionView[] {
  const running = sessions.filter(({ state }) => state === 'running')
  return [
    ...sessions.filter(needsUser),
    ...running.toSorted((a, b) => b.startedAt - a.startedAt || a.key.localeCompare(b.key)),
    ...sessions.filter((session) => session.episode !== undefined && !needsUser(session)),
  ]
}

function statusEntries({ snapshot, language }: TrayInput): MenuEntry[] {
  const words = trayWords(language)
  const sessions = listed(snapshot.sessions)
  const entries = sessions.slice(0, SESSIONS_LISTED).map((session): MenuEntry => {
    const { standing, name, caption, quote } = describeSession(session, language, snapshot.at)
    const text = [standing, name, session.reason === 'handed-back' && quote ? quote.text : caption]
      .filter(Boolean)
      .join(' · ')
    return { label: shorten(text, LABEL_LIMIT), action: { do: 'go', key: session.key } }
  })
  const unlisted = sessions.length - entries.length
  if (unlisted > 0) entries.push({ label: words.moreSessions(unlisted), action: open('sessions') })
  if (snapshot.problems.length > 0) {
    entries.push({ label: `${words.problems(snapshot.problems.length)}…`, action: open('sessions') })
  }
  return entries.length > 0 ? entries : [{ label: words.nothingRunning }]
}

export function trayMenu(input: TrayInput): MenuEntry[] {
  const words = trayWords(input.language)
  const choices = SNOOZE_CHOICES.filter((choice) => choice !== 'off' || input.snoozedUntil !== undefined)
  return [
    ...statusEntries(input),
    'separator',
    { label: words.open, action: open('sessions') },
    {
      label: snoozeLine(input) ?? words.snooze,
      submenu: choices.map((choice) => ({
        label: words.snoozeChoices[choice],
        action: { do: 'snooze', choice },
      })),
    },
    { label: words.settings, action: open('settings') },
    'separator',
    { label: words.quit, action: { do: 'quit' } },
  ]
}
