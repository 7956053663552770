import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Agent } from '../agents/agent.ts'
import { AGENT_VARIABLES, AGENTS } from '../agents/registry.ts'
import { homeOf } from '../sessions/roots.ts'
import type { Launch, SettingsFile } from './agent-setup.ts'
import { lastingPathTo } from './node-path.ts'

const OWN_VARIABLES = ['BECKON_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME']

export interface Target {
  agent: Agent
  home: string
  files: SettingsFile[]
  asksToTrustHooks: boolean
}

/** Each agent's own home. The other roots in the settings may belong to other machines. */
export async function setupTargets(): Promise<Target[]> {
  const targets = AGENTS.map(async (agent) => {
    const home = homeOf(agent)
    const setup = await agent.loadSetup?.()
    return setup
      ? { agent, home, files: setup.files(home), asksToTrustHooks: setup.asksToTrustHooks ?? false }
      : []
  })
  return (await Promise.all(targets)).flat()
}

/** By full paths, since an agent that was started from a desktop has neither the shell's PATH nor its variables. */
export function ownLaunch(node = process.execPath, script = process.argv[1] ?? ''): Launch {
  // The order is fixed, since an agent asks its user to trust a hook again when its line changes.
  const names = [...AGENT_VARIABLES.filter((name) => !OWN_VARIABLES.includes(name)), ...OWN_VARIABLES]
  const env = names.map((name) => {
    const path = process.env[name]
    return [name, path ? resolve(path) : undefined]
  })
  return {
    node: lastingPathTo(node),
    script: realpathSync(script),
    env: Object.fromEntries(env),
    platform: process.platform,
  }
}
