import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { appendToNotes, notesFile, readNotes } from '../../src/store/notes.ts'
import { scratchFolder } from '../support/scratch.ts'

/** Frozen: users have files like it. */
const VERSION_1 = join(import.meta.dirname, '../fixtures/notes/v1.jsonl')
const RECORDS = readFileSync(VERSION_1, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
const WHOLE = { notes: [RECORDS[0].note, RECORDS[1].note], scores: [RECORDS[2].score] }

const noteAt = (at) => ({ note: { ...WHOLE.notes[1], at } })
const timesIn = (file) => readNotes(file).notes.map(({ at }) => at)

test('a version 1 file opens whole, under the name that it was given', () => {
  expect(readNotes(VERSION_1)).toEqual(WHOLE)
  expect(notesFile('data', 'dsh:session-a')).toBe(
    join('data', 'notes', '8744980aac02d758fb08a406a99a84a3.jsonl'),
  )
})

test('so does one saved with a BOM, CRLF, blank lines and no final newline', () => {
  const file = join(scratchFolder(), '笔记.jsonl')
  writeFileSync(file, `\uFEFF${readFileSync(VERSION_1, 'utf8').trim().replaceAll('\n', '\r\n\r\n')}`)
  expect(readNotes(file)).toEqual(WHOLE)
})

test('a torn last line costs only that note, and one of a later version is left as it is', () => {
  const file = notesFile(scratchFolder(), 'a')
  appendToNotes(file, noteAt(1))
  appendFileSync(file, `${JSON.stringify({ v: 2, ...noteAt(2) })}\n{"v":1,"note":{"at":3,"mo`)
  const before = readFileSync(file, 'utf8')
  appendToNotes(file, noteAt(4))
  expect(timesIn(file)).toEqual([1, 4])
  expect(readFileSync(file, 'utf8').startsWith(before)).toBe(true)
})

test.skipIf(process.platform === 'win32')('only the owner can read them', () => {
  const file = notesFile(scratchFolder(), 'a')
  appendToNotes(file, noteAt(1))
  expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700])
})

test('no session id leads out of the folder, or into another session’s notes', () => {
  const data = scratchFolder()
  const ids = ['../../escape', '/etc/x', 'a\\b', 'CON', 'a\0', 'x'.repeat(5000), 'A', 'a', '']
  for (const [i, id] of ids.entries()) appendToNotes(notesFile(data, id), noteAt(i))
  expect(ids.map((id) => timesIn(notesFile(data, id)))).toEqual(ids.map((_, i) => [i]))
  expect([readdirSync(data), readdirSync(join(data, 'notes')).length]).toEqual([['notes'], ids.length])
})

test('a session keeps its newest notes, in at most 256 KB', () => {
  const file = notesFile(scratchFolder(), 'a')
  for (let at = 0; at < 1000; at++) appendToNotes(file, noteAt(at))
  const sizes = readdirSync(dirname(file)).map((name) => statSync(join(dirname(file), name)).size)
  const kept = timesIn(file)
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(256 * 1024)
  expect(kept.length).toBeGreaterThan(250)
  expect(kept).toEqual(kept.map((_, i) => 1000 - kept.length + i))
})

test('the folder keeps its 1,000 newest files', () => {
  const file = notesFile(scratchFolder(), 'a')
  const folder = dirname(file)
  mkdirSync(folder)
  for (let i = 0; i < 1000; i++) writeFileSync(join(folder, `${i}.jsonl`), '')
  utimesSync(join(folder, '500.jsonl'), 1, 1)
  appendToNotes(file, noteAt(1))
  expect([readdirSync(folder).length, readdirSync(folder).includes('500.jsonl')]).toEqual([1000, false])
})

test('a note that cannot be saved is a problem', () => {
  const data = scratchFolder()
  writeFileSync(join(data, 'notes'), '')
  expect(appendToNotes(notesFile(data, 'a'), noteAt(1))).toMatchObject({ code: 'cannot-save' })
})
