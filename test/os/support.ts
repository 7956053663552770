import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { onTestFinished } from 'vitest'

/** A script that says when it runs, and ends with the test run at the latest. */
export const IDLE_SCRIPT = "console.log('ready'); process.stdin.resume()"

export function requireProgram(name, debianPackage = name) {
  if (spawnSync('sh', ['-c', `command -v ${name}`]).status !== 0) {
    throw new Error(`This test needs ${name}. On Debian: apt-get install ${debianPackage}`)
  }
}

/** Starts a program and waits for its first output. It is killed when the test ends. */
export async function startChild(program, args, options = {}) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'], ...options })
  const exited = once(child, 'exit')
  const kill = async (signal = 'SIGKILL') => {
    child.kill(signal)
    await exited
  }
  onTestFinished(() => kill())
  const [output] = await Promise.race([once(child.stdout, 'data'), exited])
  return { pid: child.pid, output: String(output), stdin: child.stdin, stdout: child.stdout, kill }
}

export const startIdleChild = (args = [], options = {}) =>
  startChild(process.execPath, ['-e', IDLE_SCRIPT, ...args], options)

export const sample = (name) => readFileSync(`test/fixtures/os/${name}`, 'utf8')

/** Stands in for another platform's programs. `answer` gets each command line; `calls` keeps them. */
export function scriptedRun(answer) {
  const calls = []
  const run = async (program, args, options) => {
    calls.push({ program, args, options })
    return answer([program, ...args].join(' '))
  }
  return Object.assign(run, { calls })
}
