import type { Agent } from '../agent.ts'

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  variables: ['CLAUDE_CONFIG_DIR'],
  home: ({ CLAUDE_CONFIG_DIR }) => CLAUDE_CONFIG_DIR || '.claude',
  otherHomes: ['.config/claude'],
  withholdsCommands: true,
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence/index.ts')).openPresence,
  resumeCommand: (sessionId) => ['claude', '--resume', sessionId],
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
