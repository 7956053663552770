import type { Agent } from '../agent.ts'

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  homeVariable: 'CODEX_HOME',
  homeFolder: '.codex',
  layout: { folder: 'sessions', classifyFolder: () => undefined, classifyFile: () => undefined },
  recognises: () => false,
  createDecoder: () => ({ decode: () => false }),
  openPresence: () => ({ read: async () => ({ sessions: new Map() }) }),
  resumeCommand: () => [],
}
