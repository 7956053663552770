import { output } from '../desktop/support/processes.ts'

// These tests move the pointer and the focus, which they must never do on a contributor's own desktop.
if (!process.env.DESKTOP_DIR || !process.env.SWAYSOCK)
  throw new Error('Run this under scripts/wayland-desktop')

/** What makes Electron a Wayland client or an X11 one, by the name that sway gives to such a window. */
export const CLIENTS = {
  xdg_shell: { ELECTRON_OZONE_PLATFORM_HINT: 'wayland', XDG_SESSION_TYPE: 'wayland' },
  xwayland: { ELECTRON_OZONE_PLATFORM_HINT: 'x11', XDG_SESSION_TYPE: 'x11' },
}

export const swaymsg = async (...args) => JSON.parse(await output('swaymsg', ['--raw', ...args]))

const flatten = (node) => [node, ...[...node.nodes, ...node.floating_nodes].flatMap(flatten)]

export const windows = async () => flatten(await swaymsg('-t', 'get_tree')).filter(({ pid }) => pid)
