import type { Agent } from '../agent.ts'

export const qwenCode: Agent = {
  id: 'qwen-code',
  name: 'Qwen Code',
  variables: ['QWEN_HOME', 'QWEN_RUNTIME_DIR'],
  home: ({ QWEN_HOME, QWEN_RUNTIME_DIR }) => QWEN_RUNTIME_DIR || QWEN_HOME || '.qwen',
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence.ts')).openPresence,
  resumeCommand: (sessionId) => ['qwen', '--resume', sessionId],
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadCaller: async () => (await import('./caller.ts')).readClues,
}
