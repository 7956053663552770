import { join } from 'node:path'
import type { Agent } from '../agent.ts'

export const opencode: Agent = {
  id: 'opencode',
  name: 'opencode',
  variables: ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'OPENCODE_CONFIG_DIR', 'OPENCODE_DB'],
  // opencode uses these folders on macOS and Windows too.
  home: ({ XDG_DATA_HOME }) => join(XDG_DATA_HOME || '.local/share', 'opencode'),
  sessionsVariable: 'OPENCODE_DB',
  // Preview channels add their name, as in `opencode-dev.db`.
  otherSessionFiles: /^opencode(-.+)?\.db$/,
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence.ts')).openPresence,
  resumeCommand: (sessionId) => ['opencode', '--session', sessionId],
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
