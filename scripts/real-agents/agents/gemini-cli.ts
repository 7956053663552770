import type { RealAgent, Scenario } from '../agent.ts'
import { call, choices } from '../model/reply.ts'
import { taskFor } from '../model/scripted-model.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES, PROJECT } from '../places.ts'
import { approved, commonScenarios, REBUILD, rejected } from '../scenarios/common.ts'
import { afterSetUp } from '../scenarios/set-up.ts'

const subagentApproved: Scenario = async ({ terminal, model, beckon }) => {
  model.script([agent.shell(REBUILD)], 'rebuild')
  await terminal.start()
  await terminal.say(
    'Delegate',
    call('invoke_agent', { agent_name: 'generalist', prompt: taskFor('rebuild') }),
  )
  await beckon.expectAfter("the sub-agent's destructive approval", agent.approval, 'dangerous/destructive')
  await beckon.expectToStay('dangerous', 2)
  await beckon.expectAfter('approved', () => terminal.press('Enter'), 'running')
  await beckon.expectToStay('running', 12)
  beckon.expectNotified('dangerous/destructive')
}

export const agent: RealAgent = {
  package: '@google/gemini-cli',
  release: '0.72.0',
  command: ['node', `${PACKAGES}/@google/gemini-cli/bundle/gemini.js`],
  process: /^\S*node .*bundle\/gemini\.js/,
  env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: DUMMY_KEY },
  files: {
    '.gemini/trustedFolders.json': { [PROJECT]: 'TRUST_FOLDER' },
    '.gemini/settings.json': {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-pro' },
      ui: { hideTips: true, hideBanner: true, showSpinner: false },
    },
  },
  home: '.gemini',
  sessionFiles: /^tmp\/[^/]+\/(chats\/.*\.jsonl?|\.project_root)$/,
  ready: /Type your message/,
  approval: /Allow once/,
  allowAll: ['--yolo'],
  newSession: '/clear',
  shell: (command) => call('run_shell_command', { command, description: 'Run it' }),
  question: (question, options) =>
    call('ask_user', {
      questions: [{ question, header: 'Choice', type: 'choice', options: choices(options) }],
    }),
  beckonTool: (name, input) => call(`mcp_beckon_${name}`, input),
  scenarios: {
    ...commonScenarios,
    rejected,
    'hook-approved': afterSetUp(approved()),
    'hook-subagent': afterSetUp(subagentApproved),
  },
}
