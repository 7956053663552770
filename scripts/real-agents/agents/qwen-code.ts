import type { RealAgent } from '../agent.ts'
import { call, choices } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES } from '../places.ts'
import { approved, commonScenarios, rejected } from '../scenarios/common.ts'
import { scenarios } from '../scenarios/qwen-code.ts'
import { afterSetUp } from '../scenarios/set-up.ts'

export const agent: RealAgent = {
  package: '@qwen-code/qwen-code',
  release: '0.24.4',
  command: ['node', `${PACKAGES}/@qwen-code/qwen-code/cli-entry.js`],
  process: /^\S*node .*qwen-code\/cli/,
  env: { OPENAI_BASE_URL: `${MODEL_URL}/v1`, OPENAI_API_KEY: DUMMY_KEY, OPENAI_MODEL: 'qwen3-coder-plus' },
  files: {
    '.qwen/settings.json': {
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'openai' } },
      // Each of these would otherwise ask the model, and use up the script.
      tools: { approvalMode: 'default' },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false, hideTips: true, hideBanner: true },
    },
  },
  home: '.qwen',
  sessionFiles: /^(projects\/.*\.jsonl?|usage_record\.jsonl|tmp\/.*\/logs\.json)$/,
  ready: /Type your message/,
  approval: /allow once/i,
  allowAll: ['--yolo'],
  newSession: '/clear',
  shell: (command) => call('run_shell_command', { command, description: 'Run it', is_background: false }),
  question: (question, options) =>
    call('ask_user_question', {
      questions: [{ question, header: 'Choice', multiSelect: false, options: choices(options) }],
    }),
  beckonTool: (name, input) => call(`mcp__beckon__${name}`, input),
  scenarios: { ...commonScenarios, ...scenarios, rejected, 'hook-approved': afterSetUp(approved()) },
}
