import { resolve } from 'node:path'

/** True under XWayland too, where X11 knows only of its own windows and of the input that goes to them. */
export const isWaylandSession = (env = process.env): boolean =>
  Boolean(env.WAYLAND_DISPLAY) || env.XDG_SESSION_TYPE === 'wayland'

/** Where libwayland's wl_display_connect(3) would connect. */
export const compositorSocket = (env = process.env): string =>
  resolve(env.XDG_RUNTIME_DIR ?? '/', env.WAYLAND_DISPLAY || 'wayland-0')
