import { execFile } from 'node:child_process'

const TIMEOUT_MS = 10_000
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024

export interface RunOptions {
  /** Added to Beckon's own environment. */
  env?: Record<string, string>
  /** Exit code 1 without a complaint is this program's way to say that nothing matched. */
  oneMeansNone?: boolean
  /** For a program that may have to wait for the user. */
  timeoutMs?: number
}

/** Runs a program without a shell. Gives its output, or undefined if it is missing, fails or hangs. */
export type Run = (
  program: string,
  args: readonly string[],
  options?: RunOptions,
) => Promise<string | undefined>

export const runProgram: Run = (program, args, { env, oneMeansNone, timeoutMs = TIMEOUT_MS } = {}) =>
  new Promise<string | undefined>((resolve) => {
    const options = {
      env: { ...process.env, ...env },
      timeout: timeoutMs,
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    }
    execFile(program, args, options, (error, stdout, stderr) => {
      const foundNone = oneMeansNone && error?.code === 1 && stderr === ''
      resolve(error && !foundNone ? undefined : stdout)
    }).stdin?.end()
    // Some failures to start, such as a lack of memory, are thrown and not called back.
  }).catch(() => undefined)
