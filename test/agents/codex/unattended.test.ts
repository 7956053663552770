import { describe, expect, it } from 'vitest'
import {
  answer,
  ask,
  call,
  decode,
  event,
  header,
  item,
  only,
  response,
  START,
  script,
  settings,
} from './rows.ts'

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
