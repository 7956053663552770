import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { openQuitPipe } from '../../os/quit-pipe.ts'

const PASSED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const LINES_KEPT = 30
const LAST_WORDS_MS = 1000

export interface Ending {
  /** As a shell gives it: 128 plus its number for a signal. */
  code: number
  /** Its last lines on standard error. Chromium and GTK chatter there even when all is well. */
  complaints: string[]
}

/** Runs a program to its end, passing signals on to it. Rejects if it cannot be started. */
export async function supervise(program: string, args: readonly string[]): Promise<Ending> {
  const quitPipe = process.platform === 'win32' ? openQuitPipe() : undefined
  // Programs started by an Electron-based editor inherit this, and it would turn Electron into plain Node.
  const env = { ...process.env, ...quitPipe?.env, ELECTRON_RUN_AS_NODE: undefined }
  // In our process group, a closing terminal would kill Chromium's helpers first, and it would crash.
  const detached = process.platform !== 'win32'
  // Before the start, or a signal just after it would end us and leave the app behind.
  const pass = (signal: NodeJS.Signals) => (quitPipe?.isFollowed() ? quitPipe.close() : child.kill(signal))
  for (const signal of PASSED_SIGNALS) process.on(signal, pass)
  const child = spawn(program, args, { env, detached, stdio: ['ignore', 'inherit', 'pipe'] })
  const complaints: string[] = []
  const lines = createInterface({ input: child.stderr }).on('line', (line) => {
    if (complaints.push(line) > LINES_KEPT) complaints.shift()
  })
  const drained = once(lines, 'close')
  try {
    await once(child, 'exit')
    const code = child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1)
    // A program that the app opened may hold the pipe for much longer.
    if (code !== 0) await Promise.race([drained, delay(LAST_WORDS_MS, undefined, { ref: false })])
    return { code, complaints }
  } finally {
    for (const signal of PASSED_SIGNALS) process.off(signal, pass)
    quitPipe?.close()
    child.stderr.destroy()
  }
}
