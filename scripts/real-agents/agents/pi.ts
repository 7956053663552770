import type { RealAgent, Scenario } from '../agent.ts'
import { call, choices } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES } from '../places.ts'
import { approved, commonScenarios, question, REBUILD } from '../scenarios/common.ts'
import { afterSetUp } from '../scenarios/set-up.ts'

const PACKAGE = '@earendil-works/pi-coding-agent'
/** Pi itself neither asks questions nor seeks approval. The example extensions that come with it do. */
const withExample = (name: string) => ['-e', `${PACKAGES}/${PACKAGE}/examples/extensions/${name}.ts`]

const unasked: Scenario = async ({ terminal, beckon }) => {
  await terminal.start()
  await terminal.say('Rebuild from nothing', agent.shell(REBUILD))
  await beckon.expectToStay('running', 35)
  beckon.expectNotified()
}

export const agent: RealAgent = {
  package: PACKAGE,
  release: '1.11.0',
  command: ['node', `${PACKAGES}/${PACKAGE}/dist/bundle/cli.js`],
  process: /^pi *$/,
  env: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' },
  files: {
    '.pi/agent/models.json': {
      providers: {
        scripted: {
          baseUrl: `${MODEL_URL}/v1`,
          api: 'openai-completions',
          apiKey: DUMMY_KEY,
          models: [{ id: 'demo-model' }],
        },
      },
    },
    '.pi/agent/settings.json': {
      defaultProvider: 'scripted',
      defaultModel: 'demo-model',
      quietStartup: true,
    },
  },
  home: '.pi/agent',
  sessionFiles: /^sessions\/.*\.jsonl$/,
  ready: /demo-model/,
  approval: /Allow\?/,
  allowAll: [],
  newSession: '/new',
  shell: (command) => call('bash', { command }),
  question: (question, options) => call('question', { question, options: choices(options) }),
  beckonTool: (name, input) => call(`mcp__beckon__${name}`, input),
  scenarios: {
    ...commonScenarios,
    // Only Beckon's own extension can see another extension's prompt.
    approved: afterSetUp(approved({ args: withExample('permission-gate') })),
    unasked,
    question: question(...withExample('question')),
  },
}
