import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { agentById } from '../../src/agents/registry.ts'
import { LogReader } from '../../src/sessions/log-reader.ts'
import { fixture } from '../history/logs.ts'
import { scratchFolder } from './scratch.ts'
import { toLines } from './zstd.ts'

const ISO_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g

/** A copy of a recorded home that a test may change. `log` is the first of its sessions' logs. */
export function recordedHome(name, home = scratchFolder()) {
  cpSync(fixture(name), home, { recursive: true })
  const logs = readdirSync(home, { recursive: true })
    .filter((path) => /[\\/].*\.jsonl$/.test(path) && !path.startsWith('_observed'))
    .sort()
    .map((path) => join(home, path))
  const [log] = logs
  const rows = (file = log) =>
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  return {
    home,
    log,
    logs,
    rows,
    rewrite: (change) => writeFileSync(log, toLines(change(rows()))),
    /** Moves every time in the logs, so that the last row was written at `time`. */
    endAt(time) {
      const shift = time - Math.max(...logs.map((file) => Date.parse(rows(file).at(-1).timestamp)))
      const moved = (text) => new Date(Date.parse(text) + shift).toISOString()
      for (const file of logs) writeFileSync(file, readFileSync(file, 'utf8').replace(ISO_TIME, moved))
    },
  }
}

/** Every event of a log that must be read without a problem, and a way to pick those of one kind. */
export async function eventsIn(agentId, file) {
  const events = []
  const onEvent = (event) => events.push(event)
  const reader = new LogReader({ agent: agentById(agentId), file, shellTools: [], onEvent })
  await reader.readToEnd()
  expect(reader.problems()).toEqual([])
  const ofKind = (wanted) => events.filter(({ kind }) => kind === wanted)
  const known = ofKind('facts').flatMap(({ facts, subagentId }) => (subagentId ? [] : Object.entries(facts)))
  return { events, ofKind, facts: Object.fromEntries(known.filter(([, value]) => value !== undefined)) }
}
