import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Agent } from '../agents/agent.ts'
import { claudeCodeSetup } from '../agents/claude-code/setup.ts'
import { codexSetup } from '../agents/codex/setup.ts'
import { dshSetup } from '../agents/dsh/setup.ts'
import { AGENTS } from '../agents/registry.ts'
import { agentRoots } from '../sessions/roots.ts'
import type { AgentSetup, Launch, SettingsFile } from './agent-setup.ts'

const SETUPS: Record<string, AgentSetup> = {
  dsh: dshSetup,
  'claude-code': claudeCodeSetup,
  codex: codexSetup,
}

export interface Target {
  agent: Agent
  home: string
  files: SettingsFile[]
  asksToTrustHooks: boolean
}

/** Each agent's own home. The other roots in the settings may belong to other machines. */
export const setupTargets = (): Target[] =>
  agentRoots({ roots: [] }).flatMap(({ agent, path: home }) => {
    const setup = SETUPS[agent.id]
    return setup
      ? { agent, home, files: setup.files(home), asksToTrustHooks: setup.asksToTrustHooks ?? false }
      : []
  })

/** By full paths, since an agent that was started from a desktop has neither the shell's PATH nor its variables. */
export function ownLaunch(): Launch {
  const names = [
    ...AGENTS.map((agent) => agent.homeVariable),
    'BECKON_HOME',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
  ]
  const env = names.map((name) => {
    const path = process.env[name]
    return [name, path ? resolve(path) : undefined]
  })
  return {
    node: process.execPath,
    script: realpathSync(process.argv[1] ?? ''),
    env: Object.fromEntries(env),
    platform: process.platform,
  }
}
