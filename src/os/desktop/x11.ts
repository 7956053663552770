import type { Run } from '../run.ts'
import { type Desktop, fillsItsWindow, type TerminalLocation } from './terminal-location.ts'
import { activate, activeWindow, windowsOf, type X11Window } from './x11-tools.ts'

export function x11Desktop(run: Run): Desktop {
  /** The nearest ancestor that has windows, and the seat's own among them if that is certain. */
  async function locate({ chain, windowId }: TerminalLocation) {
    const all = await windowsOf(
      run,
      chain.map(({ pid }) => pid),
    )
    const owner = chain.find(({ pid }) => all.some((window) => window.pid === pid))
    const windows = all.filter(({ pid }) => pid === owner?.pid)
    return { owner, windows, own: windows.find(({ id }) => id === windowId) ?? only(windows) }
  }

  return {
    async raise(location) {
      const { windows, own } = await locate(location)
      const byTitle = location.titleHints.map((hint) =>
        only(windows.filter(({ title }) => title.includes(hint))),
      )
      const window = own ?? byTitle.find(Boolean)
      return window !== undefined && activate(run, window.id)
    },
    async hasFocus(location) {
      const { owner, windows, own } = await locate(location)
      const active = await activeWindow(run)
      if (!owner || active === undefined) return undefined
      if (!(own ? [own] : windows).some(({ id }) => id === active)) return false
      return own && fillsItsWindow(location, owner, windows.length) ? true : undefined
    },
  }
}

const only = (windows: X11Window[]) => (windows.length === 1 ? windows[0] : undefined)
