import type { Agent } from '../agent.ts'

export const dsh: Agent = {
  id: 'dsh',
  name: 'DSH',
  homeVariable: 'DSH_HOME',
  homeFolder: '.dsh',
  layout: { folder: 'sessions', classifyFolder: () => undefined, classifyFile: () => undefined },
  recognises: () => false,
  createDecoder: () => ({ decode: () => false }),
  openPresence: () => ({ read: async () => ({ sessions: new Map() }) }),
  resumeCommand: () => [],
}
