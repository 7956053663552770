import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, resolve } from 'node:path'
import type { Agent, AgentRoot } from '../agents/agent.ts'
import { AGENTS, agentById } from '../agents/registry.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { touchesServedMount } from '../os/mounts.ts'
import { expandTilde } from '../store/paths.ts'
import { readSeenHomes, type SeenHome, writeSeenHomes } from '../store/seen-homes.ts'
import type { Settings } from '../store/settings-schema.ts'

/** The folders that these environment variables name, as full paths. */
export const foldersInEnvironment = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, resolve(process.env[name])]] : [])))

/** Where the agent keeps its files when it is started from this process's environment. */
export const homeOf = (agent: Agent): string =>
  resolve(homedir(), agent.home(foldersInEnvironment(agent.variables)))

/** Where a variable of this process has moved the agent's sessions to, apart from its home. */
export function movedSessionsOf({ sessionsVariable }: Agent): string | undefined {
  const path = expandTilde((sessionsVariable && process.env[sessionsVariable]) ?? '')
  return isAbsolute(path) ? resolve(path) : undefined
}

/** A folder on a mount that may hang counts as there, since looking could take for ever. */
const isThere = (path: string): boolean => touchesServedMount(path) || existsSync(path)

const isMoved = (agent: Agent): boolean => homeOf(agent) !== resolve(homedir(), agent.home({}))

const isSameRoot = (a: AgentRoot, b: AgentRoot): boolean => a.agent === b.agent && a.path === b.path

/** Each agent's own home, its moved sessions, and its other usual homes where they exist and it is not moved. */
function homesInEnvironment(): AgentRoot[] {
  return AGENTS.flatMap((agent) => {
    const others = isMoved(agent)
      ? []
      : (agent.otherHomes ?? []).map((path) => resolve(homedir(), path)).filter(isThere)
    return [homeOf(agent), movedSessionsOf(agent) ?? [], others]
      .flat()
      .map((path) => ({ agent, path, local: true }))
  })
}

const rememberedHomes = (dataFolder: string): AgentRoot[] =>
  readSeenHomes(dataFolder).flatMap(({ agent: id, path }) => {
    const agent = agentById(id)
    return agent && isThere(path) ? { agent, path, local: true } : []
  })

/** A tray that starts at login lacks the shell's variables, so each command notes the homes that it sees. */
export async function rememberHomes(dataFolder: string): Promise<void> {
  const before = readSeenHomes(dataFolder)
  const isNew = (home: SeenHome) =>
    !before.some(({ agent, path }) => agent === home.agent && path === home.path)
  // A default home is worth noting only for a shell that moves it, and would otherwise miss it.
  const isWorthNoting = ({ agent, path }: AgentRoot) =>
    isMoved(agent) || path === movedSessionsOf(agent) || before.some((home) => home.agent === agent.id)
  const seen = homesInEnvironment()
    .filter(isWorthNoting)
    .map(({ agent, path }) => ({ agent: agent.id, path }))
  const homes = [...before, ...seen.filter(isNew)].filter(({ path }) => isThere(path))
  if (homes.length !== before.length || homes.some(isNew)) await writeSeenHomes(dataFolder, homes)
}

/** The agents' homes, then those in the settings, then those remembered in `dataFolder`, if one is given. */
export function agentRoots(settings: Pick<Settings, 'roots'>, dataFolder?: string): AgentRoot[] {
  const configured = settings.roots.flatMap(({ agent: id, path, local }) => {
    const agent = agentById(id)
    return agent ? { agent, path: resolve(homedir(), expandTilde(path)), local, configured: true } : []
  })
  const roots = [...homesInEnvironment(), ...configured, ...(dataFolder ? rememberedHomes(dataFolder) : [])]
  return roots.filter((root, i) => roots.findIndex((other) => isSameRoot(other, root)) === i)
}

export function rootSettingProblems(settings: Pick<Settings, 'roots'>): Problem[] {
  const detail = `expected one of ${AGENTS.map(({ id }) => id).join(', ')}`
  return settings.roots.flatMap(({ agent }, i) =>
    agentById(agent) ? [] : { code: 'bad-setting', key: `roots[${i}].agent`, detail },
  )
}
