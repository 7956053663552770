import type { RealAgent } from '../agent.ts'
import { call } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES, PROJECT } from '../places.ts'
import { commonScenarios, rejected } from '../scenarios/common.ts'
import { scenarios } from '../scenarios/copilot-cli.ts'

export const agent: RealAgent = {
  package: '@github/copilot',
  release: '1.0.102',
  command: [`${PACKAGES}/@github/copilot-linux-${process.arch}/copilot`],
  process: /^\S*\/copilot( |$)/,
  env: {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'gpt-4.1',
    COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
    COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
  },
  files: {
    '.copilot/config.json': { trustedFolders: [PROJECT] },
    '.copilot/settings.json': { banner: 'never' },
  },
  home: '.copilot',
  sessionFiles: /^(session-state\/.*\.(jsonl|yaml|lock)|open-sessions-state\.json|logs\/.*\.log)$/,
  ready: /commands/,
  approval: /Do you want to/,
  allowAll: ['--allow-all'],
  newSession: '/clear',
  shell: (command) => call('bash', { command, description: 'Run it' }),
  question: (message, options) =>
    call('ask_user', {
      message,
      requestedSchema: {
        properties: { choice: { type: 'string', title: 'Choice', enum: options } },
        required: ['choice'],
      },
    }),
  beckonTool: (name, input) => call(`beckon-${name}`, input),
  scenarios: { ...commonScenarios, ...scenarios, rejected },
}
