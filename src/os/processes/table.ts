export interface ProcessInfo {
  pid: number
  parentPid: number
  /** When it started, in the platform's own form: clock ticks, the text of `ps -o lstart=`, or a FILETIME. */
  start: string
  /** The same in epoch ms. On macOS it is rounded down to the second. */
  startedAt: number
  /** Its arguments, the program first. On macOS, where they end is a guess. */
  command: string[]
  /** Its controlling terminal, such as `/dev/pts/3`. */
  tty?: string
  /** It has called setsid(2), as the commands that an agent runs do. Windows has no such thing. */
  leadsSession?: boolean
  /** The CPU time that it has used. On Linux this includes the children that have ended. */
  cpuMs?: number
  /** The bytes that it has read and written. Only from `withDescendants`, on Linux. */
  ioBytes?: number
}

/** One platform's view of its processes. Undefined always means that it cannot tell. */
export interface ProcessTable {
  /** How long an answer about a pid that stays in use is kept, given what it costs to ask again. */
  trustMs: number
  /** Those of these processes, or of all, that still run. A zombie does not. */
  list(pids?: readonly number[]): Promise<ProcessInfo[] | undefined>
  /** These processes and all below them, and maybe others. Windows cannot tell cheaply, and does not try. */
  withDescendants(pids: readonly number[]): Promise<ProcessInfo[] | undefined>
  /** Whether a start that an agent noted is this one. Undefined if it is not in this platform's form. */
  isSameStart(noted: string, start: string): boolean | undefined
  cwd(pid: number): Promise<string | undefined>
  /** The value of each of these variables that was set when the process started. */
  variables(pid: number, names: readonly string[]): Promise<Record<string, string> | undefined>
}

/** Signalling 0 or a negative number would address a whole group of processes. */
export const isPid = (value: number): boolean => Number.isInteger(value) && value > 0 && value < 2 ** 31

/** Whether some process has this id, and whether it is the user's. It costs one system call and sends nothing. */
export function probePid(pid: number): 'own' | 'foreign' | 'unused' {
  try {
    process.kill(pid, 0)
    return 'own'
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH' ? 'unused' : 'foreign'
  }
}

/** Picks variables out of `NAME=value` entries. */
export function pickVariables(entries: readonly string[], names: readonly string[]): Record<string, string> {
  const picked: Record<string, string> = {}
  for (const name of names) {
    const entry = entries.findLast((candidate) => candidate.startsWith(`${name}=`))
    if (entry) picked[name] = entry.slice(name.length + 1)
  }
  return picked
}
