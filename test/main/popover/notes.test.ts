import { expect, test } from 'vitest'
import { MINUTE } from '../../../src/engine/time.ts'
import { NoteShelf } from '../../../src/main/popover/notes.ts'
import { withNotes } from '../../../src/renderer/notes/spine.ts'
import { appendToNotes, notesFile } from '../../../src/store/notes.ts'
import { ANSWER } from '../../sidecar/model-server.ts'
import { scratchFolder } from '../../support/scratch.ts'

const noteAt = (at, more = {}) => ({ ...ANSWER, at, model: 'small', anchors: [], ...more })

test('the now line is the latest note of a running session, until the session has gone on without it', () => {
  const data = scratchFolder()
  const shelf = new NoteShelf(data)
  const current = (more) =>
    shelf.current([{ key: 'a', state: 'running', lastEventAt: MINUTE, ...more }]).a?.at
  expect(current()).toBeUndefined()
  for (const at of [1, 2]) {
    appendToNotes(notesFile(data, 'a'), { note: noteAt(at) })
    expect(current()).toBe(at)
  }
  for (const other of [{ state: 'waiting' }, { lastEventAt: 4 * MINUTE }])
    expect(current(other)).toBeUndefined()
})

test('many notes leave most of the spine to its own points, and an old fork outlasts newer notes', () => {
  const points = Array.from({ length: 30 }, (_, i) => ({ at: 1000 - 10 * i, tone: 'user' }))
  const fork = { chosen: 'a', alternative: 'b' }
  const notes = Array.from({ length: 100 }, (_, i) => noteAt(10 * i + 5, i === 0 ? { fork } : {}))
  const spine = withNotes(points, notes, 'en')
  const count = (wanted) => spine.filter(({ tone }) => tone === wanted).length
  expect(['user', 'note', 'fork'].map(count)).toEqual([20, 9, 1])
  expect(spine.slice(0, 3).map(({ at }) => at)).toEqual([1000, 995, 990])
})
