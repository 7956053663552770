/** The contract suite checks each recording's verdict from its files. These tests look closer. */

import { describe, expect, test } from 'vitest'
import { opencode } from '../../../src/agents/opencode/index.ts'
import { LogReader } from '../../../src/sessions/log-reader.ts'
import { fixture } from '../../history/logs.ts'
import { beckon, jsonLines } from '../../support/cli.ts'

const databaseOf = (name) => fixture(`${name}/opencode.db`)

/** The events of the recording's newest session. */
async function eventsOf(name, index = 0) {
  const sources = await (await opencode.loadFormat()).sourcesIn(databaseOf(name), [])
  const events = []
  const reader = new LogReader({
    agent: opencode,
    file: sources[index],
    shellTools: [],
    onEvent: (event) => events.push(event),
  })
  await reader.readToEnd()
  expect(reader.problems()).toEqual([])
  return events
}

const ofKind = (events, wanted) => events.filter(({ kind }) => kind === wanted)

describe.each([
  ['opencode/healthy-turn-ended', 'bash', 'ok'],
  ['opencode2/healthy-turn-ended', 'shell', 'failed'],
])('%s', (name, shell, outcome) => {
  test('gives the turn, its calls and its tokens', async () => {
    const events = await eventsOf(name)
    expect(events[0].facts).toMatchObject({
      title: 'Shop API upkeep',
      cwd: '/tmp/demo/shop-api',
      headless: false,
    })
    expect(ofKind(events, 'prompt')).toMatchObject([{ text: 'Change the port' }])
    expect(ofKind(events, 'call').map(({ call }) => [call.tool, call.role])).toEqual([
      ['read', 'read'],
      ['edit', 'write'],
      [shell, 'shell'],
    ])
    expect(ofKind(events, 'result').map((result) => result.outcome)).toEqual(['ok', 'ok', outcome])
    expect(ofKind(events, 'usage')[0].tokens).toEqual({
      input: 400,
      output: 50,
      cacheRead: 800,
      cacheWrite: 0,
    })
    expect(ofKind(events, 'text').at(-1).text).toBe('The port is now 8080.')
    expect(events.at(-1)).toMatchObject({ kind: 'turn-end', outcome: 'completed' })
    const offsets = events.map(({ offset }) => offset)
    expect(offsets).toEqual(offsets.toSorted((a, b) => a - b))
  })

  test('can be reported from its database', async () => {
    const { stdout } = await beckon(['report', databaseOf(name), '--json'])
    expect(JSON.parse(stdout)).toMatchObject({ agent: 'opencode', title: 'Shop API upkeep', problems: [] })
  })
})

test('a fork leaves out the history that it copied', async () => {
  expect((await eventsOf('opencode/forked')).map(({ kind }) => kind)).toEqual(['facts'])
  expect(ofKind(await eventsOf('opencode2/forked'), 'prompt')).toMatchObject([{ text: '"Carry on"' }])
})

test('a prompt after a kill starts a turn of its own', async () => {
  const kinds = (await eventsOf('opencode/resumed')).map(({ kind }) => kind)
  expect(kinds.slice(kinds.indexOf('resumed') - 1).slice(0, 3)).toEqual(['call', 'resumed', 'prompt'])
})

test('an overflow and its compaction stay within one turn', async () => {
  const events = await eventsOf('opencode/overflow-recovered')
  const turn = events.slice(events.findLastIndex(({ kind }) => kind === 'prompt'))
  expect(ofKind(turn, 'compaction').map(({ phase }) => phase)).toEqual(['start', 'end'])
  expect(ofKind(turn, 'turn-end')).toMatchObject([{ outcome: 'completed' }])
})

test.each([
  ['opencode/http-500-retrying', 'Internal server error'],
  ['opencode2/http-500-retrying', 'Internal server error'],
])('%s counts three retries', async (name, message) => {
  const events = await eventsOf(name)
  const turn = events.slice(events.findLastIndex(({ kind }) => kind === 'prompt'))
  expect(ofKind(turn, 'retry').map(({ failure }) => failure.message)).toEqual([message, message, message])
})

test.each(['opencode/http-401-fatal', 'opencode2/http-401-fatal'])(
  '%s keeps only the message',
  async (name) => {
    const events = await eventsOf(name)
    expect(events.at(-1).failure).toEqual({ kind: 'access', message: 'Incorrect API key provided' })
    expect(ofKind(events, 'retry')).toEqual([])
  },
)

test('`opencode run` is headless, and its sub-agents are not', async () => {
  expect((await eventsOf('opencode/headless-ended'))[0].facts.headless).toBe(true)
  const [child] = await eventsOf('opencode/subagent-running')
  expect(child.facts).toMatchObject({ parentId: expect.stringMatching(/^ses_/), headless: false })
})

test('replay takes a database, with the text log beside it', async () => {
  const replay = async (name, until) =>
    jsonLines((await beckon(['replay', databaseOf(name), '--json', '--until', `${until}`])).stdout).map(
      ({ reason }) => reason,
    )
  expect((await replay('opencode/pending-force-push', 1798710962747)).slice(-5)).toEqual([
    'approval',
    'working',
    'interrupted',
    'working',
    'destructive',
  ])
  expect(await replay('opencode/auto-approved-running', 1798712045677)).not.toContain('destructive')
})
