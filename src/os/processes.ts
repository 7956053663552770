import { linuxProcesses } from './processes/linux.ts'
import { macosProcesses } from './processes/macos.ts'
import { isPid, type ProcessInfo, type ProcessTable, probePid } from './processes/table.ts'
import { windowsProcesses } from './processes/windows.ts'
import { runProgram } from './run.ts'

export type { ProcessInfo, ProcessTable }
export { probePid }

export type Liveness = 'alive' | 'gone' | 'unknown'

export interface ProcessId {
  pid: number
  /** As in `ProcessInfo`. Without it, a later process with the same pid passes for this one. */
  start?: string
}

export interface ProcessWatch {
  /** One answer for each, in order. Cheap enough for every second, if all are asked for in one call. */
  check(processes: readonly ProcessId[], now: number): Promise<Liveness[]>
}

/** After a pause this long, as in sleep, a pid may have passed to another process unnoticed. */
const UNWATCHED_MS = 30_000

/** This machine's processes. On macOS and Windows each call starts a program: poll with a `ProcessWatch`. */
export function systemProcesses(): ProcessTable {
  if (process.platform === 'darwin') return macosProcesses(runProgram)
  if (process.platform === 'win32') return windowsProcesses(runProgram)
  return linuxProcesses()
}

/** The process, its parent, and so on upwards. Empty if it is not listed. */
export function ancestry(pid: number, processes: readonly ProcessInfo[]): ProcessInfo[] {
  const byPid = new Map(processes.map((info) => [info.pid, info]))
  const chain: ProcessInfo[] = []
  for (let info = byPid.get(pid); info && !chain.includes(info); info = byPid.get(info.parentPid)) {
    // Windows goes on naming a dead parent, whose pid a younger process may have taken.
    if (info.startedAt > (chain.at(-1)?.startedAt ?? Infinity)) break
    chain.push(info)
  }
  return chain
}

export function createProcessWatch(table = systemProcesses()): ProcessWatch {
  const answers = new Map<string, { liveness: Liveness; askedAt: number; usedAt: number }>()
  const keyOf = ({ pid, start }: ProcessId) => `${pid} ${start}`

  function compare({ pid, start }: ProcessId, running: ProcessInfo[] | undefined): Liveness {
    if (!running) return 'unknown'
    const found = running.find((info) => info.pid === pid)
    // In use yet not listed: a zombie, unless it is another user's and hidden from us.
    if (!found) return probePid(pid) === 'foreign' ? 'unknown' : 'gone'
    const same = start === undefined || table.isSameStart(start, found.start)
    if (same === undefined) return 'unknown'
    return same ? 'alive' : 'gone'
  }

  return {
    async check(processes, now) {
      for (const [key, { askedAt, usedAt }] of answers) {
        if (Math.abs(now - askedAt) >= table.trustMs || now - usedAt > UNWATCHED_MS) answers.delete(key)
      }
      const inUse = processes.filter(({ pid }) => isPid(pid) && probePid(pid) !== 'unused')
      const known = new Map(inUse.map((id) => [id, answers.get(keyOf(id))]))
      const unasked = inUse.filter((id) => !known.get(id))
      const running = unasked.length > 0 ? await table.list(unasked.map(({ pid }) => pid)) : []

      return processes.map((id) => {
        if (!known.has(id)) {
          answers.delete(keyOf(id))
          return isPid(id.pid) ? 'gone' : 'unknown'
        }
        const answer = known.get(id) ?? { liveness: compare(id, running), askedAt: now }
        answers.set(keyOf(id), { ...answer, usedAt: now })
        return answer.liveness
      })
    },
  }
}
