import { BackgroundTask } from '../util/background-task.ts'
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
  /** In place of `start`: a time at which it was running, such as when it wrote its pid into a file. */
  ranAt?: number
}

export interface ProcessWatch {
  /**
   * One answer for each, in order. Cheap enough for every second, if all are asked for in one call.
   * While a slow listing is under way, a process keeps its last answer, or is unknown.
   */
  check(processes: readonly ProcessId[], now: number): Promise<Liveness[]>
}

/** After a pause this long, as in sleep, a pid may have passed to another process unnoticed. */
const UNWATCHED_MS = 30_000
/** A start time is worked out from the boot time, which shifts when the clock is corrected. */
const START_SLACK_MS = 10_000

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

/** `wake` is called when an answer has come too late for its `check`. Without it, `check` waits for the answer. */
export function createProcessWatch(table = systemProcesses(), wake?: () => void): ProcessWatch {
  const answers = new Map<string, { liveness: Liveness; askedAt: number; usedAt: number }>()
  const keyOf = ({ pid, start, ranAt }: ProcessId) => `${pid} ${start ?? ranAt}`
  const listing = new BackgroundTask(wake)

  function compare(
    { pid, start, ranAt = Infinity }: ProcessId,
    running: ProcessInfo[] | undefined,
  ): Liveness {
    if (!running) return 'unknown'
    const found = running.find((info) => info.pid === pid)
    // In use yet not listed: a zombie, unless it is another user's and hidden from us.
    if (!found) return probePid(pid) === 'foreign' ? 'unknown' : 'gone'
    const same =
      start === undefined ? found.startedAt <= ranAt + START_SLACK_MS : table.isSameStart(start, found.start)
    if (same === undefined) return 'unknown'
    return same ? 'alive' : 'gone'
  }

  async function ask(processes: readonly ProcessId[], now: number): Promise<void> {
    const running = await table.list(processes.map(({ pid }) => pid))
    for (const id of processes)
      answers.set(keyOf(id), { liveness: compare(id, running), askedAt: now, usedAt: now })
  }

  return {
    async check(processes, now) {
      for (const [key, { usedAt }] of answers) if (now - usedAt > UNWATCHED_MS) answers.delete(key)
      const inUse = processes.filter(({ pid }) => isPid(pid) && probePid(pid) !== 'unused')
      const due = inUse.filter(
        (id) => Math.abs(now - (answers.get(keyOf(id))?.askedAt ?? Infinity)) >= table.trustMs,
      )
      if (due.length > 0) await listing.run(() => ask(due, now))

      return processes.map((id) => {
        if (!inUse.includes(id)) {
          answers.delete(keyOf(id))
          return isPid(id.pid) ? 'gone' : 'unknown'
        }
        const answer = answers.get(keyOf(id))
        if (answer) answer.usedAt = now
        return answer?.liveness ?? 'unknown'
      })
    },
  }
}
