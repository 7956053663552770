import type { Run } from '../run.ts'
import { swayDesktop } from './sway.ts'
import type { Desktop } from './terminal-location.ts'
import { x11Desktop } from './x11.ts'

/** Wayland itself lets no program see or raise another's windows. */
const outOfReach: Desktop = { raise: async () => false, hasFocus: async () => undefined }

export function linuxDesktop(run: Run): Desktop {
  const { SWAYSOCK, DISPLAY, WAYLAND_DISPLAY } = process.env
  if (WAYLAND_DISPLAY) return SWAYSOCK ? swayDesktop(SWAYSOCK) : outOfReach
  return DISPLAY ? x11Desktop(run) : outOfReach
}
