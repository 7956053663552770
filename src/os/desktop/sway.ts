import { connect } from 'node:net'
import type { Desktop } from './terminal-location.ts'
import { desktopOf } from './window-manager.ts'

// The messages and replies are those of sway-ipc(7). The socket is used directly, so no alarm waits for swaymsg.

const MAGIC = Buffer.from('i3-ipc')
const HEADER_BYTES = MAGIC.length + 8
const RUN_COMMAND = 0
const GET_TREE = 4
const TIMEOUT_MS = 3000

/** An output, a workspace, a container or a window. Only a window has a `pid`. */
interface SwayNode {
  id: number
  name: string | null
  focused: boolean
  pid?: number
  window?: number | null
  nodes: SwayNode[]
  floating_nodes: SwayNode[]
}

async function ask<Reply>(path: string, type: number, payload = ''): Promise<Reply | undefined> {
  const socket = connect({ path, signal: AbortSignal.timeout(TIMEOUT_MS) })
  const lengthAndType = Buffer.from(Uint32Array.of(Buffer.byteLength(payload), type).buffer)
  socket.write(Buffer.concat([MAGIC, lengthAndType, Buffer.from(payload)]))
  try {
    let reply = Buffer.alloc(0)
    for await (const chunk of socket) {
      reply = Buffer.concat([reply, chunk])
      if (reply.length >= HEADER_BYTES && reply.length >= HEADER_BYTES + reply.readUInt32LE(MAGIC.length))
        break
    }
    return JSON.parse(reply.toString('utf8', HEADER_BYTES))
  } catch {
    return undefined
  }
}

const withDescendants = (node: SwayNode): SwayNode[] => [
  node,
  ...[...node.nodes, ...node.floating_nodes].flatMap(withDescendants),
]

/** `socket` is the path in SWAYSOCK. */
export function swayDesktop(socket: string): Desktop {
  async function allNodes(): Promise<SwayNode[]> {
    const root = await ask<SwayNode>(socket, GET_TREE)
    return root ? withDescendants(root) : []
  }

  return desktopOf({
    windowsOf: async (pids) =>
      (await allNodes()).flatMap(({ id, pid, name, window }) =>
        pid && pids.includes(pid) ? { id, pid, title: name ?? '', x11Id: window ?? undefined } : [],
      ),
    activeWindow: async () => (await allNodes()).find(({ focused }) => focused)?.id,
    async activate(id) {
      const results = await ask<{ success: boolean }[]>(socket, RUN_COMMAND, `[con_id=${id}] focus`)
      return results?.[0]?.success === true
    },
  })
}
