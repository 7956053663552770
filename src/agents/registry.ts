import type { Agent } from './agent.ts'
import { claudeCode } from './claude-code/index.ts'
import { codex } from './codex/index.ts'
import { dsh } from './dsh/index.ts'

export const AGENTS: readonly Agent[] = [dsh, claudeCode, codex]

export const agentById = (id: string): Agent | undefined => AGENTS.find((agent) => agent.id === id)
