import { truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DocumentCursor } from '../../src/sessions/stores/document/cursor.ts'
import { MAX_UNIT_BYTES } from '../../src/sessions/tail/framing.ts'
import { scratchFolder } from '../support/scratch.ts'

const textOf = (names, title = 'one') =>
  JSON.stringify({ title, list: names.map((name) => ({ name })) }, null, 2)

/** `read` writes the text, if one is given, and returns what the cursor then hands over. */
function follow() {
  const file = join(scratchFolder(), 'session.json')
  const told = []
  const cursor = new DocumentCursor(file, 'list', {
    row: ({ title, name }, position) => told.push(`${title ?? name}@${position}`),
    fault: (fault) => told.push(fault),
    restart: () => told.push('restart'),
    gap() {},
  })
  async function read(text = undefined) {
    if (text !== undefined) writeFileSync(file, text)
    await cursor.readSlice()
    return told.splice(0)
  }
  return { file, cursor, read }
}

test('hands over only what is new, at the positions that a later reader finds', async () => {
  const { read, cursor } = follow()
  expect(await read(textOf(['a', 'b']))).toEqual(['one@0', 'a@1', 'b@2'])
  expect(cursor.hasChanged()).toBe(false)
  expect(await read(textOf(['a', 'b2', 'c'], 'two'))).toEqual(['b2@2', 'c@3', 'two@3'])
  expect(await follow().read(textOf(['a', 'b2', 'c'], 'two'))).toEqual(['two@0', 'a@1', 'b2@2', 'c@3'])
})

test.each([[['a2', 'b']], [['a']]])('starts again when earlier items have become %j', async (names) => {
  const { read } = follow()
  await read(textOf(['a', 'b']))
  expect(await read(textOf(names))).toEqual([
    'restart',
    'one@0',
    ...names.map((name, i) => `${name}@${i + 1}`),
  ])
})

test('waits for a half-rewritten file, wherever it is cut', async () => {
  const { read, cursor } = follow()
  await read(textOf(['a']))
  const text = textOf(['a', 'b'])
  for (let length = 0; length < text.length; length++) expect(await read(text.slice(0, length))).toEqual([])
  expect(cursor.hasChanged()).toBe(true)
  expect(await read(text)).toEqual(['b@2'])
})

test('reports once a file that stays broken, and reads it anew when it is whole', async () => {
  const { file, read } = follow()
  await read('{"list": [')
  utimesSync(file, 1, 1)
  expect([await read(), await read()]).toEqual([['corrupt'], []])
  expect(await read(textOf(['a']))).toEqual(['restart', 'one@0', 'a@1'])
})

test('reads a file with a byte order mark and CRLF as a clean one', async () => {
  expect(await follow().read(`\ufeff${textOf(['a']).replaceAll('\n', '\r\n')}`)).toEqual(['one@0', 'a@1'])
})

test('refuses a file over the limit', async () => {
  const { file, read } = follow()
  await read(textOf(['a']))
  truncateSync(file, MAX_UNIT_BYTES + 1)
  expect(await read()).toEqual(['oversized'])
})
