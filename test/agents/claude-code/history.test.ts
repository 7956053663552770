import { describe, expect, test } from 'vitest'
import { bash, decode, decodeRecorded, iso, request, result, SESSION, say, system, user } from './rows.ts'

const SOURCE = '99999999-2222-4333-8444-555555555555'
const pastTurn = () => [
  user(0, 'Old'),
  bash(1, 'a', 'make'),
  result(2, 'a', ''),
  say(3, 'Done'),
  system(3, 'turn_duration'),
]
const ownTurn = [user(60, 'New'), say(61, 'Done again')]
const OWN_STORY = ['prompt', 'text', 'turn-end completed']

describe('copied history yields nothing', () => {
  test('in a fork of the real program', () => {
    const { story, of, facts } = decodeRecorded('forked', 'f851')
    expect(story).toEqual(['prompt', 'request', 'text', 'turn-end completed'])
    expect(of('prompt')).toMatchObject([
      { text: 'Try another way', at: Date.parse('2026-12-31T05:06:37.858Z') },
    ])
    expect(of('usage')).toHaveLength(1)
    expect(facts).toMatchObject({ title: 'port-change', cwd: '/tmp/demo/web-app' })
    expect(facts.parentId).toBeUndefined()
  })

  test.each([
    ['where each row names its source', { forkedFrom: { sessionId: SOURCE } }],
    ['where rows keep the id of their source', { sessionId: SOURCE }],
  ])('%s', (_, mark) => {
    const copy = pastTurn().map((row) => ({ ...row, ...mark }))
    expect(decode(copy).story).toEqual([])
    expect(decode([...copy, ...ownTurn]).story).toEqual(OWN_STORY)
  })

  test('but a quietly ended first prompt, where only replies are marked', () => {
    const copy = [...pastTurn(), ...pastTurn()].map((row) =>
      row.type === 'assistant' ? { ...row, requestSessionId: SOURCE } : row,
    )
    expect(decode([...copy, ...ownTurn]).story).toEqual(['prompt', 'turn-end interrupted', ...OWN_STORY])
  })
})

test('a fork’s own prompt shows before its reply does', () => {
  const copy = pastTurn().map((row) => ({ ...row, forkedFrom: { sessionId: SOURCE } }))
  expect(decode([...copy, user(60, 'New'), request(60, 'a')]).story).toEqual(['prompt', 'request'])
  expect(decode([...copy, user(60, 'New'), { type: 'last-prompt', sessionId: SESSION }]).story).toEqual([
    'prompt',
  ])
})

test('a prompt carried over into a fresh session is that session’s', () => {
  expect(decode([user(60, 'Implement the plan', { sessionId: SOURCE }), say(61, 'Done')]).story).toEqual(
    OWN_STORY,
  )
})

test('rows that are written again yield nothing, but a uuid that is only reused does', () => {
  const turn = pastTurn()
  const once = decode(turn).events
  expect(decode([...turn, ...turn]).events).toEqual(once)
  expect(decode([...turn, { ...turn[0], timestamp: iso(60) }]).of('prompt')).toHaveLength(2)
})

test('after a part that was left unread, the turn in progress is picked up', () => {
  const { story } = decode([
    user(0, 'Old'),
    'skip',
    result(500, 'lost', ''),
    bash(501, 'b', 'make'),
    result(502, 'b', ''),
  ])
  expect(story).toEqual(['prompt', 'turn-start', 'call', 'result ok'])
})
