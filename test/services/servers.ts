import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'
import { eventually } from '../alerts/support.ts'

/** The program's full path. Fails with the way to get it if it is missing. */
export function programPath(name, howToInstall) {
  const found = spawnSync('sh', ['-c', 'PATH="$PATH:/usr/sbin" command -v "$0"', name], { encoding: 'utf8' })
  if (found.status !== 0) throw new Error(`These tests need ${name} on PATH: ${howToInstall}`)
  return found.stdout.trim()
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Resolves, once the server listens, to a function that stops it. */
export async function startServer(program, args, port) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(child, 'exit')
  let said = ''
  child.stderr.on('data', (text) => (said += text))
  const stop = async () => {
    child.kill('SIGKILL')
    await exited
  }
  onTestFinished(stop)
  const listens = eventually(async () => {
    const socket = connect(port, '127.0.0.1')
    await once(socket, 'connect').finally(() => socket.destroy())
  })
  await Promise.race([listens, exited.then(() => Promise.reject(new Error(`${program} ended: ${said}`)))])
  return stop
}
