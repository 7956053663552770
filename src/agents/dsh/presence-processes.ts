import { realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type ProcessInfo, type ProcessTable, probePid } from '../../os/processes.ts'
import { isDshCommand } from './presence-command.ts'

/** The user's DSH processes that may write to this home. It goes through every process, so call it sparingly. */
export async function findDshProcesses(
  table: ProcessTable,
  home: string,
): Promise<ProcessInfo[] | undefined> {
  const running = await table.list()
  if (!running) return undefined
  const realHome = realFolder(home) ?? home
  const found: ProcessInfo[] = []
  for (const info of running) {
    if (!isDshCommand(info.command) || probePid(info.pid) === 'foreign') continue
    const itsHome = await homeOf(table, info.pid)
    if (itsHome === undefined || realFolder(itsHome) === realHome) found.push(info)
  }
  return found
}

/** Resolves the home as DSH does. Undefined where the process's environment cannot be read. */
async function homeOf(table: ProcessTable, pid: number): Promise<string | undefined> {
  const { DSH_HOME, HOME } = (await table.variables(pid, ['DSH_HOME', 'HOME'])) ?? {}
  const home = DSH_HOME?.trim() ? DSH_HOME : join('~', '.dsh')
  if (/^~(\/|\\|$)/.test(home)) return HOME && join(HOME, home.slice(1))
  if (home.startsWith('/')) return home
  const cwd = await table.cwd(pid)
  return cwd && resolve(cwd, home)
}

export function realFolder(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}
