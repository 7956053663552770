import { basename } from 'node:path'
import * as z from 'zod'
import { type ProcessInfo, systemProcesses } from '../processes.ts'
import { runProgram } from '../run.ts'

/** What `kitty @ ls` prints. kitty calls a pane a window, and a window an OS window. */
const listing = z.array(
  z.object({
    platform_window_id: z.number().nullish(),
    tabs: z.array(
      z.object({ windows: z.array(z.object({ id: z.number(), pid: z.number(), title: z.string() })) }),
    ),
  }),
)

export interface KittyPane {
  title: string
  /** The X11 window that holds the pane now. Its tab may have moved since WINDOWID was set. */
  windowId?: number
  select(): Promise<unknown>
}

function parseListing(output = ''): z.output<typeof listing> {
  try {
    return listing.parse(JSON.parse(output))
  } catch {
    return []
  }
}

/** Undefined unless the process runs in a kitty whose user has turned on remote control over a local socket. */
export async function findKittyPane(chain: readonly ProcessInfo[]): Promise<KittyPane | undefined> {
  const kittyAt = chain.findIndex(({ command }) => basename(command[0] ?? '') === 'kitty')
  const [program, [inner]] = [chain[kittyAt]?.command[0], chain]
  if (!program || !inner) return undefined
  const socket = (await systemProcesses().variables(inner.pid, ['KITTY_LISTEN_ON']))?.KITTY_LISTEN_ON
  if (!socket?.startsWith('unix:')) return undefined
  const control = (...command: string[]) => runProgram(program, ['@', `--to=${socket}`, ...command])
  for (const { platform_window_id, tabs } of parseListing(await control('ls'))) {
    const pane = tabs.flatMap(({ windows }) => windows).find(({ pid }) => chain.some((it) => it.pid === pid))
    if (!pane) continue
    return {
      title: pane.title,
      windowId: platform_window_id ?? undefined,
      select: () => control('focus-window', `--match=id:${pane.id}`),
    }
  }
  return undefined
}
