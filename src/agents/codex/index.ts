import type { Agent } from '../agent.ts'

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  variables: ['CODEX_HOME'],
  home: ({ CODEX_HOME }) => CODEX_HOME || '.codex',
  settingKeys: ['codexSocket'],
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence/index.ts')).openPresence,
  resumeCommand: (sessionId) => ['codex', 'resume', sessionId],
  findTerminal: async (session, running) => (await import('./terminal.ts')).findTerminal(session, running),
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
