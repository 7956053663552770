import { realpathSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { ancestry, type ProcessInfo, type ProcessTable, probePid } from '../../../os/processes.ts'
import type { Agent, AgentRoot, KnownLog } from '../../agent.ts'

const RUNTIME = /(^|\/)(node(js|-?\d+)?|bun|electron)(\.exe)?$/i
const OPTIONS_WITH_A_VALUE = new Set(['-r', '--require', '--import', '--loader', '--env-file'])

/** How to recognise an agent in the process list. */
export interface AgentProgram {
  /** Whether this command line runs the agent, as opposed to only mentioning it. */
  matches(command: readonly string[]): boolean
  /** A process runs only the sessions of the folder that it was started in. */
  staysInFolder?: boolean | ((command: readonly string[]) => boolean)
  /** Whether a child with this command line runs the agent in a container, where its commands cannot be seen. */
  isContainer?(command: readonly string[]): boolean
  /** Rules out processes by whatever else the agent's files say of a session. */
  mayRun?(process: AgentProcess, log: KnownLog): boolean
}

export interface AgentProcess extends ProcessInfo {
  /** Its real working folder, for a program that `staysInFolder`, where the system shows it. */
  folder?: string
  hidesCommands?: boolean
}

/** What a command line runs, with forward slashes: the script for `node --flag cli.js web`, else the program. */
export function entryPoint(command: readonly string[], runtime = RUNTIME) {
  const [program = '', ...words] = command.map((word) => word.replaceAll('\\', '/'))
  if (!RUNTIME.test(program) && !runtime.test(program)) return { path: program, args: words, isScript: false }
  const script = words.findIndex(
    (word, index) => !word.startsWith('-') && !OPTIONS_WITH_A_VALUE.has(words[index - 1] ?? ''),
  )
  return { path: words[script] ?? '', args: words.slice(script + 1), isScript: true }
}

/** Several agents start their sandbox in Docker, Podman or LXC with this variable. */
export const startsSandbox = (command: readonly string[]): boolean =>
  command.some((word, i) => word.startsWith('SANDBOX=') && command[i - 1] === '--env')

/** The user's processes of this program that may write to this root. Undefined if processes cannot be listed. */
export async function findAgentProcesses(
  table: ProcessTable,
  program: AgentProgram,
  root: AgentRoot,
): Promise<AgentProcess[] | undefined> {
  const running = await table.list()
  if (!running) return undefined
  const found: AgentProcess[] = []
  for (const info of running) {
    if (!program.matches(info.command) || probePid(info.pid) === 'foreign') continue
    const itsRoots = await rootsOf(table, root.agent, info.pid)
    if (itsRoots && !itsRoots.map(realFolder).includes(realFolder(root.path))) continue
    const stays =
      typeof program.staysInFolder === 'function'
        ? program.staysInFolder(info.command)
        : program.staysInFolder
    const hidesCommands = running.some(
      (child) => program.isContainer?.(child.command) && ancestry(child.pid, running).includes(info),
    )
    found.push({ ...info, folder: stays ? await table.cwd(info.pid) : undefined, hidesCommands })
  }
  // A launcher and the worker that it starts are one agent. A server that has detached itself is another.
  return found.filter((info) => info.leadsSession || !found.some(({ pid }) => pid === info.parentPid))
}

/** Its home, and where it has moved its sessions to. Undefined where the process's environment cannot be read. */
async function rootsOf(table: ProcessTable, agent: Agent, pid: number): Promise<string[] | undefined> {
  const { HOME, ...variables } = (await table.variables(pid, ['HOME', ...agent.variables])) ?? {}
  if (HOME === undefined) return undefined
  for (const [name, value] of Object.entries(variables)) {
    const path = value.replace(/^~(?=\/|$)/, () => HOME)
    variables[name] = path === '' || isAbsolute(path) ? path : resolve((await table.cwd(pid)) ?? HOME, path)
  }
  const movedSessions = agent.sessionsVariable && variables[agent.sessionsVariable]
  return [resolve(HOME, agent.home(variables)), ...(movedSessions ? [movedSessions] : [])]
}

/** The path with its links resolved, or as it is if it does not exist. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path
  }
}
