import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { layout } from '../../../src/agents/codex/layout.ts'
import { isHeader } from '../../../src/agents/codex/rollout/decoder.ts'
import {
  answer,
  ask,
  at,
  call,
  createDecoder,
  decode,
  event,
  factsOf,
  header,
  item,
  only,
  output,
  recordedRollouts,
  response,
  row,
  START,
  settings,
  THREAD,
} from './rows.ts'

const story = (events) => events.map(({ kind }) => kind).filter((kind) => kind !== 'facts')

describe('the layout', () => {
  const { classifyFile, classifyFolder } = layout

  it('enters only the date folders', () => {
    expect([['2026'], ['2026', '12', '31']].map(classifyFolder)).toEqual(['shared', 'shared'])
    expect([['tmp'], ['2026', '12', '31', '01']].map(classifyFolder)).toEqual([undefined, undefined])
  })

  it('prefers a plain rollout to its compressed form, and takes nothing else', () => {
    const [plain, packed, other] = ['', '.zst', '.tmp'].map((end) => classifyFile([`rollout-a.jsonl${end}`]))
    expect(packed.name).toBe(plain.name)
    expect(plain.generation).toBeGreaterThan(packed.generation)
    expect(other).toBeUndefined()
  })
})

it('recognises a rollout by its header', () => {
  expect([header(), { type: 'session', id: 'a' }, { type: 'session_meta' }].map(isHeader)).toEqual([
    true,
    false,
    false,
  ])
})

describe('a recorded turn', () => {
  const [rows] = recordedRollouts('healthy-turn-ended')
  const events = decode(rows)

  it('gives each thing once, though the log doubles it', () => {
    const step = ['text', 'call', 'usage', 'result', 'request']
    expect(story(events)).toEqual([
      ...['turn-start', 'prompt', 'request', 'reasoning', 'heartbeat'],
      ...[step, step, step].flat(),
      ...['text', 'usage', 'turn-end'],
    ])
    expect(only('prompt', events)[0].text).toBe('Add a notes file')
  })

  it("counts tokens to Codex's own total", () => {
    const total = only('usage', events).reduce(
      (sum, { tokens }) => sum + Object.values(tokens).reduce((a, b) => a + b),
      0,
    )
    expect(total).toBe(
      rows.findLast(({ type }) => type === 'token_usage_record').payload.thread_token_usage.total_tokens,
    )
    expect(only('usage', events)[0].tokens).toEqual({ input: 500, cacheRead: 500, cacheWrite: 0, output: 50 })
  })

  it('tells its facts', () => {
    expect(factsOf(events)).toEqual({
      id: rows[0].payload.id,
      branch: 'main',
      limit: { usedPercent: 42, resetsAt: 1798697149000 },
      cwd: '/tmp/demo/web-app',
      version: '0.169.0',
      model: 'gpt-6.1-sol',
      contextWindow: 258_400,
      headless: false,
      approvals: 'unlogged',
    })
  })
})

describe("a turn's end", () => {
  it.each([
    ['pending-plan', { outcome: 'plan' }],
    ['rejected-rm-rf', { outcome: 'interrupted' }],
    ['http-429-fatal', { outcome: 'failed', failure: { kind: 'rate-limit' } }],
  ])('in %s is %j', (home, end) => {
    expect(only('turn-end', decode(recordedRollouts(home)[0]))).toMatchObject([end])
  })

  it.each([
    ['usage_limit_exceeded', '', 'quota'],
    ['context_window_exceeded', '', 'context'],
    ['unauthorized', '', 'access'],
    ['internal_server_error', '', 'overloaded'],
    [{ http_connection_failed: { http_status_code: 529 } }, '', 'overloaded'],
    [{ http_connection_failed: { http_status_code: null } }, '', 'network'],
    ['other', 'unexpected status 401 Unauthorized', 'access'],
    ['other', 'stream disconnected before completion: reason: max_output_tokens', 'output-limit'],
    ['a_new_code', '', 'other'],
  ])('on %j %j is a failure of kind %s', (codex_error_info, message, kind) => {
    const events = decode([ask('Go'), event('task_complete', { error: { message, codex_error_info } })])
    expect(events.at(-1)).toMatchObject({ outcome: 'failed', failure: { kind, message } })
  })

  it('takes an error from the row before, unless the model went on', () => {
    const error = event('error', { message: 'No' })
    expect(decode([ask('Go'), error, event('task_complete')]).at(-1).outcome).toBe('failed')
    expect(decode([ask('Go'), error, answer('Done')]).at(-1).outcome).toBe('completed')
  })

  it('may be a final answer, but not a question that lets work go on', () => {
    expect(only('text', decode([ask('Go'), answer('Done')]))[0].mayEndTurn).toBe(true)
    expect(only('text', decode(recordedRollouts('async-question')[0]))[0].mayEndTurn).toBe(false)
  })

  it('that never came shows a resume', () => {
    const events = decode([
      header(),
      ask('Go'),
      call('exec_command', {}),
      header(),
      ask('Again'),
      output('late'),
    ])
    expect(story(events).slice(-3)).toEqual(['resumed', 'turn-start', 'prompt'])
  })
})

