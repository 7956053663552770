import { describe, expect, it } from 'vitest'
import {
  ask,
  call,
  createDecoder,
  decode,
  event,
  exited,
  header,
  item,
  only,
  output,
  printed,
  recordedRollouts,
  response,
  START,
  script,
  settings,
  stillRunning,
} from './rows.ts'

const inTurn = (...rows) => decode([header(), ask('Go'), ...rows])
const callOf = (...rows) => only('call', inTurn(...rows)).at(-1).call
const resultOf = (...rows) => only('result', inTurn(...rows)).at(-1)
const PATCH =
  '*** Begin Patch\r\n*** Update File: a.js\r\n*** Move to: b.js\r\n+*** Add File: no\r\n*** Delete File: c.js\r\n'

describe('a call', () => {
  it.each([
    ['exec_command', { cmd: 'ls', workdir: 'src' }, { text: 'ls', dialect: 'bash', cwd: 'src' }],
    ['exec_command', { cmd: 'dir', shell: 'pwsh.exe' }, { text: 'dir', dialect: 'powershell' }],
    ['shell_command', { command: 'ls' }, { text: 'ls', dialect: 'bash' }],
    ['shell', { command: ['/bin/zsh', '-lc', 'ls | wc'] }, { text: 'ls | wc', dialect: 'bash' }],
    [
      'shell',
      { command: ['powershell.exe', '-NoProfile', '-Command', 'dir'] },
      { text: 'dir', dialect: 'powershell' },
    ],
    [
      'shell',
      { command: ['echo', "it's; rm -rf /"] },
      { text: `echo 'it'\\''s; rm -rf /'`, dialect: 'bash' },
    ],
  ])('of %s with %j has its command', (tool, args, command) => {
    expect(callOf(call(tool, args))).toMatchObject({
      role: 'shell',
      subject: command.text,
      commands: [command],
    })
  })

  it('runs in PowerShell on Windows, unless the session names another shell', () => {
    const dialectAfter = (...rows) =>
      only('call', decode([header({ cwd: 'C:\\app' }), ...rows, call('exec_command', { cmd: 'x' })]))[0].call
        .commands[0].dialect
    const text = '<environment_context>\n<shell>bash</shell>\n</environment_context>'
    expect(dialectAfter()).toBe('powershell')
    expect(dialectAfter(response('message', { role: 'user', content: [{ text }] }))).toBe('bash')
  })

  it.each([
    [call('write_stdin', { session_id: 1, chars: '' }), 'poll'],
    [call('write_stdin', { session_id: 1, chars: 'y\n' }), 'other'],
    [call('exec_command', { cmd: 'sleep 30; gh run view' }), 'poll'],
    [call('wait', { cell_id: '1' }), 'poll'],
    [call('wait_agent', {}), 'poll'],
    [call('spawn_agent', { message: 'Look' }), 'delegate'],
    [call('request_user_input', {}), 'question'],
    [call('request_user_input_async', {}), 'other'],
    [call('request_permissions', {}), 'permission'],
    [call('update_plan', {}), 'todo'],
    [call('view_image', { path: 'a.png' }), 'read'],
    [response('local_shell_call', { call_id: 'c', action: { command: ['ls'] } }), 'shell'],
    [script('text(await tools.write_stdin({ session_id: 1 }))'), 'poll'],
    [script('await tools.update_plan({}); await tools.write_stdin({ session_id: 1 })'), 'poll'],
    [script('await tools.write_stdin({ session_id: 1 }); await tools.exec_command({ cmd: "ls" })'), 'shell'],
    [script('await new Promise((done) => setTimeout(done, 20000))'), 'poll'],
    [script('text(1 + 1)'), 'other'],
  ])('%# has its role', (made, role) => {
    expect(callOf(made).role).toBe(role)
  })

  it('asks no permission of a user who has an automatic reviewer', () => {
    expect(
      callOf(settings({ approvals_reviewer: 'auto_review' }), call('request_permissions', {})).role,
    ).toBe('other')
  })

  it.each([
    response('custom_tool_call', { name: 'apply_patch', input: PATCH, call_id: 'c' }),
    call('apply_patch', { input: PATCH }),
    call('shell', { command: ['apply_patch', PATCH] }),
    script(`const patch = ${JSON.stringify(PATCH)}; text(await tools.apply_patch(patch))`),
  ])('%# that patches names the files', (made) => {
    expect(callOf(made)).toMatchObject({ role: 'write', writes: ['a.js', 'b.js', 'c.js'] })
  })

  it.each([
    [call('exec_command', { cmd: 'x' }), 40_000],
    [call('exec_command', { cmd: 'x', yield_time_ms: 1000 }), 31_000],
    [call('exec_command', { cmd: 'x', yield_time_ms: 600_000 }), 60_000],
    [call('shell_command', { command: 'x', timeout_ms: 600_000 }), 630_000],
    [call('apply_patch', { input: PATCH }), 30_000],
    [script('text(await tools.exec_command({ cmd: "x" }))'), 40_000],
    [script('text(await tools.exec_command({ cmd: load("x") }))'), 40_000],
    [script('await tools.exec_command({ cmd: "x" }); await tools.exec_command({ cmd: "y" })'), 60_000],
    [script('while (true) await tools.exec_command({ cmd: "x" })'), 60_000],
    [script('// @exec: {"yield_time_ms": 300000}\nawait tools.exec_command({ cmd: "x" })'), 330_000],
    [script('text(await tools.write_stdin({ session_id: 1 }))'), undefined],
    [call('write_stdin', { session_id: 1 }), undefined],
  ])('%# is probably pending only once it should have reported back', (made, ms) => {
    expect(callOf(made).probablyPendingAfterMs).toBe(ms)
  })

  it("of the user's own shell tool has its command", () => {
    const decoder = createDecoder([{ name: 'mcp__box__run', argument: 'line', dialect: 'bash' }])
    const made = response('function_call', {
      namespace: 'mcp__box',
      name: 'run',
      arguments: '{"line":"ls"}',
      call_id: 'c',
    })
    expect(only('call', decode([made], decoder))[0].call.commands).toEqual([{ text: 'ls', dialect: 'bash' }])
  })

  it('that polls is about the command that it waits on', () => {
    const calls = only('call', decode(recordedRollouts('approved-force-push-running')[0]))
    expect(calls.map(({ call }) => call.role)).toEqual(['shell', 'poll', 'poll', 'poll'])
    expect(new Set(calls.map(({ call }) => call.subject))).toEqual(new Set(['git push --force origin main']))
  })

  it('that opens a page which the log does not name is unlike the one before', () => {
    const open = response('web_search_call', { action: { type: 'open_page' } })
    const [first, second] = only('call', inTurn(open, open))
    expect(first.call.role).toBe('web')
    expect(first.call.args).not.toEqual(second.call.args)
  })
})

