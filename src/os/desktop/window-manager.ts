import { type Desktop, fillsItsWindow, type TerminalLocation } from './terminal-location.ts'

export interface TopWindow {
  id: number
  pid: number
  title: string
  /** What an X11 terminal puts in WINDOWID. */
  x11Id?: number
}

/** A desktop that lists windows with their processes, as X11 and sway do. */
export interface WindowManager {
  /** The top-level windows of these processes, on every workspace. */
  windowsOf(pids: readonly number[]): Promise<TopWindow[]>
  activeWindow(): Promise<number | undefined>
  activate(id: number): Promise<boolean>
}

export function desktopOf(manager: WindowManager): Desktop {
  /** The nearest ancestor that has windows, and the process's own among them if that is certain. */
  async function locate({ chain, windowId }: TerminalLocation) {
    const all = await manager.windowsOf(chain.map(({ pid }) => pid))
    const owner = chain.find(({ pid }) => all.some((window) => window.pid === pid))
    const windows = all.filter(({ pid }) => pid === owner?.pid)
    return { owner, windows, own: windows.find(({ x11Id }) => x11Id && x11Id === windowId) ?? only(windows) }
  }

  return {
    async raise(location) {
      const { windows, own } = await locate(location)
      const byTitle = location.titleHints.map((hint) =>
        only(windows.filter(({ title }) => title.includes(hint))),
      )
      const window = own ?? byTitle.find(Boolean)
      return window !== undefined && manager.activate(window.id)
    },
    async hasFocus(location) {
      const { owner, windows, own } = await locate(location)
      const active = await manager.activeWindow()
      if (!owner || active === undefined) return undefined
      if (!(own ? [own] : windows).some(({ id }) => id === active)) return false
      return own && fillsItsWindow(location, owner, windows.length) ? true : undefined
    },
  }
}

const only = (windows: TopWindow[]) => (windows.length === 1 ? windows[0] : undefined)
