import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { requireProgram } from '../os/support.ts'
import { scratchFolder } from './scratch.ts'

/** Shows the folder `source` at `point`, through a real FUSE server that can be stopped as a dead network mount is. */
export async function fuseMount() {
  requireProgram('bindfs', 'bindfs')
  const [source, point] = [scratchFolder(), join(scratchFolder(), 'mount')]
  mkdirSync(point)
  const server = spawn('bindfs', ['-f', '--no-allow-other', source, point], { stdio: 'inherit' })
  const exited = once(server, 'exit')
  const resume = () => server.kill('SIGCONT')
  onTestFinished(async () => {
    resume()
    server.kill('SIGTERM')
    await exited
  })
  await vi.waitFor(() => expect(readFileSync('/proc/self/mounts', 'utf8')).toContain(point), 10_000)
  return { source, point, resume, stop: () => server.kill('SIGSTOP') }
}
