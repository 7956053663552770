/** Routine polls leave a quiet root alone while its folders are watched. Nothing may be noticed later for that. */

import {
  appendFileSync,
  cpSync,
  mkdirSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { codex } from '../../src/agents/codex/index.ts'
import { openDshPresence } from '../../src/agents/dsh/presence/index.ts'
import { DatabaseStore } from '../../src/agents/opencode/store.ts'
import { startMonitor } from '../../src/monitor/monitor.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { ask, header } from '../agents/codex/rows.ts'
import { append, asLines, rolloutOf } from '../agents/codex/watching.ts'
import { holdLock } from '../agents/dsh/presence-support.ts'
import { dshHeader, dshLog, dshLogPath } from '../support/dsh-log.ts'
import { done, prompt } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'
import { toLines } from '../support/zstd.ts'

const SECOND = 1000
const MINUTE = 60 * SECOND
const LONG_AGO = Date.now() - 30 * 24 * 60 * MINUTE

const makeOld = (file) => utimesSync(file, LONG_AGO / 1000, LONG_AGO / 1000)

const presenceWithNoLocks = (home) => () => ({
  polledFile: { path: join(home, 'locks') },
  read: async () => ({ sessions: new Map() }),
})

function oldRollout(home, id) {
  const file = rolloutOf(home, id)
  append(file, [header({ id })], LONG_AGO)
  makeOld(file)
  return file
}

/** A monitor that has been left to its own polls for two minutes. `polls` counts those that reach the store. */
async function rested(root, source = undefined) {
  let polls = 0
  const loadFormat = async () => {
    const format = await root.agent.loadFormat()
    const openStore = (...args) => {
      const store = format.openStore(...args)
      const poll = store.poll.bind(store)
      store.poll = (options) => {
        polls++
        return poll(options)
      }
      return store
    }
    return { ...format, openStore }
  }
  const agent = { ...root.agent, loadFormat, loadPresence: source && (async () => source) }
  const watch = await watchRoots([{ ...root, agent }], { clock: fakeClock() })
  async function idle(ms) {
    for (let passed = 0; passed < ms; passed += 200) {
      watch.clock.advance(200)
      await setImmediate()
    }
  }
  await idle(2 * MINUTE)
  const ids = () => watch.monitor.snapshot().sessions.map(({ id }) => id)
  const isHeard = (id) => vi.waitFor(() => expect(ids()).toEqual([id]), 20_000)
  return { ...watch, idle, ids, isHeard, polls: () => polls }
}

async function restedCodex(local = true) {
  const home = scratchFolder()
  const file = oldRollout(home, 'old')
  return { ...(await rested({ agent: codex, path: home, local })), home, file }
}

describe.runIf(process.platform === 'linux')('a quiet root', () => {
  test.each([
    [true, 4],
    [false, 50],
  ])('that is local (%s) is polled %i times in 90 s', async (local, expected) => {
    const { idle, polls } = await restedCodex(local)
    const before = polls()
    await idle(90 * SECOND)
    expect(polls() - before).toBe(expected)
  })

  test('hears at once of an old session that goes on', async () => {
    const { file, clock, isHeard } = await restedCodex()
    appendFileSync(file, asLines(ask('Go on'), clock.now()))
    await isHeard('old')
  })

  test('hears at once of a new session in a new folder', async () => {
    const { home, clock, isHeard } = await restedCodex()
    append(rolloutOf(home, 'new', '2027/01/02'), [header({ id: 'new' }), ask('Begin')], clock.now())
    await isHeard('new')
  })

  test('finds an old session within a minute when another file took the only event', async () => {
    const { file, clock, idle, ids } = await restedCodex()
    appendFileSync(join(dirname(file), 'notes.txt'), 'x')
    appendFileSync(file, asLines(ask('Go on'), clock.now()))
    await idle(MINUTE)
    expect(ids()).toEqual(['old'])
  })

  test('finds an old session within a minute after its home was replaced by a copy', async () => {
    const { home, file, clock, idle, ids } = await restedCodex()
    const moved = join(scratchFolder(), 'moved')
    renameSync(home, moved)
    cpSync(moved, home, { recursive: true, preserveTimestamps: true })
    appendFileSync(file, asLines(ask('Go on'), clock.now()))
    await idle(MINUTE)
    expect(ids()).toEqual(['old'])
  })

  test('finds within a minute an old session whose log is a link, of which no watch hears', async () => {
    const home = scratchFolder()
    const target = oldRollout(scratchFolder(), 'old')
    mkdirSync(dirname(rolloutOf(home, 'old')), { recursive: true })
    symlinkSync(target, rolloutOf(home, 'old'))
    const { clock, idle, ids } = await rested({ agent: codex, path: home, local: true })
    appendFileSync(target, asLines(ask('Go on'), clock.now()))
    await idle(MINUTE)
    expect(ids()).toEqual(['old'])
  })

  test('finds within a minute an old session that has a folder of its own', async () => {
    const home = scratchFolder()
    let now = () => LONG_AGO
    const log = dshLog(home, { id: 'old', now: () => now() })
    log.write(prompt(), done())
    makeOld(log.file)
    const { clock, idle, ids } = await rested(rootOf('dsh', home))
    now = clock.now
    log.write(prompt())
    await idle(MINUTE)
    expect(ids()).toEqual(['old'])
  })

  test('finds within 12 s an old session that goes on in a newer format, with no lock', async () => {
    const home = scratchFolder()
    const oldFile = join(dirname(dshLogPath(home, 'old')), 'session.jsonl')
    mkdirSync(dirname(oldFile), { recursive: true })
    writeFileSync(oldFile, toLines([{ ...dshHeader('old', LONG_AGO), version: 0 }]))
    makeOld(oldFile)
    const { clock, idle, ids, polls } = await rested(rootOf('dsh', home), presenceWithNoLocks(home))
    for (const before = polls(); polls() === before; ) await idle(200)
    dshLog(home, { id: 'old', now: clock.now }).write(prompt())
    await idle(12 * SECOND)
    expect(ids()).toEqual(['old'])
  })

  test('hears at once of the first prompt in a session whose folder has long been empty', async () => {
    const home = scratchFolder()
    mkdirSync(dirname(dshLogPath(home, 'new')), { recursive: true })
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 11 * MINUTE)
    const { clock, isHeard } = await rested(rootOf('dsh', home))
    later.mockRestore()
    dshLog(home, { id: 'new', now: clock.now }).write(prompt())
    await isHeard('new')
  })

  test('rests beside a session folder that was just made, and hears at once of its first prompt', async () => {
    const home = scratchFolder()
    mkdirSync(dirname(dshLogPath(home, 'new')), { recursive: true })
    const { clock, idle, isHeard, polls } = await rested(rootOf('dsh', home))
    const before = polls()
    await idle(MINUTE)
    expect(polls() - before).toBeLessThanOrEqual(8)
    dshLog(home, { id: 'new', now: clock.now }).write(prompt())
    await isHeard('new')
  })

  test('is woken by the lock of an old session, with no poll of its own', async () => {
    const home = scratchFolder()
    const log = dshLog(home, { id: 'old', now: () => LONG_AGO })
    log.write(prompt(), done())
    makeOld(log.file)
    const { isHeard } = await rested(rootOf('dsh', home), openDshPresence)
    await holdLock(dirname(log.file))
    await isHeard('old')
  })

  test('finds within 9 s a row in a quiet log that no watch covers', async () => {
    const home = scratchFolder()
    let now = () => Date.now() - 20 * 60 * MINUTE
    const log = dshLog(home, { id: 'quiet', now: () => now() })
    log.write(prompt(), done())
    const { clock, idle, polls, verdicts } = await rested(rootOf('dsh', home), presenceWithNoLocks(home))
    for (const before = polls(); polls() === before; ) await idle(200)
    now = clock.now
    log.write(prompt())
    await idle(9 * SECOND)
    expect(verdicts()).toEqual(['running/working'])
  })

  test.each([0, 7, 13, 24])(
    'finds within a minute every old session of a long history, after %i s',
    async (seconds) => {
      const home = scratchFolder()
      const files = Array.from({ length: 400 }, (_, i) => dshLogPath(home, `old-${i}`))
      for (const [i, file] of files.entries()) {
        mkdirSync(dirname(file), { recursive: true })
        writeFileSync(file, toLines([dshHeader(`old-${i}`, LONG_AGO)]))
        makeOld(file)
      }
      const { clock, idle, ids } = await rested(rootOf('dsh', home))
      await idle(seconds * SECOND)
      const rows = prompt().map(([type, data], seq) => ({ type, seq, time: clock.now(), data }))
      for (const file of files.filter((_, i) => i % 40 === 0)) appendFileSync(file, toLines(rows))
      await idle(MINUTE)
      expect(ids()).toHaveLength(10)
    },
  )

  test('goes back to frequent polls when a session starts to work', async () => {
    const { file, clock, isHeard, idle, polls } = await restedCodex()
    appendFileSync(file, asLines(ask('Go on'), clock.now()))
    await isHeard('old')
    const before = polls()
    await idle(3 * SECOND)
    expect(polls() - before).toBeGreaterThanOrEqual(3)
  })

  test('hears of an agent that is used for the first time', async () => {
    const home = join(scratchFolder(), 'codex')
    const { clock, idle, ids } = await rested({ agent: codex, path: home, local: true })
    append(rolloutOf(home, 'first'), [header({ id: 'first' }), ask('Begin')], clock.now())
    await idle(9 * SECOND)
    await vi.waitFor(() => expect(ids()).toEqual(['first']), 20_000)
  })

  test('does not watch a busy database again at each of its writes', async () => {
    const home = scratchFolder()
    const changed = vi.fn()
    const store = new DatabaseStore(rootOf('opencode', home), { found() {}, lost() {}, changed })
    onTestFinished(() => store.close())
    async function isWatchedAt(now) {
      await store.poll({ now, recentSince: 0, liveFiles: [], historyShare: 1, mayWatch: true })
      return store.isWatched
    }
    expect(await isWatchedAt(0)).toBe(true)
    writeFileSync(join(home, 'opencode.db-wal'), 'x')
    await vi.waitFor(() => expect(changed).toHaveBeenCalled())
    expect(await isWatchedAt(20)).toBe(false)
    expect(await isWatchedAt(4 * SECOND)).toBe(true)
  })
})

test('an edit to settings that are a link brings on a look before the next full poll', async () => {
  const [link, target] = [join(scratchFolder(), 'settings.json'), join(scratchFolder(), 'dotfile')]
  writeFileSync(target, '{}')
  symlinkSync(target, link)
  const clock = fakeClock()
  const monitor = startMonitor({ roots: [], clock, settings: defaultSettings(), alsoPoll: [link] })
  onTestFinished(() => monitor.close())
  await monitor.ready
  clock.advance(2 * SECOND)
  await setImmediate()
  const look = vi.fn()
  monitor.on('look', look)
  appendFileSync(target, '\n')
  // Ten times slower than the real clock, so that the timer of a monitor at rest does not run out first.
  await vi.waitFor(
    () => {
      clock.advance(10)
      expect(look).toHaveBeenCalled()
    },
    { interval: 100, timeout: 25_000 },
  )
})
