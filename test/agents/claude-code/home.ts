import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { systemProcesses } from '../../../src/os/processes.ts'
import { SESSION, START } from './rows.ts'

export function write(file, text) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  return file
}

/** Writes the status file of a process, which began the session at `START` unless told otherwise. */
export const writeStatus = (home, { pid, procStart }, members = {}) =>
  write(
    join(home, 'sessions', `${pid}.json`),
    JSON.stringify({
      pid,
      procStart,
      sessionId: SESSION,
      startedAt: START,
      statusUpdatedAt: START,
      ...members,
    }),
  )

/** A real process to own a session. */
export async function startOwner() {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'])
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child, 'spawn')
  const [{ start }] = await systemProcesses().list([child.pid])
  return {
    pid: child.pid,
    procStart: start,
    async kill() {
      child.kill('SIGKILL')
      await once(child, 'exit')
    },
  }
}
