import { setImmediate as nextTurn } from 'node:timers/promises'
import { onTestFinished, vi } from 'vitest'
import { SECOND } from '../../src/engine/time.ts'
import { sessionKey } from '../../src/engine/view/snapshot.ts'
import { attachSidecar } from '../../src/sidecar/index.ts'
import { NoteModel } from '../../src/sidecar/note-model.ts'
import { notesFile, readNotes } from '../../src/store/notes.ts'
import { tokensSpent } from '../../src/store/spending.ts'
import { alertServiceOn, eventually, machine } from '../alerts/support.ts'
import { ran } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { modelServer } from './model-server.ts'

export const NOON = new Date(2027, 0, 12, 12).getTime()

/** The real alert service and sidecar on real files, with a fake clock and a model on loopback. */
export async function withSidecar({ reply, models, sidecar, settings, options, before } = {}) {
  const server = await modelServer(reply, models)
  const smart = { mode: 'smart', baseUrl: server.baseUrl, model: 'small', ...sidecar }
  const box = machine({ sidecar: smart, ...settings })
  const clock = fakeClock(NOON)
  const prepared = before?.(box, clock)
  return { server, box, prepared, ...(await openSidecar(box, clock, options)) }
}

export async function openSidecar(box, clock, options = {}) {
  const opened = await alertServiceOn(box, { clock })
  const { alertService } = opened
  await alertService.isSender()
  // Only watched, so that a test can wait for a request to end and know that none began.
  const consult = vi.spyOn(NoteModel.prototype, 'consult')
  const dataFolder = box.paths.data
  const sidecar = attachSidecar(alertService, { dataFolder, clock, systemLocale: 'en', ...options })
  onTestFinished(() => {
    sidecar.close()
    consult.mockRestore()
  })
  /** Has all that is on disk read, and any request begun. */
  async function read() {
    await alertService.monitor.refresh()
    for (let turns = 0; turns < 10; turns++) await nextTurn()
  }
  /** And waits for its end. */
  async function settle() {
    await read()
    await Promise.all(consult.mock.results.map(({ value }) => value))
    await nextTurn()
  }
  async function pass(ms) {
    for (let left = ms; left > 0; left -= 30 * SECOND) {
      clock.advance(Math.min(left, 30 * SECOND))
      await alertService.monitor.refresh()
    }
  }
  let calls = 0
  return {
    ...opened,
    sidecar,
    read,
    settle,
    pass,
    /** A session that has just been given a task, and has been found. */
    async begin(name = 'shop') {
      const log = box.session(name, { now: clock.now })
      await eventually(async () => {
        await alertService.monitor.refresh()
        if (alertService.snapshot().sessions.some(({ id }) => id === name)) return
        clock.advance(SECOND)
        throw new Error('not found yet')
      })
      await read()
      return log
    },
    /** After `ms`, two calls end, which is enough for a request. */
    async work(log, ms = 30 * SECOND) {
      await pass(ms)
      log.write(ran(`w${++calls}`, `cat ${calls}.txt`), ran(`w${++calls}`, `cat ${calls}.txt`))
      await settle()
    },
    stored: (name = 'shop') => readNotes(notesFile(dataFolder, sessionKey('dsh', name))),
    spent: () => tokensSpent(dataFolder, clock.now()),
    said: () => opened.problems().map(({ code, detail }) => `${code}: ${detail}`),
  }
}

/** With one session whose first request has ended. */
export async function afterFirstRequest(setup) {
  const world = await withSidecar(setup)
  const log = await world.begin()
  await world.settle()
  return { ...world, log }
}
