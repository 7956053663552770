import { describe, expect, it } from 'vitest'
import {
  answer,
  ask,
  at,
  call,
  childHeader,
  createDecoder,
  decode,
  event,
  factsOf,
  header,
  idAt,
  item,
  only,
  output,
  recordedRollouts,
  response,
  THREAD,
} from './rows.ts'

const promptsOf = (events) => only('prompt', events).map(({ text }) => text)
const count = (total_tokens) =>
  event('token_count', {
    info: { total_token_usage: { total_tokens }, last_token_usage: { input_tokens: 5 } },
  })

describe('a recorded sub-agent', () => {
  const [parent, child] = recordedRollouts('subagent-pending-rm-rf').map((rows) => decode(rows))

  it('has its own id, which its parent announces', () => {
    const { id, parentId } = factsOf(child)
    expect(parentId).toBe(factsOf(parent).id)
    expect(only('subagent-start', parent)).toMatchObject([{ id, label: 'check_build' }])
  })

  it("leaves out its copy of the parent's history", () => {
    expect(promptsOf(child)).toEqual(['/root/check_build'])
    expect(only('call', child).map(({ call }) => call.subject)).toEqual([
      'sleep 15',
      'rm -rf /tmp/demo/web-app/build',
    ])
    expect(only('turn-end', child)).toEqual([])
  })
})

describe('a sub-agent ends, once,', () => {
  const activity = (kind) =>
    item('SubAgentActivity', { kind, agent_thread_id: 'kid', agent_path: '/root/kid' })
  const spawn = [call('spawn_agent', {}), output('{"agent_id":"kid","nickname":"Ada"}')]
  const waited = (status) => [call('wait_agent', {}), output(JSON.stringify({ status: { kid: status } }))]
  const notice =
    '<subagent_notification>\n{"agent_path":"kid","status":{"errored":"x"}}\n</subagent_notification>'

  it.each([
    ['on its activity row', activity('started'), activity('completed')],
    [
      'on its answer',
      activity('started'),
      response('agent_message', { author: '/root/kid', content: [{ text: 'Message Type: FINAL_ANSWER\n' }] }),
    ],
    ['when a wait returns its reply', spawn, waited({ completed: 'Done' })],
    [
      'when it is closed',
      spawn,
      [call('close_agent', { target: 'kid' }), output('{"previous_status":"running"}')],
    ],
    ['on a notification', spawn, response('message', { role: 'user', content: [{ text: notice }] })],
  ])('%s', (_, start, end) => {
    expect(only('subagent-end', decode([start, waited('running')]))).toEqual([])
    const events = decode([start, end, end])
    expect(only('subagent-end', events)).toMatchObject([{ id: 'kid' }])
    expect(promptsOf(events)).toEqual([])
  })
})

describe("Codex's own threads", () => {
  it.each([
    { source: { internal: 'guardian' }, parent_thread_id: 'p' },
    { source: { subagent: { other: 'guardian' } }, parent_thread_id: 'p' },
    { source: { subagent: 'memory_consolidation' } },
    { source: { subagent: 'review' } },
  ])('give nothing but an id: %j', (fields) => {
    expect(decode([header(fields), ask('Vet this'), answer('Fine')])).toMatchObject([
      { facts: { id: THREAD } },
    ])
  })

  it('do not include a review, which is a sub-agent of the thread that asked', () => {
    const events = decode([header({ source: { subagent: 'review' }, parent_thread_id: 'p' }), ask('Review')])
    expect(factsOf(events).parentId).toBe('p')
    expect(promptsOf(decode([event('entered_review_mode', { user_facing_hint: 'my changes' })]))).toEqual([
      '/review my changes',
    ])
  })
})

describe('a fork with replayed history', () => {
  const fork = header({ id: idAt(100), forked_from_id: THREAD })
  const copy = (turnId) => [
    header(),
    ...ask('Old', turnId),
    call('exec_command', { cmd: 'ls' }),
    count(50),
    ...answer('Old'),
  ]
  const own = (turnId) => [...ask('New', turnId), count(50)]
  const rest = at(105, event('agent_message', { message: 'Hm' }), count(55), answer('New'))

  it.each([
    ['at once', [at(100, fork, copy(idAt(1)), own(idAt(100))), rest]],
    [
      'after a copy that took seconds',
      [at(100, fork, ask('Older', idAt(1))), at(103, copy(idAt(2)), own(idAt(103))), rest],
    ],
    ['at once, with ids that hold no time', [at(100, fork, copy('1'), own('2')), rest]],
    ['later, with ids that hold no time', [at(100, fork, copy('1')), at(104, own('2')), rest]],
    [
      'though only a second header shows the fork',
      [at(100, header({ id: idAt(100) }), copy(idAt(1)), own(idAt(100))), rest],
    ],
  ])('gives only its own turn, begun %s', (_, rows) => {
    const events = decode(rows)
    expect(factsOf(events).id).toBe(idAt(100))
    expect(factsOf(events).parentId).toBeUndefined()
    expect(promptsOf(events)).toEqual(['New'])
    expect(['call', 'usage', 'turn-end'].map((kind) => only(kind, events).length)).toEqual([0, 1, 1])
  })

  it('gives nothing before its first turn', () => {
    expect(decode(at(100, childHeader(idAt(100), { forked_from_id: THREAD }), copy('1')))).toHaveLength(1)
  })

  it('is past its copy when reading skips far ahead', () => {
    const decoder = createDecoder()
    decode(at(100, fork, ask('Old', idAt(1))), decoder)
    decoder.skipAhead()
    expect(only('call', decode(at(900, call('exec_command', { cmd: 'ls' })), decoder))).toHaveLength(1)
  })
})
