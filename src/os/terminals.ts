import { macosDesktop } from './desktop/macos.ts'
import { type Desktop, type TerminalLocation, ttyOf } from './desktop/terminal-location.ts'
import { windowsDesktop } from './desktop/windows.ts'
import { x11Desktop } from './desktop/x11.ts'
import { ancestry, type ProcessInfo, systemProcesses } from './processes.ts'
import { runProgram } from './run.ts'
import { findPane, findServer, listClients, showPane, type TmuxPane } from './tmux.ts'

/** How many tmux servers deep a process is followed. A client can even run inside its own server. */
const MAX_NESTING = 3

/** Wayland lets no program see or raise another's windows. */
const outOfReach: Desktop = { raise: async () => false, hasFocus: async () => undefined }

function systemDesktop(): Desktop {
  if (process.platform === 'darwin') return macosDesktop(runProgram)
  if (process.platform === 'win32') return windowsDesktop(runProgram)
  return process.env.DISPLAY && !process.env.WAYLAND_DISPLAY ? x11Desktop(runProgram) : outOfReach
}

/** Where the user would meet a process: in a window, or in a tmux pane that a client shows in one. */
interface Place {
  location: TerminalLocation
  pane?: TmuxPane
}

async function locate(
  pid: number,
  running: readonly ProcessInfo[],
  titleHints: readonly string[] = [],
): Promise<Place> {
  const table = systemProcesses()
  const ancestors = ancestry(pid, running)
  const server = await findServer(ancestors, table)
  // Where the server was started says nothing of where it is shown.
  const chain = server
    ? ancestors.slice(
        0,
        ancestors.findIndex((info) => info.pid === server.pid),
      )
    : ancestors
  const windowId = Number((await table.variables(pid, ['WINDOWID']))?.WINDOWID) || undefined
  return {
    location: { chain, running, windowId, titleHints },
    pane: server && (await findPane(server, chain)),
  }
}

/** Brings a process's terminal before the user. `titleHints` choose among the windows of one program. */
export async function showTerminal(
  pid: number,
  running: readonly ProcessInfo[],
  titleHints: readonly string[],
  depth = 0,
): Promise<boolean> {
  const { location, pane } = await locate(pid, running, titleHints)
  // On a tty that is not the pane's, it may be in a window that was only started from there.
  if (pane?.tty !== ttyOf(location) || !pane) {
    if (location.chain.length > 0 && (await systemDesktop().raise(location))) return true
  }
  const client = pane && depth < MAX_NESTING ? await showPane(pane) : undefined
  return client !== undefined && showTerminal(client.pid, running, titleHints, depth + 1)
}

/** Whether the user's keys go to a process's terminal. Undefined where that cannot be known. */
export async function terminalHasFocus(
  pid: number,
  running: readonly ProcessInfo[],
  depth = 0,
): Promise<boolean | undefined> {
  const { location, pane } = await locate(pid, running)
  if (location.chain.length === 0 || depth > MAX_NESTING) return undefined
  if (!pane || pane.tty !== ttyOf(location)) return systemDesktop().hasFocus(location)
  const viewers = (await listClients(pane.socket))?.filter((client) => client.pane === pane.id)
  if (!viewers) return undefined
  const answers = await Promise.all(viewers.map((client) => terminalHasFocus(client.pid, running, depth + 1)))
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false)
}
