import { appendFileSync, cpSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { codex } from '../../../src/agents/codex/index.ts'
import { openPresence } from '../../../src/agents/codex/presence/index.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { watchRoots } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { lockTable } from './home.ts'
import { recordedHome, START } from './rows.ts'

export function copyOfRecorded(name) {
  const home = scratchFolder()
  cpSync(recordedHome(name), home, { recursive: true })
  return home
}

export const rolloutOf = (home, id, day = '2026/12/01') =>
  join(home, 'sessions', day, `rollout-time-${id}.jsonl`)

export const asLines = (rows, now) =>
  rows
    .flat()
    .map((row) => `${JSON.stringify({ ...row, timestamp: new Date(now).toISOString() })}\n`)
    .join('')

export function append(file, rows, now) {
  mkdirSync(dirname(file), { recursive: true })
  appendFileSync(file, asLines(rows, now))
}

/** The real monitor on a Codex home. `write` appends to a thread's rollout at the clock's time. */
export async function watchHome(home = scratchFolder(), { now = START, locks = lockTable(home) } = {}) {
  const agent = { ...codex, loadPresence: async () => (options) => openPresence(options, locks) }
  const watch = await watchRoots([{ agent, path: home, local: true }], { clock: fakeClock(now) })
  const write = (id, ...rows) => append(rolloutOf(home, id), rows, watch.clock.now())
  return { ...watch, home, locks, write }
}
