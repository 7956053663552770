// tmux runs `status --line` every few seconds, so this file must not load the settings, the agents or the monitor.
import { needsUser, type ShownState, shownState } from '../engine/notify/dot.ts'
import type { Snapshot } from '../engine/view/snapshot.ts'
import { beckonPaths } from '../store/paths.ts'
import { askMonitor, hasSameEnvironment } from '../store/published-state.ts'
import { chooseLanguage, type Language } from '../text/language.ts'
import { sessionName } from '../text/session-name.ts'
import { stateLabel } from '../text/verdicts/index.ts'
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

export function statusLine({ state, sessions, problems }: Snapshot, language: Language): string {
  const shown = sessions.filter((session) =>
    state === 'running' ? session.state === state : needsUser(session),
  )
  const [first] = shown
  const name = first && withoutMarkup(shorten(sessionName(first), LINE_NAME_LENGTH))
  const others = shown.length > 1 && `+${shown.length - 1}`
  const told = first ? shownState(first) : state
  return [GLYPHS[told], stateLabel(told, language), name, others, problems.length > 0 && '!']
    .filter(Boolean)
    .join(' ')
}

/** False if no running monitor has answered. */
export async function printPublishedLine(): Promise<boolean> {
  const paths = beckonPaths()
  const state = await askMonitor(paths.data, hasSameEnvironment(paths))
  if (state) console.log(statusLine(state.snapshot, chooseLanguage(state.language, systemLocale())))
  return state !== undefined
}
