import { spawn } from 'node:child_process'
import { stderrTail } from '../os/stderr-tail.ts'
import type { RowSink } from '../sessions/store.ts'
import { takeLines } from '../sessions/tail/lines.ts'
import { messageOf } from '../util/errors.ts'
import { GREETING } from './line.ts'

const MAX_LINE_BYTES = 1024 * 1024

export const CONNECT_TIMEOUT_S = 10

const OPTIONS = [
  'BatchMode=yes',
  `ConnectTimeout=${CONNECT_TIMEOUT_S}`,
  'ServerAliveInterval=10',
  'ServerAliveCountMax=2',
  // The rest undo what a user's ssh config may set up for their own logins.
  'ClearAllForwardings=yes',
  'ControlMaster=no',
  'ForwardAgent=no',
  'ForwardX11=no',
  'RemoteCommand=none',
  'RequestTTY=no',
].flatMap((option) => ['-o', option])

export interface Link extends RowSink {
  /** Called once, unless the link was closed from this side. */
  ended(reason: string): void
}

/** Returns a function that closes it. */
export type Connect = (host: string, link: Link) => () => void

/** Takes chunks, and hands over whole lines in bounded memory. */
export function lineReader(sink: RowSink): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0)
  let skipping = false
  return (chunk) => {
    const start = skipping ? chunk.indexOf('\n') : 0
    if (start < 0) return
    const bytes = Buffer.concat([pending, chunk.subarray(start)])
    pending = bytes.subarray(takeLines(bytes, () => 0, false, sink))
    skipping = pending.length > MAX_LINE_BYTES
    if (!skipping) return
    pending = Buffer.alloc(0)
    sink.fault('oversized', 0)
  }
}

export const connectBySsh: Connect = (host, link) => {
  const child = spawn('ssh', [...OPTIONS, '--', host, 'beckon', 'watch', '--json'], { windowsHide: true })
  const complaint = stderrTail(child.stderr)
  let failure: string | undefined
  const onClose = () =>
    link.ended(failure ?? (complaint() || `ssh: ${child.signalCode ?? `exit code ${child.exitCode}`}`))
  child.on('close', onClose).on('error', (error) => {
    failure = messageOf(error)
  })
  child.stdout.on('data', lineReader(link))
  // The pipe stays open: its end tells the other side to stop, even if this process is killed.
  child.stdin.on('error', () => {}).write(GREETING)
  return () => {
    child.off('close', onClose).kill()
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy()
  }
}
