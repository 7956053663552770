import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { UnknownFormatError } from '../../../src/agents/agent.ts'
import { format } from '../../../src/agents/dsh/format.ts'
import { dshHeader, recordedFrames } from '../../support/dsh-log.ts'
import { asked, bash, call, decided, prompt, ran, reply, result, turnFailed } from '../../support/dsh-rows.ts'

function decodeRows(rows, shellTools = []) {
  const decoder = format.createDecoder({ file: 'log', shellTools })
  const events = []
  const unknown = rows.filter((row) => !decoder.decode(row, (at, event) => events.push({ at, ...event })))
  return { events, unknown, of: (kind) => events.filter((event) => event.kind === kind) }
}

const stamped = (pairs, time = 2000) =>
  pairs.map(([type, data, more], seq) => ({ type, seq, time, data, ...more }))

const decode = (...pairs) => decodeRows([dshHeader('a', 1000), ...stamped(pairs.flat())])

const withoutTimes = (events) => events.map(({ at, ...event }) => event)

test('formats v0 and v4 of one run give the same story', () => {
  const story = (name) => {
    const { events, unknown } = decodeRows(recordedFrames(name).flat())
    expect(unknown).toEqual([])
    return withoutTimes(events.filter(({ kind }) => !['facts', 'heartbeat', 'job-end'].includes(kind)))
  }
  expect(story('dsh-v4/healthy')).toEqual(story('dsh/healthy'))
  expect(
    story('dsh/healthy')
      .filter(({ kind }) => kind === 'result')
      .map(({ outcome }) => outcome),
  ).toContain('failed')
})

test.each([
  [0, true],
  [1, true],
  [2, false],
  [3, false],
  [4, false],
])('format v%i streams: %s', (version, streams) => {
  expect(decodeRows([dshHeader('a', 1, { version })]).events[0].facts).toMatchObject({ id: 'a', streams })
})

test('a later format is refused by name', () => {
  expect(() => decodeRows([dshHeader('a', 1, { version: 5 })])).toThrow(new UnknownFormatError('v5'))
})

test('a packed row counts at the time of its last chunk', () => {
  const { events } = decodeRows([{ type: 'text-chunks', seq0: 1, time0: 1000, data: { dt: [200, 300] } }])
  expect(events).toEqual([{ at: 1500, kind: 'heartbeat' }])
})

describe('results', () => {
  test.each([
    ['1 failed\r\n[exit code: 1]\r\n', 'failed'],
    ['[Command finished with exit code 2]', 'failed'],
    ['[Command finished with exit code 0]', 'ok'],
    ['(no output)\n[timed out after 2000ms]\n[killed by signal: SIGTERM]', 'failed'],
    ['[sandbox: file access denied under workspace-write mode]\n[exit code: 1]', 'denied'],
    ['the docs say "[exit code: 1]" on failure', 'ok'],
  ])('a command that printed %j is %s', (output, outcome) => {
    expect(decode(ran('c', 'make', output)).of('result')[0].outcome).toBe(outcome)
  })

  test('a file that holds a marker is no failure, and starts no job', () => {
    const { of } = decode(call('c', 'read', {}), result('c', 'started background job bash-1\n[exit code: 1]'))
    expect([of('result')[0].outcome, of('job-start')]).toEqual(['ok', []])
  })

  test('a rejected call is no failure', () => {
    const { of } = decode(
      bash('c', 'ls'),
      asked('c'),
      decided('c', 'rejected'),
      result('c', 'Error: rejected', true),
    )
    expect(of('result')[0].outcome).toBe('denied')
  })

  test('one that compaction logs again is not counted again', () => {
    const again = [[...result('c')[0], { surfaceOp: { op: 'replace' } }]]
    expect(decode(ran('c', 'ls'), again).of('result')).toHaveLength(1)
  })
})