describe('a result', () => {
  const ls = call('exec_command', { cmd: 'ls' })

  it.each([
    [exited(0, 'a\n'), 'ok', 'a\n'],
    [exited(2, 'no'), 'failed', 'no'],
    [
      exited(0, 'aborted by user\nProcess exited with code 1'),
      'ok',
      'aborted by user\nProcess exited with code 1',
    ],
    [`Command: sh -c 'cat <<E\nOutput:\nExit code: 0\nE'\n${exited(1, 'no')}`, 'failed', 'no'],
    ['Exit code: 1\nWall time: 0.2 seconds\nTotal output lines: 9\nOutput:\nno', 'failed', 'no'],
    [
      'Exit code: 124\nWall time: 10 seconds\nOutput:\ncommand timed out after 10012 milliseconds',
      'failed',
      'command timed out',
    ],
    ['{"output":"no","metadata":{"exit_code":1,"duration_seconds":0.1}}', 'failed', 'no'],
    [stillRunning(7), 'ok', ''],
    ['Wall time: 1.5 seconds\nOutput:\n{"a":1}', 'ok', '{"a":1}'],
  ])('%j is %s', (text, outcome, clean) => {
    expect(resultOf(ls, output(text))).toMatchObject({ callId: 'c', outcome, text: clean })
  })

  it.each([
    ['apply_patch verification failed: no such line', 'failed'],
    ['failed to parse function arguments: EOF', 'failed'],
    ['write_stdin failed: Unknown process id 3', 'failed'],
    ['aborted by user after 4.3s', 'denied'],
    ['Wall time: 4.3 seconds\naborted by user', 'denied'],
    ['exec command rejected by user', 'denied'],
    ['exec_command failed: CreateProcess { message: "Rejected(\\"blocked by policy\\")" }', 'denied'],
    ['Plan updated', 'ok'],
  ])('%j is %s', (text, outcome) => {
    expect(resultOf(ls, output(text)).outcome).toBe(outcome)
  })

  it('of a silent failure differs from one command to the next', () => {
    const textOf = (cmd) => resultOf(call('exec_command', { cmd }), output(exited(1))).text
    expect(textOf('rg a')).not.toBe(textOf('rg b'))
  })

  it('is no failure when the model stops its own command', () => {
    const stop = call('write_stdin', { session_id: 7, chars: '\u0003' })
    expect(resultOf(stop, output(exited(130))).outcome).toBe('ok')
  })

  it('differs between two pictures', () => {
    const textOf = (image_url) =>
      resultOf(call('view_image', {}), output([{ type: 'input_image', image_url }])).text
    expect(textOf('data:a')).not.toBe(textOf('data:bb'))
  })

  it('fails where only the MCP row says so', () => {
    const end = event('mcp_tool_call_end', { call_id: 'c', result: { Ok: { isError: true } } })
    expect(resultOf(call('mcp__a__b', {}), end, output('No such issue')).outcome).toBe('failed')
  })

  it('is dropped when its call was never read', () => {
    expect(only('result', inTurn(output(exited(1))))).toEqual([])
  })
})

