import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { onTestFinished } from 'vitest'

export async function output(program, args, env = process.env) {
  return (await promisify(execFile)(program, args, { env })).stdout
}

/** Starts a program that is stopped when the current test ends. */
export function background(program, args, env = process.env) {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text
    })
  }
  const exited = once(child, 'exit').then(([code, signal]) => code ?? signal)
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal)
    return exited
  }
  onTestFinished(() => stop())
  return { pid: child.pid, printed, exited, stop }
}

function parentOf(pid) {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1])
  } catch {
    return 0
  }
}

export const descendsFrom = (pid, ancestor) =>
  pid === ancestor || (pid > 1 && descendsFrom(parentOf(pid), ancestor))