test.each([
  [
    'early v4',
    [
      'user/message',
      { source: { kind: 'tool-jobs' }, content: [{ text: 'background job bash-7 (bash: make) finished' }] },
    ],
  ],
  ['later v4', ['job/settled', { jobId: 'bash-7' }]],
])('a timeout starts a job, which %s settles', (_, settling) => {
  const moved = '[still running after 60000ms; moved to background job bash-7]\nIt keeps running.'
  expect(withoutTimes(decode(ran('c', 'make', moved), [settling]).events.slice(-2))).toEqual([
    { kind: 'job-start', id: 'bash-7', label: 'make', wakes: true },
    { kind: 'job-end', id: 'bash-7' },
  ])
})

test.each([
  ['job_output', 'built\n[status: completed, exit code: 0]', 1],
  ['job_output', 'building\n[status: running]', 0],
  ['job_kill', 'requested cancellation of job bash-7', 1],
])('%s that says %j ends %i job', (tool, output, count) => {
  expect(decode(call('c', tool, { job_id: 'bash-7' }), result('c', output)).of('job-end')).toHaveLength(count)
})

test('a job that settles before its call returns is no background work', () => {
  const settled = [['job/settled', { jobId: 'bash-7', toolCall: { callId: 'c' } }]]
  expect(
    decode(bash('c', 'true'), settled, result('c', 'started background job bash-7')).of('job-start'),
  ).toEqual([])
})

test.each([
  ['continuable', undefined],
  ['one-shot', 'c'],
])('a %s sub-agent is known from the catalogue, whatever its tool is called', (mode, callId) => {
  const [started] = decode(call('c', 'review', {}), [
    ['subagent/catalog', { childId: 'k', label: 'Look', mode }],
  ]).of('subagent-start')
  expect([started.id, started.callId]).toEqual(['k', callId])
})

test('a reply with no token figures is still counted', () => {
  expect(decode(reply('Done')).of('usage')).toHaveLength(1)
})

test('under the policy never, nobody is asked', () => {
  expect(
    decode([['approval/policy', { policy: 'never' }]], bash('c', 'ls'), asked('c')).of('approval-asked'),
  ).toEqual([])
})

test("a provider's raw JSON gives its sentence", () => {
  const error = { code: 'ACCOUNT_QUOTA', message: '402 {"error":{"message":"Over quota","code":402}}' }
  expect(decode(turnFailed(error)).of('turn-end')[0].failure).toEqual({
    kind: 'quota',
    message: 'Over quota',
  })
})

test('a fork of a fork says nothing of either copied history', () => {
  const mark = [['session/end-seed', { inherited: true }]]
  const rows = [
    dshHeader('a', 5000, { isSeeded: true }),
    ...stamped([...prompt('first'), ...mark, ...prompt('second')], 2000),
    ...stamped([...mark, ...prompt('own')], 5001),
  ]
  expect(
    decodeRows(rows)
      .of('prompt')
      .map(({ text }) => text),
  ).toEqual(['own'])
})

test("a tool of the user's can be declared a shell", () => {
  const shellTools = [{ name: 'mcp__box__exec', argument: 'script', dialect: 'powershell' }]
  const { of } = decodeRows(stamped(call('c', 'mcp__box__exec', { script: 'dir' })), shellTools)
  expect(of('call')[0].call.commands).toEqual([{ text: 'dir', dialect: 'powershell' }])
})

test('no value in any field of a real row makes it throw', () => {
  const rows = ['dsh/code-mode-rm-rejected', 'dsh-v4/healthy', 'dsh-v4/http-500-fatal'].flatMap((name) =>
    recordedFrames(name).flat().slice(1),
  )
  const replace = (value, [step, ...path], by) => {
    const keys = typeof value === 'object' && value ? Object.keys(value) : []
    if (step === undefined || keys.length === 0) return by
    const key = keys[step % keys.length]
    return Object.assign(structuredClone(value), { [key]: replace(value[key], path, by) })
  }
  const property = fc.property(
    fc.constantFrom(...rows),
    fc.array(fc.nat(), { maxLength: 4 }),
    fc.jsonValue(),
    (row, path, by) => {
      expect(() => decodeRows([{ ...row, data: replace(row.data, path, by) }])).not.toThrow()
    },
  )
  fc.assert(property, { seed: 3, numRuns: 3000 })
})
