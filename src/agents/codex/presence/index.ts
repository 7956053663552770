import { createLockWatch, type LockWatch } from '../../../os/locks.ts'
import { beckonPaths } from '../../../store/paths.ts'
import type { PresenceOptions, PresenceSource } from '../../agent.ts'
import { type LocalProcesses, openProcesses } from '../../shared/processes/local.ts'
import { Home } from './home.ts'
import { Owners } from './owners.ts'
import { proxyRoute, socketRoute } from './routes.ts'
import { ServerWatch } from './server.ts'
import { Terminals } from './terminals.ts'

/** Where processes, locks and sockets are not ours to ask, or not this machine's. */
function distantPresence(home: Home, { sources }: PresenceOptions): PresenceSource {
  return {
    read: async () => ({
      sessions: new Map(),
      loaded: sources === 'all' ? home.threadsWithLockFile() : undefined,
    }),
  }
}

function localPresence(
  home: Home,
  { settings, wake }: PresenceOptions,
  processes: LocalProcesses,
  locks: LockWatch,
  isWindows: boolean,
): PresenceSource {
  const owners = new Owners(home, locks, processes)
  // Windows hides the folder of a process, which is all that ties a terminal to its thread.
  const terminals = isWindows ? undefined : new Terminals(processes, wake)
  const route = isWindows ? proxyRoute(home, processes.table, beckonPaths().data) : socketRoute(home)
  const server = settings.codexSocket ? new ServerWatch(route, wake) : undefined
  return {
    watchFolders: server ? [home.lockFolder, home.socketFolder] : [home.lockFolder],
    async read(logs, now) {
      const withLockFile = home.threadsWithLockFile()
      if (!withLockFile) return { sessions: new Map() }
      const served = (await server?.threads(now)) ?? new Map()
      const sessions = await owners.read({ now, logs, withLockFile, served })
      for (const [id, pid] of terminals?.of(served) ?? []) {
        const presence = sessions.get(id)
        if (presence && served.has(id)) sessions.set(id, { ...presence, pid })
      }
      return { sessions, loaded: withLockFile, problems: processes.problems() }
    },
    close: () => server?.close(),
  }
}

export function openPresence(
  options: PresenceOptions,
  locks = createLockWatch(options.wake),
  isWindows = process.platform === 'win32',
): PresenceSource {
  const home = new Home(options.root.path)
  const processes = openProcesses(options)
  return processes
    ? localPresence(home, options, processes, locks, isWindows)
    : distantPresence(home, options)
}
