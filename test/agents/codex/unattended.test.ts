import { describe, expect, it } from 'vitest'
import { eventually } from './home.ts'
import {
  answer,
  ask,
  call,
  decode,
  event,
  header,
  item,
  only,
  recordedRollouts,
  response,
  START,
  script,
  settings,
  THREAD,
} from './rows.ts'
import { recordedThreads, startServer } from './server.ts'
import { copyOfRecorded, watchHome } from './watching.ts'

const injected = (text) => response('message', { role: 'user', content: [{ text }] })
const callOf = (...rows) => only('call', decode([header(), ask('Go'), ...rows]))[0].call

describe('a script that waits for the user', () => {
  it.each([
    ['message_user__request_user_input({questions: [{question: "Which?"}]})', 'question', 'Which?'],
    ['permissions__request_permissions({reason: "To write"})', 'permission', 'To write'],
  ])('calls %s', (code, role, subject) => {
    expect(callOf(script(`text(await tools.${code})`))).toMatchObject({ role, subject })
  })

  it.each([
    'await tools.mcp__tracker__create({})',
    'await tools.view_image({path: "a"}); await tools.message_user__request_user_input({})',
  ])('is known by its silence: %s', (code) => {
    expect(callOf(script(code)).probablyPendingAfterMs).toBe(60_000)
  })
})

it.each([
  [true, 'permission'],
  [false, 'other'],
])('a granular policy with request_permissions %s makes the call a %s', (request_permissions, role) => {
  const granular = { sandbox_approval: !request_permissions, rules: false, request_permissions }
  expect(callOf(settings({ approval_policy: { granular } }), call('request_permissions', {})).role).toBe(role)
})

it('a goal is a prompt when it is set, and a continuation in each later turn', () => {
  const round = [
    event('task_started', { turn_attribution: { turn_trigger: 'goal' } }),
    injected('<codex_internal_context source="goal">'),
    ...answer('Going on'),
  ]
  const set = event('thread_goal_updated', { goal: { status: 'active', objective: 'pass', tokensUsed: 0 } })
  const events = decode([header(), set, round, round, round])
  expect(only('prompt', events)).toMatchObject([{ text: '/goal pass' }])
  expect(only('continuation', events)).toHaveLength(2)
})

it("each of a Stop hook's objections counts once", () => {
  const objection = [injected('<hook_prompt>No</hook_prompt>'), item('HookPrompt')]
  expect(only('continuation', decode([header(), ask('Go'), objection, objection]))).toHaveLength(2)
})

it('a usage limit resets when the last used-up window does', () => {
  const window = (used_percent, hours) => ({ used_percent, resets_at: START / 1000 + hours * 3600 })
  const resetOf = (primary, secondary) => {
    const limits = event('token_count', { rate_limits: { primary, secondary } })
    const end = event('task_complete', { error: { codex_error_info: 'usage_limit_exceeded' } })
    return only('turn-end', decode([header(), ask('Go'), limits, end]))[0].failure.resetsAt
  }
  expect(resetOf(window(100, 1), window(60, 50))).toBe(START + 3_600_000)
  expect(resetOf(window(100, 1), window(100, 50))).toBe(START + 180_000_000)
  expect(resetOf(window(99, 1), null)).toBeUndefined()
})

// Node has no Unix sockets on Windows.
it.skipIf(process.platform === 'win32').each([
  ['mcp-pending', 'approval', 'mcp__tracker__create_ticket Release'],
  ['permissions-pending', 'approval', 'The report goes outside the project.'],
  ['question-in-script', 'question', 'Which database should I use?'],
])('the socket and the script of the recording %s give an exact %s', async (name, reason, subject) => {
  const home = copyOfRecorded(name)
  await startServer(home, recordedThreads(home))
  const now = Date.parse(recordedRollouts(name)[0].at(-1).timestamp) + 10_000
  const { pass, monitor } = await watchHome(home, { now })
  await eventually(async () => {
    await pass()
    const evidence = { basis: 'exact', call: { subject } }
    expect(monitor.snapshot().sessions).toMatchObject([{ owner: 'alive', reason, evidence }])
  })
})

describe('notifications', () => {
  async function after(...turns) {
    const watch = await watchHome()
    watch.write(THREAD, header())
    for (const rows of turns) {
      watch.write(THREAD, ...rows)
      await watch.pass(90_000)
    }
    return watch
  }

  it('come from an automation only when its reply asks for one', async () => {
    const beat = (decision) => [
      ask('<heartbeat><instructions>Look</instructions></heartbeat>'),
      answer(`<heartbeat><decision>${decision}</decision><message>It is live.</message></heartbeat>`),
    ]
    const { notified, monitor } = await after(beat('DONT_NOTIFY'), beat('DONT_NOTIFY'), beat('NOTIFY'))
    expect(notified()).toEqual(['waiting/handed-back'])
    expect(monitor.snapshot().sessions[0].evidence.reply).toBe('It is live.')
  })

  it.each([{ started_at: START / 1000 - 86_400 }, { turn_id: 'external-import-turn-1' }])(
    'come for no imported turn (%j), but for the next real one',
    async (marks) => {
      const imported = [
        event('task_started', marks),
        event('user_message', { message: 'Old' }),
        answer('Old'),
      ]
      expect((await after(imported, [ask('Go on'), answer('Done')])).notified()).toEqual([
        'waiting/handed-back',
      ])
    },
  )

  it('tell a question that does not block once', async () => {
    const question = item('AgentMessage', { delivery: 'async', questions: [{ title: 'Which?' }] })
    const { notified, verdicts } = await after(
      [ask('Go'), question],
      [call('sleep', { duration_ms: 3_600_000 })],
    )
    expect([notified(), verdicts()]).toEqual([['waiting/question'], ['waiting/question']])
  })
})
