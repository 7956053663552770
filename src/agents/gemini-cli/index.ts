import { join } from 'node:path'
import type { Agent } from '../agent.ts'

export const geminiCli: Agent = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  variables: ['GEMINI_CLI_HOME'],
  // The variable stands in for the user's home, not for the agent's folder.
  home: ({ GEMINI_CLI_HOME = '' }) => join(GEMINI_CLI_HOME, '.gemini'),
  // Under the macOS sandbox.
  otherHomes: ['.cache/.gemini'],
  otherSessionFiles: /^session-.+\.json$/,
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence.ts')).openPresence,
  resumeCommand: (sessionId) => ['gemini', '--resume', sessionId],
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