describe('an early rollout, which marks no turns', () => {
  const exchange = (message) => [
    event('user_message', { message: '<environment_context>', kind: 'environment_context' }),
    event('user_message', { message, kind: 'plain' }),
    event('agent_reasoning', { text: 'Hm' }),
    event('agent_message', { message: 'Done' }),
    response('reasoning'),
    response('message', { role: 'assistant', content: [{ text: 'Done' }] }),
  ]

  it('may end on any reply, and has ended by the next prompt', () => {
    const events = decode([header(), exchange('One'), exchange('Two')])
    const turn = ['prompt', 'request', 'reasoning', 'text']
    expect(story(events)).toEqual([...turn, 'turn-end', ...turn])
    expect(events.at(-1).mayEndTurn).toBe(true)
  })
})

it('counts a repeated token count once, and an estimate not at all', () => {
  const count = (total_tokens, input_tokens) =>
    event('token_count', {
      info: { total_token_usage: { total_tokens }, last_token_usage: { input_tokens } },
    })
  const events = decode([
    event('token_count', { info: null }),
    count(10, 10),
    count(10, 10),
    count(20, 10),
    count(99, 0),
  ])
  expect(only('usage', events).map(({ tokens }) => tokens.input)).toEqual([10, 10])
})

it.each([
  [{ approval_policy: 'never' }, 'never'],
  [{ approvals_reviewer: 'guardian_subagent' }, 'never'],
  [{ approval_policy: { granular: { sandbox_approval: false, rules: false } } }, 'never'],
  [{ approval_policy: { granular: { sandbox_approval: true, rules: false } } }, 'unlogged'],
  [{ approval_policy: undefined }, 'unlogged'],
])('under %j has approvals %s', (fields, approvals) => {
  expect(factsOf(decode([settings(fields)])).approvals).toBe(approvals)
})

it('knows a headless run', () => {
  expect(factsOf(decode(recordedRollouts('exec-mode-ended')[0])).headless).toBe(true)
})

it('notes a compaction once, and not the copies in it', () => {
  const rows = [
    row('compacted', { replacement_history: [call('shell', {}).payload] }),
    event('context_compacted'),
    item('ContextCompaction'),
  ]
  expect(decode(at(5, rows))).toEqual([{ kind: 'compaction', phase: 'end', at: START + 5000 }])
})

describe('format drift', () => {
  const knows = (each) => createDecoder().decode(each, () => {})

  it('is not found in recorded rows', () => {
    const rows = ['healthy-turn-ended', 'pending-plan', 'subagent-pending-rm-rf']
      .flatMap(recordedRollouts)
      .flat()
    expect(rows.filter((each) => !knows(each))).toEqual([])
  })

  it.each([
    row('entry', {}),
    event('item_done'),
    item('Message'),
    event('item_completed'),
    response('tool_use'),
    { id: THREAD },
  ])('is noticed in %j', (each) => expect(knows(each)).toBe(false))
})

it('never throws, whatever takes the place of a field', () => {
  const rows = [
    'healthy-turn-ended',
    'pending-plan',
    'subagent-pending-rm-rf',
    'http-429-fatal',
    'exec-mode-ended',
  ]
    .flatMap(recordedRollouts)
    .flat()
    .concat(
      ask('Go'),
      answer('Done'),
      call('shell', { command: ['ls'] }),
      output('x'),
      event('error', { message: '' }),
    )
  const spoil = (value, path, junk) => {
    const keys = typeof value === 'object' && value !== null ? Object.keys(value) : []
    if (path.length === 0 || keys.length === 0) return junk
    const key = keys[path[0] % keys.length]
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
      [key]: spoil(value[key], path.slice(1), junk),
    })
  }
  const spoiled = fc
    .tuple(fc.constantFrom(...rows), fc.array(fc.nat(), { maxLength: 3 }), fc.jsonValue({ maxDepth: 2 }))
    .map(([each, path, junk]) => ({ ...each, payload: spoil(each.payload, path, junk) }))
  const isOrderly = (log) => {
    const calls = new Set()
    for (const each of decode(log)) {
      if (each.kind === 'call') calls.add(each.call.id)
      if (each.kind === 'result') expect(calls).toContain(each.callId)
      if ('text' in each) expect(each.text).toBeTypeOf('string')
    }
  }
  fc.assert(fc.property(fc.array(spoiled, { maxLength: 60, size: 'max' }), isOrderly), {
    seed: 3,
    numRuns: 500,
  })
})
