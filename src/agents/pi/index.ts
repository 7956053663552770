import type { Agent } from '../agent.ts'

export const pi: Agent = {
  id: 'pi',
  name: 'Pi',
  variables: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  home: ({ PI_CODING_AGENT_DIR }) => PI_CODING_AGENT_DIR || '.pi/agent',
  sessionsVariable: 'PI_CODING_AGENT_SESSION_DIR',
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence.ts')).openPresence,
  resumeCommand: (sessionId) => ['pi', '--session', sessionId],
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
