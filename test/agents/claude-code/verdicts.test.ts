// Situations that other monitors are reported to get wrong, through the real monitor on real files.
import { describe, expect, test } from 'vitest'
import { startOwner, watchHome, writeStatus } from './home.ts'
import {
  bash,
  call,
  notification,
  request,
  result,
  SESSION,
  START,
  say,
  sidechain,
  system,
  user,
} from './rows.ts'

const prompt = user(0, 'Fix the cart')
const MINUTE = 60
const subagentLog = (id) => `${SESSION}/subagents/agent-${id}`
const delegate = (seconds, id) => call(seconds, id, 'Agent', { description: 'Review', prompt: 'Look' })

async function watchWithStatus(members) {
  const watch = await watchHome()
  const owner = await startOwner()
  const setStatus = (seconds, more) =>
    writeStatus(watch.home, owner, { statusUpdatedAt: START + seconds * 1000, ...more })
  setStatus(0, members)
  return { ...watch, setStatus }
}

describe('with no word from a status file', () => {
  test('a command is running until it is past its timeout, and then probably pending', async () => {
    const watch = await watchWithStatus({ status: undefined, pidDomain: 'linux:container:pid:[1]' })
    await watch.log([prompt, bash(1, 'a', 'make')])
    await watch.until(149)
    expect(watch.verdicts()).toEqual(['running/tool'])
    await watch.until(152)
    expect(watch.monitor.snapshot().sessions).toMatchObject([
      { reason: 'approval', evidence: { basis: 'inferred' } },
    ])
  })

  test('nothing is inferred in a mode that never asks', async () => {
    const watch = await watchHome()
    await watch.log([user(0, 'Go', { permissionMode: 'bypassPermissions' }), bash(1, 'a', 'rm -rf src')])
    await watch.until(11 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['running/tool'], []])
  })

  test('a reply with no stop reason is never stuck or waiting', async () => {
    const watch = await watchHome()
    await watch.log([prompt, say(1, 'Fixed', { stop: null })])
    await watch.until(20 * MINUTE)
    expect(watch.verdicts()).toEqual(['idle/unknown'])
    await watch.log([user(21 * MINUTE, '<command-name>/cost</command-name>')])
    await watch.until(22 * MINUTE)
    expect(watch.notified()).toEqual([])
  })

  test('a session with no process in sight stays, and is handed back once', async () => {
    const watch = await watchHome()
    await watch.log([prompt, say(1, 'Fixed')])
    await watch.log([system(3 * MINUTE, 'away_summary')])
    await watch.until(10 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['waiting/handed-back'], ['waiting/handed-back']])
  })

  test('Esc ends the turn in silence', async () => {
    const watch = await watchHome()
    await watch.log([
      prompt,
      bash(1, 'a', 'make'),
      user(2, [{ type: 'text', text: '[Request interrupted by user]' }]),
    ])
    await watch.until(15 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['idle/interrupted'], []])
  })
})

describe('with a status file', () => {
  test('a process that has had no prompt is not listed', async () => {
    const watch = await watchWithStatus({ status: 'waiting', waitingFor: 'dialog open' })
    await watch.log([user(1, '<command-name>/model</command-name>')])
    await watch.until(MINUTE)
    expect(watch.verdicts()).toEqual([])
  })

  test('an 11-minute command is running', async () => {
    const watch = await watchWithStatus({ status: 'busy' })
    await watch.log([prompt, bash(1, 'a', 'rm -rf build && make')])
    await watch.until(11 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['running/tool'], []])
  })

  test.each([
    ['an open edit', 'permission prompt', [call(1, 'a', 'Edit', { file_path: '/a' })], 'waiting/approval'],
    [
      'a question that is not on disk',
      'input needed',
      [bash(1, 'a', 'ls'), result(2, 'a', '')],
      'waiting/question',
    ],
  ])('%s waits from 5 s on, and is never stuck', async (_, waitingFor, rows, verdict) => {
    const watch = await watchWithStatus({ status: 'busy' })
    await watch.log([prompt, ...rows])
    await watch.until(3)
    watch.setStatus(3, { status: 'waiting', waitingFor })
    await watch.until(9)
    expect(watch.verdicts()).toEqual([verdict])
    await watch.until(20 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([[verdict], [verdict]])
  })

  test('Esc before any reply, which writes no row, ends the turn', async () => {
    const watch = await watchWithStatus({ status: 'busy' })
    await watch.log([prompt, request(1, 'a')])
    await watch.until(4)
    watch.setStatus(4, { status: 'idle' })
    await watch.until(15 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['idle/interrupted'], []])
  })

  test('/clear closes the old session without an alarm', async () => {
    const watch = await watchWithStatus({ status: 'busy' })
    await watch.log([prompt, request(1, 'a')])
    watch.setStatus(2, { status: 'idle', sessionId: 'next' })
    await watch.until(MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['idle/closed'], []])
  })
})

