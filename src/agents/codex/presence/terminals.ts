import { type AgentProgram, realFolder } from '../../shared/processes/find.ts'
import type { LocalProcesses } from '../../shared/processes/local.ts'
import type { ServedThread } from './server-threads.ts'

/** These run their own threads, or none. */
const NOT_A_CLIENT: ReadonlySet<string> = new Set(['app-server', 'exec', 'review', 'sandbox', '--no-daemon'])

export const CLIENT: AgentProgram = {
  matches: ([program = '', ...args]) =>
    /(^|\/)codex$/.test(program) && !args.some((word) => NOT_A_CLIENT.has(word)),
  staysInFolder: true,
}

/**
 * The server does not say which terminal shows a thread. It is certain only where a folder has one
 * thread and one Codex running in it.
 */
export class Terminals {
  private pids = new Map<string, number>()
  private searchedFor = ''

  constructor(
    private readonly processes: LocalProcesses,
    private readonly wake: () => void,
  ) {}

  /** By thread id. Processes are listed in the background, and only when a thread or a turn comes or goes. */
  of(served: ReadonlyMap<string, ServedThread>): ReadonlyMap<string, number> {
    const threads = [...served].filter(([, { cwd }]) => cwd !== undefined)
    const key = threads.map(([id, { activity }]) => `${id} ${activity?.kind === 'idle'}`).join()
    if (key !== this.searchedFor) {
      this.searchedFor = key
      void this.search(threads, key)
    }
    return this.pids
  }

  private async search(threads: readonly [string, ServedThread][], key: string): Promise<void> {
    const clients = threads.length > 0 ? ((await this.processes.find(CLIENT)) ?? []) : []
    if (key !== this.searchedFor) return
    this.pids = new Map()
    for (const [id, { cwd = '' }] of threads) {
      const [client, ...others] = clients.filter(({ tty, folder }) => tty && folder === realFolder(cwd))
      const isAlone = threads.every(([otherId, other]) => otherId === id || other.cwd !== cwd)
      if (client && others.length === 0 && isAlone) this.pids.set(id, client.pid)
    }
    this.wake()
  }
}
