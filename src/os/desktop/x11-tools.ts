import type { Run } from '../run.ts'

// No desktop is sure to have any one of wmctrl, xprop and xdotool, so each job goes to the first that works.

export interface X11Window {
  id: number
  pid: number
  title: string
}

/** The top-level windows of these processes, on every workspace. */
export async function windowsOf(run: Run, pids: readonly number[]): Promise<X11Window[]> {
  const windows = (await listByWmctrl(run)) ?? (await listByXprop(run)) ?? (await listByXdotool(run, pids))
  return windows.filter(({ pid }) => pids.includes(pid))
}

export async function activeWindow(run: Run): Promise<number | undefined> {
  const id =
    (await run('xprop', ['-root', '_NET_ACTIVE_WINDOW']))?.match(/0x[\da-f]+/)?.[0] ??
    (await run('xdotool', ['getactivewindow']))
  return id ? Number(id) : undefined
}

export async function activate(run: Run, id: number): Promise<boolean> {
  const output =
    (await run('xdotool', ['windowactivate', String(id)])) ??
    (await run('wmctrl', ['-i', '-a', `0x${id.toString(16)}`]))
  return output !== undefined
}

async function listByWmctrl(run: Run): Promise<X11Window[] | undefined> {
  const output = await run('wmctrl', ['-l', '-p'])
  if (output === undefined) return undefined
  return [...output.matchAll(/^(0x[\da-f]+) +-?\d+ +(\d+) +\S+ ?(.*)$/gm)].map(([, id, pid, title = '']) => ({
    id: Number(id),
    pid: Number(pid),
    title,
  }))
}

async function listByXprop(run: Run): Promise<X11Window[] | undefined> {
  const ids = (await run('xprop', ['-root', '_NET_CLIENT_LIST']))?.match(/0x[\da-f]+/g)
  if (!ids) return undefined
  return Promise.all(
    ids.map(async (id) => {
      const output = await run('xprop', ['-notype', '-id', id, '_NET_WM_PID', '_NET_WM_NAME', 'WM_NAME'])
      return {
        id: Number(id),
        pid: Number(output?.match(/^_NET_WM_PID = (\d+)/)?.[1]),
        title: output?.match(/WM_NAME = "(.*)"/)?.[1] ?? '',
      }
    }),
  )
}

async function listByXdotool(run: Run, pids: readonly number[]): Promise<X11Window[]> {
  const windows: X11Window[] = []
  for (const pid of pids) {
    for (const id of (await run('xdotool', ['search', '--pid', String(pid)]))?.match(/\d+/g) ?? []) {
      // The search also finds a toolkit's hidden windows, which are on no workspace.
      const output = await run('xdotool', ['get_desktop_for_window', id, 'getwindowname', id])
      const [workspace = '', title = ''] = output?.split('\n') ?? []
      if (/^\d+$/.test(workspace)) windows.push({ id: Number(id), pid, title })
    }
  }
  return windows
}
