import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { HOUR } from '../../engine/time.ts'
import { whileLocked } from '../../store/file-lock.ts'
import { writeWhole } from '../../store/write-whole.ts'
import type { Row } from '../agent.ts'
import { asRow, parseJson } from '../shared/fields.ts'
import { HEADER_TYPE, ownerFileOf, spoolFile, VERSION } from './layout.ts'

const MAX_BYTES = 4 * 2 ** 20
const BYTES_KEPT_WHEN_FULL = 2 ** 20
const MOST_SESSIONS = 200
const KEPT_MS = 30 * 24 * HOUR

/** Leaves room for one more session. */
function removeOldSessions(folder: string, now: number): void {
  const spools = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name))
    .map((file) => ({ file, writtenAt: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.writtenAt - a.writtenAt)
  for (const [index, { file, writtenAt }] of spools.entries()) {
    if (index + 1 < MOST_SESSIONS && now - writtenAt < KEPT_MS) continue
    for (const each of [file, ownerFileOf(file)]) rmSync(each, { force: true })
  }
}

/** The header takes over the folder and title that the dropped rows gave. */
function dropOlderRows(file: string): void {
  const bytes = readFileSync(file)
  const cutAt = bytes.indexOf('\n', bytes.length - BYTES_KEPT_WHEN_FULL)
  const [header, ...dropped] = bytes.toString('utf8', 0, cutAt).split('\n').map(parseJson).map(asRow)
  const latest = (name: string) => [header, ...dropped].findLast((row) => row?.[name])?.[name]
  const newHeader = { ...header, cwd: latest('cwd'), title: latest('title') }
  writeWhole(file, JSON.stringify(newHeader) + bytes.toString('utf8', cutAt))
}

/** Half a row, which a full disk leaves, would spoil the next one too. */
function appendWhole(file: string, row: Row): void {
  const { size } = statSync(file)
  try {
    appendFileSync(file, `${JSON.stringify(row)}\n`)
  } catch (error) {
    truncateSync(file, size)
    throw error
  }
}

/** Throws where it cannot write. Several processes may write to one session, as an agent's hooks do. */
export function appendToSpool(home: string, session: string, row: Row, pid: number | undefined): void {
  const file = spoolFile(home, session)
  const now = Date.now()
  whileLocked(file, () => {
    const size = statSync(file, { throwIfNoEntry: false })?.size
    if (!size) {
      removeOldSessions(dirname(file), now)
      const header = { type: HEADER_TYPE, v: VERSION, at: row.at, id: session, cwd: row.cwd ?? process.cwd() }
      writeWhole(file, `${JSON.stringify(header)}\n`, { flush: false })
    } else if (size > MAX_BYTES) dropOlderRows(file)
    if (pid) writeWhole(ownerFileOf(file), JSON.stringify({ pid, ranAt: now }), { flush: false })
    appendWhole(file, row)
  })
}
