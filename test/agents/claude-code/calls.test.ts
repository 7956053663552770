import { describe, expect, test } from 'vitest'
import { bash, call, decode, decodeRecorded, result, user } from './rows.ts'

const prompt = user(0, 'Fix the cart')
const callOf = (tool, input, options) =>
  decode([prompt, call(1, 'a', tool, input)], options).of('call')[0].call
const resultOf = (content, members) =>
  decode([prompt, bash(1, 'a', 'make'), result(2, 'a', content, members)]).of('result')[0]

describe('a call', () => {
  test.each([
    ['Bash', { command: 'make' }, 'shell', 'make', 150_000],
    ['Bash', { command: 'make', timeout: 600_000 }, 'shell', 'make', 630_000],
    ['Bash', { command: 'make', timeout: '300000' }, 'shell', 'make', 330_000],
    ['Bash', { command: 'sleep 30; gh run view' }, 'poll', 'sleep 30; gh run view', 150_000],
    ['Read', { file_path: '/a' }, 'read', '/a', 30_000],
    ['Edit', { file_path: '/a' }, 'write', '/a', 30_000],
    ['Grep', { pattern: 'x' }, 'read', 'x', 180_000],
    ['WebFetch', { url: 'https://example.com' }, 'web', 'https://example.com', 180_000],
    ['TaskOutput', { task_id: 'b1' }, 'poll', 'b1', undefined],
    ['Task', { description: 'Review' }, 'delegate', 'Review', undefined],
    ['TodoWrite', { todos: [] }, 'todo', '', undefined],
    ['AskUserQuestion', { questions: [{ question: 'Which?' }] }, 'question', 'Which?', undefined],
    ['ExitPlanMode', { plan: 'Do it' }, 'plan', 'Do it', undefined],
    ['mcp__db__query', { sql: 'select 1' }, 'other', 'select 1', undefined],
    ['constructor', {}, 'other', '', undefined],
  ])('of %s with %j is a %s', (tool, input, role, subject, pendingAfterMs) => {
    const found = callOf(tool, input)
    expect(found).toMatchObject({ id: 'a', tool, args: input, role, subject })
    expect(found.probablyPendingAfterMs).toBe(pendingAfterMs)
  })

  test('names the file that it writes', () => {
    expect(callOf('Write', { file_path: '/etc/hosts' }).writes).toEqual(['/etc/hosts'])
    expect(callOf('NotebookEdit', { notebook_path: '/a.ipynb' }).writes).toEqual(['/a.ipynb'])
    expect(callOf('Read', { file_path: '/etc/hosts' }).writes).toBeUndefined()
  })

  test('takes its dialect from the tool', () => {
    const shellTools = [{ name: 'mcp__box__run', argument: 'line', dialect: 'bash' }]
    expect(callOf('PowerShell', { command: 'rd /s a' }).commands).toMatchObject([{ dialect: 'powershell' }])
    expect(callOf('mcp__box__run', { line: 'ls' }, { shellTools }).commands).toEqual([
      { text: 'ls', dialect: 'bash' },
    ])
  })
})

describe('a result', () => {
  test('that was written first is sent after its call', () => {
    const { story, of } = decode([prompt, result(2, 'a', 'built'), bash(1, 'a', 'make')])
    expect(story).toEqual(['prompt', 'call', 'result ok'])
    expect(of('result')).toMatchObject([{ callId: 'a', text: 'built' }])
  })

  test('whose call never comes is dropped', () => {
    expect(decode([prompt, result(2, 'a', 'built'), bash(3, 'b', 'make')]).story).toEqual(['prompt', 'call'])
  })

  test.each([
    "The user doesn't want to proceed with this tool use.",
    "The user doesn't want to take this action right now.",
    'Exit code 137\n[Request interrupted by user for tool use]',
    '<tool_use_error>Sibling tool call errored</tool_use_error>',
    '<tool_use_error>Cancelled: parallel tool call Bash(make) errored</tool_use_error>',
    'Permission to use Bash with command make has been denied.',
    'Claude requested permissions to write to /a, but it was not granted.',
    'This command requires approval',
    "cat in '/etc' was blocked. For security, only the workspace may be read.",
  ])('is a denial for %j', (text) => {
    expect(resultOf(text, { isError: true }).outcome).toBe('denied')
  })

  test('is a denial wherever the row says so', () => {
    expect(resultOf('No', { isError: true, toolDenialKind: 'automode-blocked' }).outcome).toBe('denied')
    expect(decodeRecorded('print-mode-ended').of('result')).toMatchObject([{ outcome: 'denied' }])
  })

  test.each([
    [
      'Exit code 1\nPermission to use port 80 has been denied',
      'Exit code 1\nPermission to use port 80 has been denied',
    ],
    ['<tool_use_error>No such file</tool_use_error>', 'No such file'],
  ])('is a failure for %j', (content, text) => {
    expect(resultOf(content, { isError: true })).toMatchObject({ outcome: 'failed', text })
  })

  test('that only quotes a refusal is no denial', () => {
    expect(resultOf("The user doesn't want to proceed").outcome).toBe('ok')
  })

  test('tells one screenshot from another', () => {
    const shot = (data) => resultOf([{ type: 'image', source: { type: 'base64', data } }]).text
    expect(shot('AAAA')).toBe(shot('AAAA'))
    expect(shot('AAAA')).not.toBe(shot('AAAABBBB'))
  })
})