describe("a script's result", () => {
  const run = script('text((await tools.exec_command({ cmd: "npm test" })).output)')
  const ended = (exit_code, started_at_ms = START) =>
    item('CommandExecution', { id: 'exec-1', process_id: '7', exit_code }, { started_at_ms })
  const done = output(printed('completed', 'FAIL'))

  it('fails with its command, though the script completed', () => {
    expect(resultOf(run, ended(1), done)).toMatchObject({ outcome: 'failed', text: 'FAIL' })
  })

  it('does not fail when another of its commands worked', () => {
    expect(resultOf(run, ended(1), ended(0), done).outcome).toBe('ok')
  })

  it('fails with a background command only if it polls that', () => {
    const poll = script('text((await tools.write_stdin({ session_id: 7 })).output)')
    expect(resultOf(run, ended(1, START - 5000), done).outcome).toBe('ok')
    expect(resultOf(poll, ended(1, START - 5000), done).outcome).toBe('failed')
  })

  it('is free of chunk ids and wall times, however it prints them', () => {
    const record = (n) => ({ chunk_id: `a${n}`, wall_time_seconds: n / 7, exit_code: 1, output: 'FAIL' })
    const print = (value) => resultOf(run, output(printed('completed', JSON.stringify(value))))
    expect(print(record(1))).toMatchObject({ outcome: 'failed', text: 'FAIL' })
    expect(print([{ value: record(1) }]).text).toBe(print([{ value: record(2) }]).text)
  })

  it('fails when the script throws, but not when its command is refused', () => {
    expect(resultOf(run, output(printed('failed', 'Script error:\nReferenceError'))).outcome).toBe('failed')
    expect(only('result', decode(recordedRollouts('exec-mode-ended')[0])).at(-1).outcome).toBe('denied')
  })
})

describe('a command that outlives its call', () => {
  const jobsOf = (events) => events.filter(({ kind }) => kind.startsWith('job'))

  it('is a job that wakes nothing, until its end is logged', () => {
    expect(jobsOf(decode(recordedRollouts('background-finished')[0]))).toMatchObject([
      { kind: 'job-start', label: 'sleep 20', wakes: false },
      { kind: 'job-end' },
    ])
  })

  it('is no job if it ended before its output was written', () => {
    const end = item('CommandExecution', { id: 'c', process_id: '7', exit_code: 0 })
    const rows = [
      header({ history_mode: 'paginated' }),
      call('exec_command', { cmd: 'x' }),
      end,
      output(stillRunning(7)),
    ]
    expect(jobsOf(decode(rows))).toEqual([])
  })

  it('is no job in a log that would not show its end', () => {
    expect(jobsOf(inTurn(call('exec_command', { cmd: 'x' }), output(stillRunning(7))))).toEqual([])
  })
})
