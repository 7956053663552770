// tmux runs `status --line` every few seconds, so this file must not load the settings, the agents or the monitor.
import { needsUser, type ShownState, shownState } from '../engine/notify/dot.ts'
import type { Snapshot } from '../engine/view/snapshot.ts'
import { escapeMarkup } from '../os/markup.ts'
import { beckonPaths } from '../store/paths.ts'
import { askMonitor, hasSameEnvironment } from '../store/published-state.ts'
import { chooseLanguage, type Language } from '../text/language.ts'
import { sessionName } from '../text/session-name.ts'
import { describeSession, stateLabel } from '../text/verdicts/index.ts'
import { shorten } from '../text/visible.ts'
import { systemLocale } from './locale.ts'

/** As in the tray, shape tells the states apart as well as colour. */
export const GLYPHS: Record<ShownState, string> = {
  dangerous: '▲',
  erroring: '◆',
  stuck: '◆',
  waiting: '■',
  done: '✓',
  running: '●',
  idle: '○',
}

const LINE_NAME_LENGTH = 32

/** tmux and some status bars read their own markup in a command's output, and a folder can be named anything. */
const withoutMarkup = (text: string): string => text.replace(/[#%<>&^{}[\]]/g, '_')

const TOOLTIP_SESSIONS = 10

/** The sessions that the dot's state is about, most pressing first. */
const shownSessions = ({ state, sessions }: Snapshot) =>
  sessions.filter((session) => (state === 'running' ? session.state === state : needsUser(session)))

function shownDotState(snapshot: Snapshot): ShownState {
  const [first] = shownSessions(snapshot)
  return first ? shownState(first) : snapshot.state
}

/** `asText` keeps the session's name from being read as the bar's markup. */
function summary(snapshot: Snapshot, language: Language, asText: (name: string) => string): string {
  const shown = shownSessions(snapshot)
  const [first] = shown
  const state = shownDotState(snapshot)
  const name = first && asText(shorten(sessionName(first), LINE_NAME_LENGTH))
  const others = shown.length > 1 && `+${shown.length - 1}`
  return [GLYPHS[state], stateLabel(state, language), name, others, snapshot.problems.length > 0 && '!']
    .filter(Boolean)
    .join(' ')
}

/** See waybar-custom(5). `text` and `tooltip` are Pango markup, `class` is for CSS, and `alt` picks an icon. */
function waybarLine(snapshot: Snapshot, language: Language): string {
  const state = shownDotState(snapshot)
  const tooltip = shownSessions(snapshot)
    .slice(0, TOOLTIP_SESSIONS)
    .map((session) => {
      const { label, name, why } = describeSession(session, language, snapshot.at)
      return escapeMarkup(`${GLYPHS[shownState(session)]} ${label}  ${name}\n${why}`)
    })
  return JSON.stringify({
    text: summary(snapshot, language, escapeMarkup),
    alt: state,
    class: snapshot.problems.length > 0 ? [state, 'problem'] : state,
    tooltip: tooltip.join('\n'),
  })
}

export const LINE_FORMATS = {
  text: (snapshot: Snapshot, language: Language) => summary(snapshot, language, withoutMarkup),
  waybar: waybarLine,
}
export type LineFormat = keyof typeof LINE_FORMATS

/** False if no running monitor has answered. */
export async function printPublishedLine(format: LineFormat): Promise<boolean> {
  const paths = beckonPaths()
  const state = await askMonitor(paths.data, hasSameEnvironment(paths))
  if (state) console.log(LINE_FORMATS[format](state.snapshot, chooseLanguage(state.language, systemLocale())))
  return state !== undefined
}
