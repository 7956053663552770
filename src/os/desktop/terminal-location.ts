import type { ProcessInfo } from '../processes.ts'

/** A process, with what may show which window it sits in. */
export interface TerminalLocation {
  /** The process and its ancestors, nearest first. */
  chain: ProcessInfo[]
  running: readonly ProcessInfo[]
  /** WINDOWID, which some X11 terminals set. It may be inherited from another terminal. */
  windowId?: number
  /** Text that its window's title may hold, the most telling first. */
  titleHints: readonly string[]
}

export interface Desktop {
  /** False if the window cannot be found or raised. */
  raise(location: TerminalLocation): Promise<boolean>
  /** True only if the user's keys certainly go to this terminal; undefined if they may. */
  hasFocus(location: TerminalLocation): Promise<boolean | undefined>
}

/** An editor can have the focus while its terminal is folded away, so only these are taken at their word. */
const TERMINAL = /term|konsole|kitty|alacritty|ghostty|tilix|rxvt|ptyxis|^foot$|^kgx$|^st$/i

export const ttyOf = ({ chain }: TerminalLocation): string | undefined => chain.find(({ tty }) => tty)?.tty

/** Whether `owner` is a terminal with no more tabs than windows, one of which shows the seat directly. */
export function fillsItsWindow(location: TerminalLocation, owner: ProcessInfo, windows: number): boolean {
  const tabs = ttysBelow(owner, location.running)
  const name = owner.command[0]?.split('/').at(-1) ?? ''
  return TERMINAL.test(name) && tabs.size === windows && tabs.has(ttyOf(location) ?? '')
}

/** The terminals that this process or its helpers opened, without those that run inside one of them. */
function ttysBelow(owner: ProcessInfo, running: readonly ProcessInfo[]): Set<string> {
  const ttys = new Set<string>()
  const parents = new Set([owner.pid])
  for (const parent of parents) {
    for (const { pid, tty } of running.filter(({ parentPid }) => parentPid === parent)) {
      if (tty && tty !== owner.tty) ttys.add(tty)
      else parents.add(pid)
    }
  }
  return ttys
}
