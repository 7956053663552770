/**
 * Windows has no signal that asks a program to quit: Node's `kill` ends it on the spot, and its notifications
 * stay behind. So there the launcher holds a named pipe open, and the app quits when that pipe closes.
 */
import { randomUUID } from 'node:crypto'
import { connect, createServer, type Socket } from 'node:net'

const VARIABLE = 'BECKON_QUIT_PIPE'

export interface QuitPipe {
  /** For the app's environment. */
  env: Record<string, string>
  /** False until the app has connected, and once the pipe is closed. */
  isFollowed(): boolean
  close(): void
}

export function openQuitPipe(path = `\\\\.\\pipe\\beckon-${randomUUID()}`): QuitPipe {
  const apps: Socket[] = []
  const server = createServer((socket) => apps.push(socket.on('error', () => {})))
  server.on('error', () => {}).listen(path)
  return {
    env: { [VARIABLE]: path },
    isFollowed: () => apps.length > 0,
    close() {
      server.close()
      for (const socket of apps.splice(0)) socket.destroy()
    },
  }
}

export function followQuitPipe(quit: () => void): void {
  const path = process.env[VARIABLE]
  // A demo that this app starts must not follow the same pipe.
  delete process.env[VARIABLE]
  if (!path) return
  const socket = connect(path, () => socket.on('close', quit).resume()).on('error', () => {})
}
