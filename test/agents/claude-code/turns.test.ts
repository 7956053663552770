import { describe, expect, test } from 'vitest'
import {
  attachment,
  bash,
  decode,
  decodeRecorded,
  reply,
  request,
  result,
  SESSION,
  START,
  say,
  synthetic,
  system,
  user,
} from './rows.ts'

const prompt = user(0, 'Fix the cart')

describe('a turn', () => {
  test('of the real program has its requests, calls and tokens, each once', () => {
    const { of, facts, unknown } = decodeRecorded('clean-exit')
    expect(unknown).toEqual([])
    expect(facts).toMatchObject({
      cwd: '/tmp/demo/web-app',
      title: 'port-change',
      version: '2.1.328',
      headless: false,
    })
    expect(of('prompt').map(({ text }) => text)).toEqual(['Change the port to 8080'])
    expect(of('call').map(({ call }) => call.tool)).toEqual(['Bash', 'Read', 'Edit', 'Bash'])
    expect(of('result').map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'ok', 'ok'])
    expect(of('reasoning')).toMatchObject([{ text: 'I should look around first.' }])
    expect(of('request')).toHaveLength(4)
    expect(of('usage').map(({ tokens }) => tokens.output)).toEqual([50, 50, 50, 50])
    expect(of('turn-end')).toMatchObject([{ outcome: 'completed' }])
    expect(of('compaction')).toMatchObject([{ phase: 'end' }])
  })

  test('ends on its answer, not on reasoning that carries the stop reason', () => {
    const thinking = reply(1, { type: 'thinking', thinking: 'Hm' }, { stop: 'end_turn', id: 'm' })
    expect(decode([prompt, thinking]).story).toEqual(['prompt', 'reasoning'])
    expect(decode([prompt, thinking, say(9, 'Fixed', { id: 'm' })]).of('turn-end')).toMatchObject([
      { at: START + 9000 },
    ])
  })

  test('may be over after text with no stop reason', () => {
    const { of } = decode([prompt, say(1, 'Looking', { stop: 'tool_use' }), say(2, 'Fixed', { stop: null })])
    expect(of('text').map(({ mayEndTurn }) => mayEndTurn)).toEqual([false, true])
    expect(of('turn-end')).toEqual([])
  })

  test.each([
    ['its duration', system(3, 'turn_duration')],
    ['a stop hook', system(3, 'stop_hook_summary')],
  ])('with no stop reason is shown to be complete by %s', (_, row) => {
    expect(decode([prompt, say(2, 'Fixed', { stop: null }), row]).of('turn-end')).toMatchObject([
      { outcome: 'completed' },
    ])
  })

  test('with no stop reason is not handed back when the user returns to it', () => {
    const rows = [prompt, say(2, 'Fixed', { stop: null }), user(60, '<command-name>/cost</command-name>')]
    expect(decode([...rows, user(70, 'Thanks')]).story).toEqual(['prompt', 'text', 'prompt'])
  })

  test('goes on when a stop hook objects', () => {
    const feedback = user(3, 'Stop hook feedback:\ntests fail', { isMeta: true })
    const { story } = decode([prompt, say(2, 'Fixed'), feedback, system(3, 'stop_hook_summary')])
    expect(story).toEqual(['prompt', 'text', 'turn-end completed', 'turn-start', 'continuation'])
  })

  test('that nothing announced is opened by its reply', () => {
    expect(decode([say(2, 'Nightly check done')]).story).toEqual(['turn-start', 'text', 'turn-end completed'])
  })

  test('stopped before any reply is ended by the next prompt', () => {
    const { story } = decode([prompt, request(1, 'a'), user(60, 'Never mind', { promptSource: 'typed' })])
    expect(story).toEqual(['prompt', 'request', 'turn-end interrupted', 'prompt'])
  })

  test('is steered, not ended, by words typed while it runs', () => {
    const queued = attachment(3, { type: 'queued_command', prompt: 'Add a test too', commandMode: 'prompt' })
    const { story } = decode([prompt, bash(1, 'a', 'make'), result(2, 'a', ''), queued])
    expect(story).toEqual(['prompt', 'call', 'result ok', 'prompt'])
  })

  test.each(['[Request interrupted by user]', '[Request interrupted by user for tool use]'])(
    'ends at %s',
    (text) => {
      expect(decode([prompt, user(1, [{ type: 'text', text }])]).story).toEqual([
        'prompt',
        'turn-end interrupted',
      ])
    },
  )

  test('that was cut off is ended by a local command', () => {
    const exit = user(900, '<command-name>/exit</command-name>')
    expect(decode([prompt, bash(1, 'a', 'make'), result(2, 'a', ''), exit]).story.at(-1)).toBe(
      'turn-end interrupted',
    )
  })

  test('that a resume finds open is ended, and no new one begins', () => {
    const resume = user(900, [{ type: 'text', text: 'Continue from where you left off.' }], { isMeta: true })
    const { story } = decode([prompt, resume, synthetic(900, 'No response requested.')])
    expect(story).toEqual(['prompt', 'turn-end interrupted', 'resumed'])
  })

  test('whose call a kill left open is ended by the result that the resume supplies', () => {
    const supplied = result(900, 'a', 'unknown outcome', { isError: true, toolDenialKind: 'interrupted' })
    const { story } = decode([
      prompt,
      bash(1, 'a', 'make'),
      supplied,
      synthetic(900, 'No response requested.'),
    ])
    expect(story).toEqual(['prompt', 'call', 'result denied', 'turn-end interrupted'])
  })
})

