import type { Readable } from 'node:stream'
import { maskSecrets } from '../engine/view/secrets.ts'

const KEPT_CHARACTERS = 2000

/** Drains a program's standard error. The returned function gives the last line so far. */
export function stderrTail(stderr: Readable): () => string {
  let tail = ''
  stderr.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-KEPT_CHARACTERS)
  })
  return () => maskSecrets(tail.trim().split('\n').at(-1) ?? '')
}
