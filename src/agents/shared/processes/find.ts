import { realpathSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { type ProcessInfo, type ProcessTable, probePid } from '../../../os/processes.ts'

const RUNTIME = /(^|\/)(node(js|-?\d+)?|bun|electron)(\.exe)?$/i
const OPTIONS_WITH_A_VALUE = new Set(['-r', '--require', '--import', '--loader', '--env-file'])

/** How to recognise an agent in the process list. */
export interface AgentProgram {
  /** Whether this command line runs the agent, as opposed to only mentioning it. */
  matches(command: readonly string[]): boolean
  /** The environment variables that can move its home. */
  homeVariables: readonly string[]
  /** The home of a process with these variables. It may be relative, or start with `~`. */
  homeOf(variables: Partial<Record<string, string>>): string
  /** A process runs only the sessions of the folder that it was started in. */
  staysInFolder?: boolean
}

export interface AgentProcess extends ProcessInfo {
  /** Its real working folder, for a program that `staysInFolder`, where the system shows it. */
  folder?: string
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

/** The user's processes of this program that may write to this home. Undefined if processes cannot be listed. */
export async function findAgentProcesses(
  table: ProcessTable,
  program: AgentProgram,
  home: string,
): Promise<AgentProcess[] | undefined> {
  const running = await table.list()
  if (!running) return undefined
  const found: AgentProcess[] = []
  for (const info of running) {
    if (!program.matches(info.command) || probePid(info.pid) === 'foreign') continue
    const itsHome = await homeOf(table, program, info.pid)
    if (itsHome !== undefined && realFolder(itsHome) !== realFolder(home)) continue
    found.push({ ...info, folder: program.staysInFolder ? await table.cwd(info.pid) : undefined })
  }
  // A launcher and the worker that it starts are one agent. A server that has detached itself is another.
  return found.filter((info) => info.leadsSession || !found.some(({ pid }) => pid === info.parentPid))
}

/** Undefined where the process's environment cannot be read. */
async function homeOf(table: ProcessTable, program: AgentProgram, pid: number): Promise<string | undefined> {
  const variables = await table.variables(pid, ['HOME', ...program.homeVariables])
  const home = variables && program.homeOf(variables)
  if (home === undefined || isAbsolute(home)) return home
  if (/^~(\/|\\|$)/.test(home)) return variables?.HOME && join(variables.HOME, home.slice(1))
  const cwd = await table.cwd(pid)
  return cwd && resolve(cwd, home)
}

/** The path with its links resolved, or as it is if it does not exist. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path
  }
}
