import type { Agent } from '../agent.ts'

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  homeVariable: 'CLAUDE_CONFIG_DIR',
  homeFolder: '.claude',
  layout: { folder: 'projects', classifyFolder: () => undefined, classifyFile: () => undefined },
  recognises: () => false,
  createDecoder: () => ({ decode: () => false }),
  openPresence: () => ({ read: async () => ({ sessions: new Map() }) }),
  resumeCommand: () => [],
}
