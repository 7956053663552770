import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { WebSocketServer } from 'ws'
import { scratchFolder } from '../../support/scratch.ts'

export const active = (...activeFlags) => ({ type: 'active', activeFlags })

/** What the real server said of its threads when this home was recorded. */
export const recordedThreads = (home) =>
  readFileSync(join(home, 'socket.txt'), 'utf8')
    .split('\n')
    .flatMap((line) => (line.startsWith('< ') && JSON.parse(line.slice(2)).result?.thread) || [])

/** A WebSocket server on a Unix socket, linked into a home as Codex's is. */
export async function startServer(home, threads, { answers = true } = {}) {
  const http = createServer()
  const sockets = new WebSocketServer({ server: http })
  const server = {
    received: [],
    connections: 0,
    clients: sockets.clients,
    push(message) {
      for (const client of sockets.clients) client.send(JSON.stringify(message))
    },
    setStatus: (threadId, status) =>
      server.push({ method: 'thread/status/changed', params: { threadId, status } }),
    hangUp() {
      for (const client of sockets.clients) client.terminate()
    },
    stop() {
      server.hangUp()
      http.close()
    },
  }
  const results = {
    initialize: () => ({}),
    'thread/loaded/list': () => ({ data: threads.map(({ id }) => id), nextCursor: null }),
    'thread/read': ({ threadId }) => ({ thread: threads.find(({ id }) => id === threadId) }),
  }
  sockets.on('connection', (client) => {
    server.connections++
    client.on('message', (data) => {
      const message = JSON.parse(data)
      server.received.push(message)
      const result = answers && results[message.method]?.(message.params)
      if (result) client.send(JSON.stringify({ id: message.id, result }))
    })
  })

  const path = join(scratchFolder(), 's')
  await once(http.listen(path), 'listening')
  onTestFinished(server.stop)
  const link = join(home, 'app-server-control', 'app-server-control.sock')
  mkdirSync(join(link, '..'), { recursive: true })
  rmSync(link, { force: true })
  symlinkSync(path, link)
  return server
}
