import { dirname, join } from 'node:path'
import type { AlarmState, State } from '../engine/view/snapshot.ts'

/** The folder of package.json. Bundled code lies directly in dist/. */
export const APP_FOLDER = dirname(import.meta.dirname)

const LOOKS: Record<State, string> = {
  dangerous: 'dangerous',
  erroring: 'trouble',
  stuck: 'trouble',
  waiting: 'waiting',
  running: 'running',
  idle: 'idle',
}

export const asset = (name: string): string => join(APP_FOLDER, 'assets', name)

export function trayIconName(state: State, hasProblems: boolean, platform: NodeJS.Platform): string {
  const name = `tray/${LOOKS[state]}${hasProblems ? '-problem' : ''}`
  if (platform === 'win32') return `${name}.ico`
  return platform === 'darwin' && state === 'idle' ? `${name}Template.png` : `${name}.png`
}

export const notificationIconName = (state: AlarmState): string => `notification/${LOOKS[state]}.png`