describe('a prompt', () => {
  test.each([
    user(1, '<command-name>/clear</command-name>'),
    user(1, '<local-command-stdout>Set model</local-command-stdout>'),
    user(1, '<bash-input>ls</bash-input>'),
    user(1, '<bash-stdout>src</bash-stdout>'),
    user(1, '<system-reminder>Renamed</system-reminder>'),
    user(1, 'Caveat: local commands follow', { isMeta: true }),
    user(1, 'So far the user asked for', { isCompactSummary: true }),
  ])('is not $message.content', (row) => {
    expect(decode([row])).toMatchObject({ story: [], unknown: [] })
  })

  test.each([
    [
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
      '/review 12',
    ],
    [
      [
        { type: 'text', text: '<ide_selection>lines 1-2</ide_selection>' },
        { type: 'text', text: 'Why?' },
      ],
      'Why?',
    ],
    [[{ type: 'image', source: {} }], ''],
    ['<div> is misaligned', '<div> is misaligned'],
  ])('is the user’s own words in %j', (content, text) => {
    expect(decode([user(0, content)]).of('prompt')).toMatchObject([{ text }])
  })
})

describe('facts', () => {
  test('name the session first, after its file where that is a session id', () => {
    const other = '99999999-2222-4333-8444-555555555555'
    expect(decode([prompt], { file: 'renamed.jsonl' }).events[0].facts.id).toBe(SESSION)
    expect(decode([prompt], { file: `/p/${other}.jsonl` }).events[0].facts.id).toBe(other)
  })

  test('are sent only when they change', () => {
    expect(decode([prompt, say(1, 'a'), user(2, 'b'), say(3, 'c')]).of('facts')).toHaveLength(2)
  })

  test('keep the workspace when the shell moves, and give its folder to the command', () => {
    const { facts, of } = decode([prompt, { ...bash(1, 'a', 'rm -r out'), cwd: '/tmp/build' }])
    expect(facts.cwd).toBe('/srv/shop')
    expect(of('call')[0].call.commands).toEqual([{ text: 'rm -r out', dialect: 'bash', cwd: '/tmp/build' }])
  })

  test('prefer the user’s title to a generated one', () => {
    const generated = (aiTitle) => ({ type: 'ai-title', sessionId: SESSION, aiTitle })
    const custom = { type: 'custom-title', sessionId: SESSION, customTitle: 'Mine' }
    expect(decode([generated('One'), generated('Two')]).facts.title).toBe('Two')
    expect(decode([generated('One'), custom, generated('One')]).facts.title).toBe('Mine')
  })

  test.each([
    ['bypassPermissions', 'never'],
    ['auto', 'never'],
    ['dontAsk', 'never'],
    ['acceptEdits', 'unlogged'],
    ['default', 'unlogged'],
  ])('take mode %s for approvals %s', (permissionMode, approvals) => {
    const change = { type: 'permission-mode', sessionId: SESSION, permissionMode }
    expect(decode([user(0, 'Go', { permissionMode: 'auto' }), change]).facts.approvals).toBe(approvals)
  })

  test('call `claude -p` headless, but not an editor', () => {
    expect(decodeRecorded('print-mode-ended').facts.headless).toBe(true)
    expect(decode([user(0, 'Go', { entrypoint: 'claude-vscode' })]).facts.headless).toBe(false)
  })
})
