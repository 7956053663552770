import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Agent, AgentRoot } from '../agents/agent.ts'
import { AGENTS, agentById } from '../agents/registry.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { expandTilde } from '../store/paths.ts'
import type { Settings } from '../store/settings-schema.ts'

/** The folders that these environment variables name, as full paths. */
export const foldersInEnvironment = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, resolve(process.env[name])]] : [])))

/** Where the agent keeps its files when it is started from this process's environment. */
export const homeOf = (agent: Agent): string =>
  resolve(homedir(), agent.home(foldersInEnvironment(agent.variables)))

/** Each agent's own home, then those in the settings. */
export function agentRoots(settings: Pick<Settings, 'roots'>): AgentRoot[] {
  const own = AGENTS.map((agent): AgentRoot => ({ agent, path: homeOf(agent), local: true }))
  const configured = settings.roots.flatMap(({ agent: id, path, local }) => {
    const agent = agentById(id)
    return agent ? { agent, path: resolve(homedir(), expandTilde(path)), local, configured: true } : []
  })
  return [...own, ...configured].filter(
    (root, i, all) => all.findIndex(({ agent, path }) => agent === root.agent && path === root.path) === i,
  )
}

export function rootSettingProblems(settings: Pick<Settings, 'roots'>): Problem[] {
  const detail = `expected one of ${AGENTS.map(({ id }) => id).join(', ')}`
  return settings.roots.flatMap(({ agent }, i) =>
    agentById(agent) ? [] : { code: 'bad-setting', key: `roots[${i}].agent`, detail },
  )
}
