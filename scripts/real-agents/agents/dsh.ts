import { join } from 'node:path'
import type { RealAgent } from '../agent.ts'
import { call, choices } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL } from '../places.ts'
import { commonScenarios, spinningGoal } from '../scenarios/common.ts'

/** DSH asks only about a call that wants to leave its sandbox. */
const LEAVE_SANDBOX = { sandbox_permissions: 'danger-full-access', justification: 'The files have to go.' }

export const agent: RealAgent = {
  package: '@deepseek-ai/dsh',
  release: '0.1.0-rc.8',
  // With newer ones, this release dies at its start.
  overrides: {
    '@deepseek-ai/cordis': '4.0.1',
    '@deepseek-ai/cordis-plugin-group': '1.0.1',
    '@deepseek-ai/cordis-plugin-hmr': '1.0.16',
    '@deepseek-ai/cordis-plugin-include': '1.0.6',
    '@deepseek-ai/cordis-plugin-loader': '1.0.2',
    '@deepseek-ai/cordis-plugin-timer': '1.1.3',
  },
  command: ['node', join(import.meta.dirname, '../dsh-console.ts')],
  process: /^node \S*dsh\/lib\/bin\.js/,
  env: { DEEPSEEK_BASE_URL: MODEL_URL, DEEPSEEK_API_KEY: DUMMY_KEY, DSH_TELEMETRY_DISABLED: '1' },
  files: {},
  home: '.dsh',
  sessionFiles: /^sessions\/.*\.(jsonl|zstd|lock)$/,
  ready: /DSH is ready/,
  approval: /Allow this call/,
  allowAll: [],
  newSession: '/new',
  shell: (command) =>
    call('bash', {
      command,
      description: 'Run it',
      timeoutMs: 600_000,
      ...(command.startsWith('rm ') && LEAVE_SANDBOX),
    }),
  question: (question, options) =>
    call('ask_user_question', { questions: [{ id: 'choice', question, options: choices(options) }] }),
  beckonTool: (name, input) => call(`mcp__beckon__${name}`, input),
  scenarios: { ...commonScenarios, 'spinning-goal': spinningGoal },
}
