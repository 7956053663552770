import type { Agent } from '../agent.ts'

export const copilotCli: Agent = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  variables: ['COPILOT_HOME'],
  home: ({ COPILOT_HOME }) => COPILOT_HOME || '.copilot',
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence.ts')).openPresence,
  resumeCommand: (sessionId) => ['copilot', `--resume=${sessionId}`],
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
