import type { RealAgent } from '../agent.ts'
import { choices } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES, PROJECT } from '../places.ts'
import { inScript, scenarios, shell } from '../scenarios/codex.ts'
import { commonScenarios, rejected } from '../scenarios/common.ts'

const CONFIG = `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
tui.show_tooltips = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
projects."${PROJECT}".trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
`

export const agent: RealAgent = {
  package: '@openai/codex',
  release: '0.177.4',
  command: ['node', `${PACKAGES}/@openai/codex/bin/codex.js`],
  process: /^(node )?\S*\/codex(\.js)?( |$)/,
  env: { SCRIPTED_API_KEY: DUMMY_KEY },
  files: {
    '.codex/config.toml': CONFIG,
    '.codex/app-server-daemon/settings.json': { updater: { autoUpdateEnabled: false } },
  },
  home: '.codex',
  sessionFiles: /^(sessions\/.*\.jsonl|session_index\.jsonl|thread-writer-locks\/.*\.lock|.*\/daemon\.pid)$/,
  ready: /· \/tmp\/demo\/shop-api|need review/,
  approval: /Would you like to/,
  allowAll: [],
  newSession: '/clear',
  trustHooks: ['Down', 'Enter'],
  shell,
  question: (question, options) =>
    inScript('message_user__request_user_input', {
      questions: [{ id: 'choice', header: 'Choice', question, options: choices(options) }],
    }),
  beckonTool: (name, input) => inScript(`mcp__beckon__${name}`, input),
  scenarios: { ...commonScenarios, rejected, ...scenarios },
}
