import type { Agent } from '../agent.ts'
import { DshDecoder } from './decoder.ts'
import { dshLayout } from './layout.ts'
import { dshLink } from './presence/command.ts'
import { openDshPresence } from './presence/index.ts'

export const dsh: Agent = {
  id: 'dsh',
  name: 'DSH',
  homeVariable: 'DSH_HOME',
  homeFolder: '.dsh',
  layout: dshLayout,
  recognises: (row) => row.type === 'session' && 'version' in row && 'createdAt' in row,
  createDecoder: (options) => new DshDecoder(options),
  openPresence: openDshPresence,
  // DSH has no command that opens one session: it is picked from the list in the page.
  resumeCommand: () => ['dsh', 'web'],
  linkTo: dshLink,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
