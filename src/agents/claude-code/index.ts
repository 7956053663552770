import type { Agent } from '../agent.ts'
import { TranscriptDecoder } from './decoder.ts'
import { layout } from './layout.ts'
import { openPresence } from './presence.ts'
import { isTranscriptRow } from './row-types.ts'

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  homeVariable: 'CLAUDE_CONFIG_DIR',
  homeFolder: '.claude',
  layout,
  recognises: isTranscriptRow,
  createDecoder: (options) => new TranscriptDecoder(options),
  openPresence,
  resumeCommand: (sessionId) => ['claude', '--resume', sessionId],
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