describe('sub-agents', () => {
  test('one whose log grows keeps its parent running, and its finish raises nothing', async () => {
    const watch = await watchHome()
    await watch.log([prompt, delegate(1, 'd')])
    await watch.log(sidechain([user(2, 'Look')], { agentId: 'a1' }), subagentLog('a1'))
    for (const at of [5, 10, 15].map((minutes) => minutes * MINUTE)) {
      const step = [bash(at, `c${at}`, `cat ${at}`), result(at, `c${at}`, `${at}`)]
      await watch.log(sidechain(step, { agentId: 'a1' }), subagentLog('a1'))
    }
    await watch.log(sidechain([say(16 * MINUTE, 'Fine')], { agentId: 'a1' }), subagentLog('a1'))
    await watch.until(17 * MINUTE)
    expect([watch.verdicts(), watch.notified()]).toEqual([['running/tool'], []])
  })

  test.each([
    ['beside it', async (watch, rows) => watch.log(sidechain(rows, { agentId: 'a1' }), 'agent-a1')],
    ['under it', async (watch, rows) => watch.log(sidechain(rows, { agentId: 'a1' }), subagentLog('a1'))],
    ['in its log', async (watch, rows) => watch.log(sidechain(rows))],
  ])('the approval of one that writes %s is its parent’s', async (_, write) => {
    const watch = await watchWithStatus({ status: 'busy' })
    await watch.log([prompt, delegate(1, 'd')])
    await write(watch, [user(2, 'Look'), bash(3, 'c', 'git reset --hard')])
    await watch.until(10)
    watch.setStatus(10, { status: 'waiting', waitingFor: 'permission prompt' })
    await watch.until(11)
    expect(watch.verdicts()).toEqual(['dangerous/destructive'])
  })

  test('a warm-up holds nothing back', async () => {
    const watch = await watchHome()
    await watch.log([prompt, say(1, 'Fixed')])
    await watch.log(sidechain([user(2, 'Warmup'), bash(3, 'c', 'ls')], { agentId: 'a1' }), 'agent-a1')
    await watch.until(15 * MINUTE)
    expect(watch.notified()).toEqual(['waiting/handed-back'])
  })
})

describe('background work', () => {
  const launched = (opening, toolUseResult) => [
    prompt,
    opening,
    result(2, 'a', '', { toolUseResult }),
    say(3, 'Started'),
  ]

  test.each([
    ['command', launched(bash(1, 'a', 'make'), { backgroundTaskId: 'x' })],
    ['sub-agent', launched(delegate(1, 'a'), { status: 'async_launched', agentId: 'x' })],
  ])('a turn that a %s resumes is handed back once', async (_, rows) => {
    const watch = await watchHome()
    await watch.log(rows)
    await watch.until(MINUTE)
    expect(watch.verdicts()).toEqual(['running/background'])
    await watch.log([user(90, notification('x')), say(95, 'Done')])
    await watch.until(10 * MINUTE)
    expect(watch.notified()).toEqual(['waiting/handed-back'])
  })

  test('a dev server does not hide the end of a turn for ever', async () => {
    const watch = await watchHome()
    await watch.log(launched(bash(1, 'a', 'npm run dev'), { backgroundTaskId: 'x' }))
    await watch.until(130)
    expect(watch.monitor.snapshot().sessions).toMatchObject([
      { reason: 'handed-back', evidence: { job: 'npm run dev' } },
    ])
  })
})

test('a fork of a turn that has just ended raises nothing', async () => {
  const watch = await watchHome()
  const copy = [prompt, say(1, 'Fixed', { requestSessionId: 'source' }), system(1, 'turn_duration')]
  await watch.log(copy)
  await watch.until(15 * MINUTE)
  expect(watch.notified()).toEqual([])
})

test('a log whose messages change shape is said to be not understood, and is never stuck', async () => {
  const watch = await watchHome()
  await watch.log([prompt])
  for (let step = 1; step <= 20; step++) {
    const rows = [bash(step * MINUTE, `c${step}`, 'make'), result(step * MINUTE, `c${step}`, '')]
    await watch.log([
      request(step * MINUTE, `r${step}`),
      ...rows.map((row) => ({ ...row, type: 'utterance', version: '3.0.0' })),
    ])
  }
  expect(watch.problems()).toMatchObject([{ code: 'not-understood', agent: 'claude-code', detail: '3.0.0' }])
  expect(watch.notified()).toEqual([])
})
