import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { openPresence } from '../../../src/agents/codex/presence/index.ts'
import { defaultSettings } from '../../../src/store/settings-schema.ts'
import { rootOf } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { START, THREAD } from './rows.ts'

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 })

/** Node cannot take an flock, so the table of holders is the test's own. The lock files are real. */
export function lockTable(home) {
  const folder = join(home, 'thread-writer-locks')
  const fileOf = (id) => join(folder, `${id}.lock`)
  const locks = new Map()
  return {
    check: async (files) => new Map(files.map((file) => [file, locks.get(file) ?? { state: 'free' }])),
    recheck() {},
    set(id, lock) {
      mkdirSync(folder, { recursive: true })
      writeFileSync(fileOf(id), '')
      locks.set(fileOf(id), lock)
    },
    hold(id, pid = 4242) {
      this.set(id, { state: 'held', pid })
    },
    kill: (id) => locks.delete(fileOf(id)),
    release: (id) => rmSync(fileOf(id)),
  }
}

export function writeServerPid(home, pid) {
  mkdirSync(join(home, 'app-server-daemon'), { recursive: true })
  writeFileSync(join(home, 'app-server-daemon', 'daemon.pid'), JSON.stringify({ pid }))
}

/** Presence for an empty home in which one thread's log is known. */
export function openHome({ local = true, sources = 'all', isWindows = false, ...settings } = {}) {
  const home = scratchFolder()
  const locks = lockTable(home)
  const wake = vi.fn()
  const options = {
    root: rootOf('codex', home, local),
    settings: { ...defaultSettings(), ...settings },
    sources,
    wake,
  }
  const source = openPresence(options, locks, isWindows)
  onTestFinished(() => source.close?.())
  const read = (seconds = 0) =>
    source.read([{ id: THREAD, file: 'log', lastEventAt: START }], START + seconds * 1000)
  const look = async (seconds) => (await read(seconds)).sessions.get(THREAD)
  return { home, locks, wake, source, read, look }
}
