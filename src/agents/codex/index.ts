import type { Agent } from '../agent.ts'
import { layout } from './layout.ts'
import { openPresence } from './presence/index.ts'
import { isHeader, RolloutDecoder } from './rollout/decoder.ts'

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  homeVariable: 'CODEX_HOME',
  homeFolder: '.codex',
  layout,
  recognises: isHeader,
  createDecoder: (options) => new RolloutDecoder(options),
  openPresence,
  resumeCommand: (sessionId) => ['codex', 'resume', sessionId],
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
