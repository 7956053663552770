import { createLockWatch, type LockWatch } from '../../../os/locks.ts'
import type { PresenceOptions, PresenceSource } from '../../agent.ts'
import { type LocalProcesses, openProcesses } from '../../shared/processes/local.ts'
import { Home } from './home.ts'
import { Owners } from './owners.ts'
import { ServerWatch } from './server.ts'
import { Terminals } from './terminals.ts'

/** Where processes, locks and sockets are not ours to ask, or not this machine's. */
function distantPresence(home: Home, { sources }: PresenceOptions): PresenceSource {
  return {
    read: async () => ({
      sessions: new Map(),
      loaded: sources === 'all' ? await home.threadsWithLockFile() : undefined,
    }),
  }
}

function localPresence(
  home: Home,
  { settings, wake }: PresenceOptions,
  processes: LocalProcesses,
  locks: LockWatch,
): PresenceSource {
  const owners = new Owners(home, locks, processes)
  const terminals = new Terminals(processes, wake)
  const server = settings.codexSocket ? new ServerWatch(home.socketFile, wake) : undefined
  return {
    watchFolders: server ? [home.lockFolder, home.socketFolder] : [home.lockFolder],
    async read(logs, now) {
      const withLockFile = await home.threadsWithLockFile()
      if (!withLockFile) return { sessions: new Map() }
      const served = (await server?.threads(now)) ?? new Map()
      const sessions = await owners.read({ now, logs, withLockFile, served })
      for (const [id, pid] of terminals.of(served)) {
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
): PresenceSource {
  const home = new Home(options.root.path)
  const processes = openProcesses(options)
  return processes ? localPresence(home, options, processes, locks) : distantPresence(home, options)
}
