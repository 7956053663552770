import { spawn } from 'node:child_process'
import { mkdirSync, realpathSync } from 'node:fs'
import { connect } from 'node:net'
import { isAbsolute, join } from 'node:path'
import { Duplex } from 'node:stream'
import { type ProcessTable, probePid } from '../../../os/processes.ts'
import { statOf } from '../../../util/stat.ts'
import type { Home } from './home.ts'

/** A way to exchange bytes with the background server. */
export interface ServerRoute {
  /** Differs for each run of the server. Undefined while there is none. */
  currentRun(): string | undefined
  /** Rejects where the server cannot be reached. */
  open(): Promise<Duplex>
}

export const socketRoute = ({ socketFile }: Home): ServerRoute => ({
  currentRun() {
    const stats = statOf(socketFile)
    // It is a link into a shared temporary folder, where a dead server's place could be taken by anyone.
    return stats?.isSocket() && stats.uid === process.getuid?.() ? `${stats.ino} ${stats.ctimeMs}` : undefined
  },
  // The link's own path may be too long for a socket address.
  open: async () => connect(realpathSync.native(socketFile)),
})

/** Only a program that already runs as the server is ever started, whatever the files in a home say. */
function programOfServer([program = '', subcommand]: readonly string[] = []): string | undefined {
  const isServer =
    isAbsolute(program) && /[\\/]codex(?:\.exe)?$/i.test(program) && subcommand === 'app-server'
  return isServer ? program : undefined
}

/**
 * For Windows, where Node's sockets are named pipes and Codex's is an AF_UNIX one. `codex app-server proxy` joins it
 * to standard input and output, and never starts a server (openai/codex#18255).
 */
export function proxyRoute(home: Home, table: ProcessTable, dataFolder: string): ServerRoute {
  let asked: { pid: number; program: string | undefined } | undefined

  function livePid(): number | undefined {
    const pid = home.server()?.pid
    return pid !== undefined && probePid(pid) === 'own' ? pid : undefined
  }

  return {
    currentRun: () => livePid()?.toString(),
    async open() {
      const pid = livePid()
      if (pid !== undefined && asked?.pid !== pid) {
        // A process list that fails, as on a busy machine, is asked again at the next try.
        const listed = await table.list([pid])
        asked = listed && { pid, program: programOfServer(listed[0]?.command) }
      }
      const program = asked?.program
      if (!program) throw new Error('No server runs under that pid')
      // Codex writes helper files into its home at every start, so it is given one of its own.
      const ownHome = join(dataFolder, 'codex-proxy')
      mkdirSync(ownHome, { recursive: true, mode: 0o700 })
      const proxy = spawn(program, ['app-server', 'proxy', '--sock', home.socketFile], {
        cwd: ownHome,
        env: { ...process.env, CODEX_HOME: ownHome },
        stdio: ['pipe', 'pipe', 'ignore'],
        windowsHide: true,
      })
      const stream = Duplex.from({ readable: proxy.stdout, writable: proxy.stdin })
      proxy.on('error', () => stream.destroy()).on('close', () => stream.destroy())
      return stream.on('close', () => proxy.kill())
    },
  }
}
