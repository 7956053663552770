import type { Run } from '../run.ts'
import type { Desktop } from './terminal-location.ts'
import { desktopOf } from './window-manager.ts'
import { activate, activeWindow, windowsOf } from './x11-tools.ts'

export const x11Desktop = (run: Run): Desktop =>
  desktopOf({
    windowsOf: async (pids) =>
      (await windowsOf(run, pids)).map((window) => ({ ...window, x11Id: window.id })),
    activeWindow: () => activeWindow(run),
    activate: (id) => activate(run, id),
  })
