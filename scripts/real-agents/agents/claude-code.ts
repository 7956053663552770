import type { RealAgent } from '../agent.ts'
import { call, choices } from '../model/reply.ts'
import { DUMMY_KEY, MODEL_URL, PACKAGES, PROJECT } from '../places.ts'
import { bash, scenarios } from '../scenarios/claude-code.ts'
import { commonScenarios, rejected } from '../scenarios/common.ts'

export const agent: RealAgent = {
  package: '@anthropic-ai/claude-code',
  release: '2.1.358',
  command: [`${PACKAGES}/@anthropic-ai/claude-code-linux-${process.arch}/claude`],
  process: /^\S*claude( |$)/,
  env: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  },
  files: {
    '.claude.json': {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
      projects: { [PROJECT]: { hasTrustDialogAccepted: true } },
    },
    '.claude/settings.json': { permissions: { defaultMode: 'default', allow: ['Bash(sh *)'] } },
  },
  home: '.claude',
  sessionFiles: /^(projects|sessions|jobs|teams)\/.*\.jsonl?$/,
  ready: /❯/,
  approval: /Do you want to/,
  allowAll: ['--allowedTools', 'Bash', 'mcp__beckon'],
  newSession: '/clear',
  shell: bash,
  question: (question, options) =>
    call('AskUserQuestion', {
      questions: [{ question, header: 'Choice', multiSelect: false, options: choices(options) }],
    }),
  beckonTool: (name, input) => call(`mcp__beckon__${name}`, input),
  scenarios: { ...commonScenarios, rejected, ...scenarios },
}
