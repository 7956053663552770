import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { frameOf, rowsOf, splitFrames, toLines } from './zstd.ts'

export const dshHeader = (id, createdAt, more = {}) => ({
  type: 'session',
  version: 4,
  id,
  createdAt,
  cwd: '/srv/shop-api',
  delegationDepth: 0,
  ...more,
})

export function dshLogPath(home, id, { version = 4, compressed = false } = {}) {
  const name = `session${version ? `.v${version}` : ''}.jsonl${compressed ? '.zstd' : ''}`
  return join(home, 'sessions', '--srv-shop-api--', id, name)
}

/** A file that is appended to through one held-open descriptor, which some watchers never hear of. */
export function heldOpen(file) {
  mkdirSync(dirname(file), { recursive: true })
  const descriptor = openSync(file, 'a')
  onTestFinished(() => closeSync(descriptor))
  return (bytes) => void writeSync(descriptor, bytes)
}

/** A DSH session's log, with `write(...rows)` for the pairs of dsh-rows.ts, stamped by `now`. */
export function dshLog(home, { id = 'session-a', now = Date.now, compressed = false, ...header } = {}) {
  const file = dshLogPath(home, id, { version: header.version, compressed })
  const append = heldOpen(file)
  const encode = compressed ? frameOf : toLines
  let seq = 0
  append(encode([dshHeader(id, now(), header)]))
  const write = (...rows) =>
    append(encode(rows.flat().map(([type, data]) => ({ type, seq: seq++, time: now(), data }))))
  return { id, file, append, write }
}

export const recordedHome = (name) => join(import.meta.dirname, '../fixtures', name)

export const recordedFiles = (name) =>
  readdirSync(recordedHome(name), { recursive: true })
    .filter((path) => path.endsWith('.zstd'))
    .map((path) => join(recordedHome(name), path))

/** The rows of each frame of a recording with one log, such as `dsh/healthy`. */
export const recordedFrames = (name) => splitFrames(readFileSync(recordedFiles(name)[0])).map(rowsOf)

/** A frame's rows as if they had been written at `at`. */
export const retimed = (rows, at) =>
  rows.map((row) => {
    const field = ['createdAt', 'time0', 'time'].find((name) => name in row)
    return { ...row, [field]: at }
  })
