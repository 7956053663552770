import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { layout } from '../../../src/agents/claude-code/layout.ts'
import { isTranscriptRow } from '../../../src/agents/claude-code/row-types.ts'
import { bash, decode, FIXTURES, logsIn, readRows, request, SESSION, say, system, user } from './rows.ts'

const recordings = logsIn(FIXTURES).map((file) => ({ file, rows: readRows(file) }))

describe('the layout', () => {
  test.each([
    ['-srv-shop/abc.jsonl', true],
    ['-srv-shop/agent-1.jsonl', true],
    ['-srv-shop/abc/subagents/agent-1.jsonl', true],
    ['-srv-shop/abc/subagents/workflows/w1/agent-1.jsonl', true],
    ['-srv-shop/abc/subagents/workflows/w1/journal.jsonl', false],
    ['-srv-shop/abc/subagents/agent-1.meta.json', false],
    ['-srv-shop/abc/tool-results/agent-1.jsonl', false],
    ['-srv-shop/sessions-index.json', false],
    ['stray.jsonl', false],
  ])('takes %s for a log: %s', (path, isLog) => {
    expect(layout.classifyFile(path.split('/')) !== undefined).toBe(isLog)
  })

  test.each([
    ['-srv-shop', 'shared'],
    ['-srv-shop/abc', 'private'],
    ['-srv-shop/abc/subagents', 'private'],
    ['-srv-shop/memory', undefined],
    ['-srv-shop/abc/tool-results', undefined],
    ['-srv-shop/abc/subagents/loop/loop/loop', undefined],
  ])('takes the folder %s for %s', (path, kind) => {
    expect(layout.classifyFolder(path.split('/'))).toBe(kind)
  })
})

describe('a log is recognised', () => {
  test('by its first row, and all its rows are known', () => {
    for (const { file, rows } of recordings) {
      expect(isTranscriptRow(rows[0]), file).toBe(true)
      expect(decode(rows, { file }).unknown, file).toEqual([])
    }
  })

  test.each([
    [{ type: 'summary', summary: 'Cart', leafUuid: 'u' }, true],
    [{ type: 'utterance', sessionId: SESSION, parentUuid: null }, true],
    [{ type: 'session', version: 4, id: 's' }, false],
    [{ type: 'session_meta', payload: { id: 's' } }, false],
    [{ type: 'user', name: 'Ada' }, false],
    [{ display: 'a line of the prompt history', sessionId: SESSION }, false],
  ])('by %j: %s', (row, expected) => {
    expect(isTranscriptRow(row)).toBe(expected)
  })
})

describe('a change of format', () => {
  test.each([
    ['a new type', (row) => ({ ...row, type: 'utterance' })],
    ['a moved message', ({ message, ...row }) => ({ ...row, body: message })],
    ['new blocks', (row) => ({ ...row, message: { ...row.message, content: [{ type: 'part' }] } })],
  ])('to %s is not hidden by the rows that are still known', (_, change) => {
    const messages = [user(0, 'Go'), bash(2, 'a', 'make'), say(4, 'Done')].map(change)
    const { unknown, story } = decode([
      messages[0],
      request(1, 'a'),
      messages[1],
      request(3, 'b'),
      messages[2],
      system(5, 'turn_duration'),
    ])
    expect(unknown).toEqual(messages)
    expect(story).toEqual([])
  })

  test('that only adds rows and fields costs nothing', () => {
    const { unknown, story } = decode([
      user(0, 'Go', { mood: 1 }),
      { type: 'novelty' },
      system(1, 'novelty'),
      request(1, 'a'),
    ])
    expect(unknown).toEqual([{ type: 'novelty' }])
    expect(story).toEqual(['prompt', 'request'])
  })
})

/** Replaces the member that the choices lead to. */
function damage(value, [choice, ...rest], junk) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : []
  if (choice === undefined || keys.length === 0) return junk
  const key = keys[choice % keys.length]
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: damage(value[key], rest, junk),
  })
}

test('no damage to rows makes the decoder throw, or send a result before its call', () => {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom({ toString: 1 }, [null], '', true, '__proto__'),
  )
  const harm = fc.tuple(fc.nat(), fc.array(fc.nat(), { minLength: 1, maxLength: 5 }), junk)
  const property = fc.property(
    fc.constantFrom(...recordings),
    fc.array(harm, { maxLength: 60, size: 'max' }),
    (recording, harms) => {
      const rows = [...recording.rows]
      for (const [at, path, value] of harms)
        rows[at % rows.length] = damage(rows[at % rows.length], path, value)
      for (const row of rows) isTranscriptRow(row)
      const called = new Set()
      for (const event of decode(rows, { file: recording.file }).events) {
        if (event.kind === 'call') called.add(event.call.id)
        if (event.kind === 'result') expect(called).toContain(event.callId)
        expect(typeof (event.text ?? event.call?.subject ?? '')).toBe('string')
        expect(Number.isFinite(event.at ?? 0)).toBe(true)
      }
    },
  )
  fc.assert(property, { seed: 328, numRuns: 500 })
})
