import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { uptime } from 'node:os'
import { type ProcessInfo, type ProcessTable, pickVariables } from './table.ts'

/** The kernel reports times at 100 ticks a second, whatever rate it runs at itself. */
const MS_PER_TICK = 10
const PSEUDO_TERMINAL_MAJOR = 136
/** PF_EXITING. A dying process drops its locks a moment before it turns into a zombie. */
const EXITING_FLAG = 0x4

export function linuxProcesses(proc = '/proc'): ProcessTable {
  // These files are in memory: a trip through the thread pool would cost ten times the read.
  function read(pid: number, bootedAt: number): ProcessInfo[] {
    try {
      const info = parseStat(readFileSync(`${proc}/${pid}/stat`, 'utf8'), bootedAt)
      if (!info) return []
      const command = readFileSync(`${proc}/${pid}/cmdline`, 'utf8').replace(/\0+$/, '').split('\0')
      return [{ pid, ...info, command }]
    } catch (error) {
      if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return []
      throw error
    }
  }

  const allPids = () => readdirSync(proc).map(Number).filter(Number.isInteger)

  const readText = (path: string) => ifReadable(() => readFileSync(`${proc}/${path}`, 'utf8')) ?? ''

  function list(pids?: readonly number[]): ProcessInfo[] | undefined {
    const bootedAt = Date.now() - uptime() * 1000
    return ifReadable(() => (pids ?? allPids()).flatMap((pid) => read(pid, bootedAt)))
  }

  /** Each thread lists the children that it started. Reading these costs a fraction of going through every process. */
  function childrenOf(pid: number): number[] {
    const threads = ifReadable(() => readdirSync(`${proc}/${pid}/task`)) ?? []
    return threads
      .flatMap((thread) => readText(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [])
      .map(Number)
  }

  function ioBytesOf(pid: number): number {
    const counts = readText(`${pid}/io`).match(/(?<=^[rw]char: )\d+/gm) ?? []
    return counts.map(Number).reduce((sum, count) => sum + count, 0)
  }

  return {
    trustMs: 0,
    list: async (pids) => list(pids),
    async withDescendants(pids) {
      // A kernel built without CONFIG_PROC_CHILDREN would seem to run no commands at all.
      if (!existsSync(`${proc}/thread-self/children`)) return undefined
      const tree = new Set(pids)
      for (const pid of tree) for (const child of childrenOf(pid)) tree.add(child)
      return list([...tree])?.map((info) => ({ ...info, ioBytes: ioBytesOf(info.pid) }))
    },
    isSameStart: (noted, start) => (/^\d{1,15}$/.test(noted) ? noted === start : undefined),
    cwd: async (pid) => ifReadable(() => readlinkSync(`${proc}/${pid}/cwd`)),
    async variables(pid, names) {
      const text = readText(`${pid}/environ`)
      return text ? pickVariables(text.split('\0'), names) : undefined
    },
  }
}

/** A process may have left, or be another user's. */
function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** Fields are numbered as in proc_pid_stat(5). The second, the name, may itself hold spaces and brackets. */
function parseStat(text: string, bootedAt: number): Omit<ProcessInfo, 'pid' | 'command'> | undefined {
  const afterName = text.slice(text.lastIndexOf(')') + 2).split(' ')
  const field = (number: number) => afterName[number - 3] ?? ''
  if (field(3) === 'Z' || Number(field(9)) & EXITING_FLAG) return undefined
  return {
    parentPid: Number(field(4)),
    start: field(22),
    startedAt: Math.round(bootedAt + Number(field(22)) * MS_PER_TICK),
    tty: pseudoTerminal(Number(field(7))),
    cpuMs: [14, 15, 16, 17].reduce((ticks, number) => ticks + Number(field(number)), 0) * MS_PER_TICK,
    leadsSession: Number(field(6)) === Number.parseInt(text, 10),
  }
}

function pseudoTerminal(device: number): string | undefined {
  if (((device >> 8) & 0xfff) !== PSEUDO_TERMINAL_MAJOR) return undefined
  return `/dev/pts/${(device & 0xff) | ((device >>> 20) << 8)}`
}
