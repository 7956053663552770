import type { RealAgent } from '../agent.ts'
import { call, choices } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES } from '../places.ts'
import { commonScenarios, rejected } from '../scenarios/common.ts'

const RELEASE = '1.19.5'
const OFFLINE = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE']
const dependencies = { '@opencode-ai/plugin': RELEASE }

export const agent: RealAgent = {
  package: 'opencode-ai',
  release: RELEASE,
  command: [`${PACKAGES}/opencode-linux-${process.arch}/bin/opencode`],
  process: /^\S*\/opencode( |$)/,
  env: Object.fromEntries(OFFLINE.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  files: {
    '.config/opencode/opencode.json': {
      model: 'scripted/demo-model',
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${MODEL_URL}/v1`, apiKey: DUMMY_KEY },
          models: { 'demo-model': { limit: { context: 100_000, output: 4000 } } },
        },
      },
      permission: { bash: { '*': 'allow', 'rm *': 'ask' } },
    },
    // Unless its plug-in package looks installed, it waits for a registry that it cannot reach.
    '.config/opencode/package.json': { dependencies },
    '.config/opencode/package-lock.json': { packages: { '': { dependencies } } },
    '.config/opencode/node_modules/.keep': '',
  },
  home: '.local/share/opencode',
  sessionFiles: /^(opencode\.db(-wal|-shm)?|log\/.*\.log)$/,
  ready: /ctrl\+p commands/,
  approval: /Permission required/,
  allowAll: [],
  newSession: '/new',
  shell: (command) => call('bash', { command, description: 'Run it' }),
  question: (question, options) =>
    call('question', { questions: [{ question, header: 'Choice', options: choices(options) }] }),
  beckonTool: (name, input) => call(`beckon_${name}`, input),
  scenarios: { ...commonScenarios, rejected },
}
