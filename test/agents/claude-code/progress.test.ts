// Rows that tell whether a call or a turn is really under way.
import { describe, expect, test } from 'vitest'
import { bash, call, decode, notification, request, result, say, system, user } from './rows.ts'

const prompt = user(0, 'Fix the build')
const started = (id) => ({ type: 'call-started', toolUseId: id, name: 'Bash', input: { command: 'make' } })

describe('a call', () => {
  test('runs from its `call-started` row, even while its reply is held back', () => {
    const { story, of } = decode([prompt, request(1, 'a'), started('a')])
    expect(story).toEqual(['prompt', 'request', 'call', 'call-running'])
    expect(of('call')[0].call).toMatchObject({ timeoutMs: 120_000, commands: [{ cwd: '/srv/shop' }] })
  })

  test.each([
    [[started('a'), bash(1, 'a', 'make'), result(2, 'a', '')]],
    [[bash(1, 'a', 'make'), started('a'), result(2, 'a', '')]],
    [[started('a'), result(2, 'a', ''), bash(1, 'a', 'make')]],
  ])('counts once, in whichever order its rows come (%#)', (rows) => {
    expect(decode([prompt, ...rows]).story).toEqual(['prompt', 'call', 'call-running', 'result ok'])
  })

  test('runs once it reports progress', () => {
    const progress = { type: 'progress', parentToolUseID: 'a', data: { type: 'bash_progress' } }
    const { story } = decode([prompt, bash(1, 'a', 'make'), progress, progress])
    expect(story).toEqual(['prompt', 'call', 'call-running'])
  })

  test('that the safety check could not rule on is marked so', () => {
    const refused = result(2, 'a', 'Not run', { isError: true, toolDenialKind: 'automode-unavailable' })
    const { of } = decode([prompt, bash(1, 'a', 'make'), refused])
    expect(of('result')).toMatchObject([{ outcome: 'denied', unchecked: true }])
  })
})

describe('no turn stays open', () => {
  const cutOff =
    'Exit code 137\n\nThis command was cut off: it was killed while Claude Code was shutting down.'
  test.each([
    ['a slash command that was answered locally', [user(0, '/status'), system(0, 'local_command')]],
    ['a withdrawn prompt, once there is an away summary', [prompt, system(180, 'away_summary')]],
    [
      'a command that quitting cut off',
      [prompt, bash(1, 'a', 'make'), result(2, 'a', cutOff, { isError: true })],
    ],
  ])('after %s', (_name, rows) => {
    expect(decode(rows).story.at(-1)).toBe('turn-end interrupted')
  })

  test.each(['Unknown skill: deplyo', notification('b1', 'stopped')])('after %j', (text) => {
    expect(decode([user(0, text)]).story).toEqual([])
  })
})

test('a local command while the model works leaves the turn open', () => {
  const rows = [user(0, '/review'), request(1, 'a'), system(2, 'local_command')]
  expect(decode(rows).story).toEqual(['prompt', 'request'])
})

test('an older release may end a turn on its last to-do, with no row', () => {
  const todos = (status) => call(2, 't', 'TodoWrite', { todos: [{ status }] })
  const lastOf = (status) =>
    decode([prompt, say(1, 'Fixed', { stop: null }), todos(status), result(2, 't', 'Saved')]).events.at(-1)
  expect(lastOf('completed')).toMatchObject({ kind: 'text', mayEndTurn: true })
  expect(lastOf('in_progress')).toMatchObject({ kind: 'result' })
})

test('the branch is a fact, and `HEAD` is none', () => {
  expect(decode([user(0, 'Go', { gitBranch: 'fix/cart' })]).facts.branch).toBe('fix/cart')
  expect(decode([user(0, 'Go', { gitBranch: 'HEAD' })]).facts.branch).toBeUndefined()
})
