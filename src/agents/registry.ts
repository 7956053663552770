import type { Agent } from './agent.ts'
import { claudeCode } from './claude-code/index.ts'
import { codex } from './codex/index.ts'
import { copilotCli } from './copilot-cli/index.ts'
import { customAgent } from './custom-agent/index.ts'
import { dsh } from './dsh/index.ts'
import { geminiCli } from './gemini-cli/index.ts'
import { opencode } from './opencode/index.ts'
import { pi } from './pi/index.ts'
import { qwenCode } from './qwen-code/index.ts'

export const AGENTS: readonly Agent[] = [
  dsh,
  claudeCode,
  codex,
  opencode,
  pi,
  geminiCli,
  copilotCli,
  qwenCode,
  customAgent,
]

/** The environment variables that move some agent's files. */
export const AGENT_VARIABLES: readonly string[] = AGENTS.flatMap(({ variables }) => variables)

export const agentById = (id: string): Agent | undefined => AGENTS.find((agent) => agent.id === id)

/** What `beckon emit` hands its input to. */
export const loadIntake = () => import('./custom-agent/intake.ts')
