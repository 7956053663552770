import { describe, expect, test } from 'vitest'
import {
  attachment,
  bash,
  call,
  decode,
  decodeRecorded,
  iso,
  notification,
  result,
  SESSION,
  say,
  sidechain,
  system,
  user,
} from './rows.ts'

const prompt = user(0, 'Fix the cart')
const delegate = (seconds, id, task) => call(seconds, id, 'Task', { description: `Do ${task}`, prompt: task })
const enqueue = (seconds, content) => ({
  type: 'queue-operation',
  operation: 'enqueue',
  timestamp: iso(seconds),
  content,
})

describe('a background command', () => {
  const started = (members = {}) => [
    prompt,
    bash(1, 'a', 'npm run dev'),
    result(2, 'a', '', { toolUseResult: { backgroundTaskId: 'b1' }, ...members }),
  ]

  test('wakes the agent, except in releases that never did', () => {
    expect(decodeRecorded('background-running').of('job-start')).toMatchObject([
      { label: 'sleep 20', wakes: true },
    ])
    expect(decode(started({ version: '2.0.42' })).of('job-start')).toMatchObject([{ wakes: false }])
  })

  test('that ends after the turn starts a new one, which is no prompt', () => {
    const { story } = decode([
      ...started(),
      say(3, 'Started'),
      enqueue(9, notification('b1')),
      user(9, notification('b1')),
    ])
    expect(story.slice(-3)).toEqual(['turn-end completed', 'job-end', 'turn-start'])
  })

  test('that ends during the turn ends once, and starts none', () => {
    const attached = attachment(4, { type: 'queued_command', prompt: notification('b1') })
    expect(decode([...started(), enqueue(3, notification('b1')), attached]).story.slice(-2)).toEqual([
      'job-start',
      'job-end',
    ])
  })

  test.each([
    ['TaskStop', { task_id: 'b1' }, 1],
    ['BashOutput', { shellId: 'b1', status: 'completed' }, 1],
    ['TaskOutput', { task: { task_id: 'b1', status: 'failed' } }, 1],
    ['TaskOutput', { task: { task_id: 'b1', status: 'running' } }, 0],
  ])('after %s tells %j has %i ends', (tool, toolUseResult, ends) => {
    const { of } = decode([...started(), call(3, 'b', tool, {}), result(4, 'b', '', { toolUseResult })])
    expect(of('job-end')).toHaveLength(ends)
  })

  test('that is a monitor outlasts the events that it reports', () => {
    const { story } = decode([
      prompt,
      call(1, 'a', 'Monitor', { command: 'tail -f log' }),
      result(2, 'a', '', { toolUseResult: { taskId: 'm1' } }),
      say(3, 'Watching'),
      user(9, notification('m1', '')),
    ])
    expect(story.slice(3)).toEqual(['job-start', 'text', 'turn-end completed', 'turn-start', 'job-start'])
  })
})

describe('a sub-agent with a log of its own', () => {
  test('has the id that its parent announces', () => {
    const parent = decodeRecorded('subagent-finished', '06e2')
    const child = decodeRecorded('subagent-finished', 'agent-')
    expect(child.facts.parentId).toBe(parent.facts.id)
    expect(parent.of('subagent-start')).toMatchObject([{ id: child.facts.id, label: 'Check the build' }])
    expect(parent.of('subagent-end')).toMatchObject([{ id: child.facts.id }])
    expect(child.story.at(-1)).toBe('turn-end completed')
    expect(child.events.every(({ subagentId }) => subagentId === undefined)).toBe(true)
  })

  test('in the foreground is named by its result, or sooner by its progress', () => {
    const done = result(9, 'a', 'ok', { toolUseResult: { status: 'completed', agentId: 'a1' } })
    const progress = {
      type: 'progress',
      parentToolUseID: 'a',
      data: { type: 'agent_progress', agentId: 'a1' },
    }
    const opening = [prompt, delegate(1, 'a', 'x')]
    expect(decode([...opening, done]).story.slice(2)).toEqual(['result ok', 'subagent-start', 'subagent-end'])
    expect(decode([...opening, progress, progress, done]).story.slice(2)).toEqual([
      'subagent-start',
      'result ok',
      'subagent-end',
    ])
  })

  test('can be killed, and set going again', () => {
    const { story } = decode([
      prompt,
      delegate(1, 'a', 'x'),
      result(2, 'a', '', { toolUseResult: { status: 'async_launched', agentId: 'a1' } }),
      system(3, 'agents_killed'),
      call(4, 'b', 'SendMessage', { to: 'a1' }),
      result(5, 'b', '', { toolUseResult: { success: true, resumedAgentId: 'a1' } }),
    ])
    expect(story.filter((kind) => kind.startsWith('subagent'))).toEqual([
      'subagent-start',
      'subagent-end',
      'subagent-start',
    ])
  })

  test('ends even if its start was left unread', () => {
    const { of } = decode([prompt, 'skip', enqueue(9, notification('a1', 'completed', 'Agent "x" finished'))])
    expect(of('subagent-end')).toMatchObject([{ id: 'a1' }])
  })

  test.each([
    ['a warm-up', 'a1', [user(0, 'Warmup'), bash(1, 'a', 'ls')]],
    ['a warm-up with no prompt', 'a1', [say(0, 'Ready', { stop: null, version: '2.0.55' })]],
    [
      'a suggestion of what to type',
      'aprompt_suggestion-1f',
      [user(0, 'Suggest'), say(1, 'Run it', { stop: null })],
    ],
  ])('shows no activity if it is %s', (_, agentId, rows) => {
    const { story, facts } = decode(sidechain(rows, { agentId }), { file: `agent-${agentId}.jsonl` })
    expect(facts).toMatchObject({ id: agentId, parentId: SESSION })
    expect(story).toEqual([])
  })
})

describe('sub-agents that write into their parent’s log', () => {
  test('are told apart, and tied to the calls that gave their tasks', () => {
    const one = sidechain([user(2, 'one'), bash(3, 'c1', 'ls one'), result(5, 'c1', '')], {
      cwd: '/elsewhere',
    })
    const two = sidechain([user(2, 'two'), bash(4, 'c2', 'ls two'), say(6, 'Done')])
    const { events, of, facts } = decode([
      prompt,
      delegate(1, 'a', 'one'),
      delegate(1, 'b', 'two'),
      ...[two[0], one[0], one[1], two[1], one[2], two[2]],
      result(7, 'b', 'Done'),
    ])
    const kindsOf = (id) =>
      events.filter(({ subagentId, kind }) => subagentId === id && kind !== 'usage').map(({ kind }) => kind)
    expect(of('subagent-start')).toMatchObject([
      { id: 'b', callId: 'b', label: 'Do two', subagentId: undefined },
      { id: 'a', callId: 'a', label: 'Do one', subagentId: undefined },
    ])
    expect(kindsOf('a')).toEqual(['prompt', 'call', 'result'])
    expect(kindsOf('b')).toEqual(['prompt', 'call', 'text', 'turn-end'])
    expect(of('subagent-end')).toMatchObject([{ id: 'b' }])
    expect(facts.cwd).toBe('/srv/shop')
  })

  test('leave a session that opens with a warm-up a session', () => {
    const { story, facts } = decode([...sidechain([user(0, 'Warmup'), say(1, 'Ready')]), user(5, 'Go')], {
      file: 'log.jsonl',
    })
    expect(story).toEqual(['prompt'])
    expect([facts.id, facts.parentId]).toEqual([SESSION, undefined])
  })
})
