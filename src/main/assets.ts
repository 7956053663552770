import { dirname, join } from 'node:path'
import type { ShownState } from '../engine/notify/dot.ts'

/** The folder of package.json. Bundled code lies directly in dist/. */
export const APP_FOLDER = dirname(import.meta.dirname)

const SHAPES: Record<ShownState, string> = {
  dangerous: 'dangerous',
  erroring: 'trouble',
  stuck: 'trouble',
  waiting: 'waiting',
  done: 'done',
  running: 'running',
  idle: 'idle',
}

export const asset = (name: string): string => join(APP_FOLDER, 'assets', name)

export function trayIconName(
  state: ShownState,
  platform: NodeJS.Platform,
  { hasProblems = false, isSnoozed = false } = {},
): string {
  const name = `tray/${SHAPES[state]}${hasProblems ? '-problem' : ''}${isSnoozed ? '-snoozed' : ''}`
  if (platform === 'win32') return `${name}.ico`
  return platform === 'darwin' && state === 'idle' ? `${name}Template.png` : `${name}.png`
}

export const notificationIconName = (state: ShownState): string => `notification/${SHAPES[state]}.png`
