import { linuxDesktop } from './desktop/linux.ts'
import { macosDesktop } from './desktop/macos.ts'
import { type Desktop, type TerminalLocation, ttyOf } from './desktop/terminal-location.ts'
import { windowsDesktop } from './desktop/windows.ts'
import { findKittyPane } from './panes/kitty.ts'
import type { Pane } from './panes/pane.ts'
import { tmuxMultiplexer } from './panes/tmux.ts'
import { zellij } from './panes/zellij.ts'
import { ancestry, type ProcessInfo, systemProcesses } from './processes.ts'
import { runProgram } from './run.ts'

const MULTIPLEXERS = [tmuxMultiplexer, zellij]
/** How many multiplexers deep a process is followed. A client can even run inside its own server. */
const MAX_NESTING = 3

function systemDesktop(): Desktop {
  if (process.platform === 'darwin') return macosDesktop(runProgram)
  if (process.platform === 'win32') return windowsDesktop(runProgram)
  return linuxDesktop(runProgram)
}

/** Where the user would meet a process: in a window, or in a pane that a client shows in one. */
interface Place {
  location: TerminalLocation
  pane?: Pane
  /** False on another tty than the pane's, as in a window that was only started from the pane. */
  isInPane: boolean
}

const multiplexerOf = (info: ProcessInfo) => MULTIPLEXERS.find(({ isServer }) => isServer(info))

async function locate(
  pid: number,
  running: readonly ProcessInfo[],
  titleHints: readonly string[] = [],
): Promise<Place> {
  const ancestors = ancestry(pid, running)
  const server = ancestors.slice(1).find(multiplexerOf)
  // Where the server was started says nothing of where it is shown.
  const chain = server ? ancestors.slice(0, ancestors.indexOf(server)) : ancestors
  const windowId = Number((await systemProcesses().variables(pid, ['WINDOWID']))?.WINDOWID) || undefined
  const location = { chain, running, windowId, titleHints }
  const pane = server && (await multiplexerOf(server)?.findPane(server, chain, running))
  return { location, pane, isInPane: pane !== undefined && pane.tty === ttyOf(location) }
}

async function raiseWindow(location: TerminalLocation): Promise<boolean> {
  const kittyPane = await findKittyPane(location.chain)
  await kittyPane?.select()
  return systemDesktop().raise({ ...location, windowId: kittyPane?.windowId ?? location.windowId })
}

/** Brings a process's terminal before the user. `titleHints` choose among the windows of one program. */
export async function showTerminal(
  pid: number,
  running: readonly ProcessInfo[],
  titleHints: readonly string[],
  depth = 0,
): Promise<boolean> {
  const { location, pane, isInPane } = await locate(pid, running, titleHints)
  if (!isInPane && location.chain.length > 0 && (await raiseWindow(location))) return true
  const client = depth < MAX_NESTING ? await pane?.select() : undefined
  return client !== undefined && showTerminal(client, running, titleHints, depth + 1)
}

/** Whether the user's keys go to a process's terminal. Undefined where that cannot be known. */
export async function terminalHasFocus(
  pid: number,
  running: readonly ProcessInfo[],
  depth = 0,
): Promise<boolean | undefined> {
  const { location, pane, isInPane } = await locate(pid, running)
  if (location.chain.length === 0 || depth > MAX_NESTING) return undefined
  if (!isInPane) return systemDesktop().hasFocus(location)
  const viewers = await pane?.viewers()
  if (!viewers) return undefined
  const answers = await Promise.all(viewers.map((client) => terminalHasFocus(client, running, depth + 1)))
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false)
}

/** The title of a process's pane, in tmux and in kitty. */
export async function paneTitle(pid: number, running: readonly ProcessInfo[]): Promise<string | undefined> {
  const { location, pane, isInPane } = await locate(pid, running)
  return isInPane ? pane?.title() : (await findKittyPane(location.chain))?.title
}

/** What a user needs to find a process by hand. */
export interface TerminalAddress {
  pid: number
  tty?: string
  pane?: { program: string; address: string; isShown: boolean }
}

export async function terminalAddress(
  pid: number,
  running: readonly ProcessInfo[],
): Promise<TerminalAddress> {
  const { location, pane, isInPane } = await locate(pid, running)
  const address = isInPane ? await pane?.address() : undefined
  if (!pane || !address) return { pid, tty: ttyOf(location) }
  return { pid, pane: { program: pane.program, address, isShown: (await pane.viewers())?.length !== 0 } }
}
