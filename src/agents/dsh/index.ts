import type { Agent } from '../agent.ts'
import { dshLink } from './presence/command.ts'

export const dsh: Agent = {
  id: 'dsh',
  name: 'DSH',
  variables: ['DSH_HOME'],
  home: ({ DSH_HOME }) => DSH_HOME || '.dsh',
  hasCheapModels: true,
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence/index.ts')).openDshPresence,
  // DSH has no command that opens one session: it is picked from the list in the page.
  resumeCommand: () => ['dsh', 'web'],
  linkTo: dshLink,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
