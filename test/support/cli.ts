import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { text } from 'node:stream/consumers'

export const CLI = resolve('dist/cli.js')

/** Runs the built command to its end. */
export async function beckon(args, { env = {}, input = '', cwd = undefined } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...env }, cwd })
  // A command that does not read its input may exit before the write.
  child.stdin.on('error', () => {}).end(input)
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  return { stdout, stderr, code }
}

export const jsonLines = (output) =>
  output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

/** Put before a command, runs it under that limit on virtual memory. */
export const withVirtualMemory = (kilobytes) => ['sh', '-c', `ulimit -v ${kilobytes} && exec "$@"`, 'sh']
