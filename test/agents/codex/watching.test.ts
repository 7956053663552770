import { closeSync, openSync, statSync, utimesSync, writeSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { beckon } from '../../support/cli.ts'
import { scratchFolder } from '../../support/scratch.ts'
import {
  answer,
  ask,
  call,
  childHeader,
  event,
  exited,
  header,
  idAt,
  item,
  output,
  row,
  START,
  settings,
  stillRunning,
  THREAD,
} from './rows.ts'
import { active, startServer } from './server.ts'
import { append, asLines, rolloutOf, watchHome } from './watching.ts'

const MINUTE = 60_000
const CHILD = idAt(0.5)

async function working(...rows) {
  const watch = await watchHome()
  watch.write(THREAD, header(), ask('Go'), ...rows)
  await watch.pass(1000)
  return watch
}

describe('waiting', () => {
  it('is raised by an open request for permissions', async () => {
    const { pass, notified } = await working(call('request_permissions', { reason: 'Use the network' }))
    await pass(6000)
    expect(notified()).toEqual(['waiting/approval'])
  })

  it.each([{ approval_policy: 'never' }, { approvals_reviewer: 'auto_review' }])(
    'is not inferred under %j',
    async (fields) => {
      const { pass, verdicts } = await working(settings(fields), call('exec_command', { cmd: 'rm -rf src' }))
      await pass(2 * MINUTE)
      expect(verdicts()).toEqual(['running/tool'])
    },
  )

  it('is not raised by a long command and its polls', async () => {
    const { write, pass, notified } = await working(
      call('exec_command', { cmd: 'make' }),
      output(stillRunning(7)),
    )
    for (let poll = 0; poll < 12; poll++) {
      write(THREAD, call('write_stdin', { session_id: 7, chars: '' }, `p${poll}`))
      await pass(MINUTE)
      write(THREAD, output(stillRunning(7), `p${poll}`))
    }
    expect(notified()).toEqual([])
  })

  it('is raised once at the end of a turn that left a dev server running', async () => {
    const { write, pass, notified, monitor } = await watchHome()
    const server = [call('exec_command', { cmd: 'npm run dev' }), output(stillRunning(7))]
    write(THREAD, header({ history_mode: 'paginated' }), ask('Go'), server, answer('Started'))
    await pass(6000)
    expect(monitor.snapshot().sessions[0].evidence.job).toBe('npm run dev')
    write(THREAD, item('CommandExecution', { id: 'c', process_id: '7', exit_code: 1 }))
    await pass(10 * MINUTE)
    expect(notified()).toEqual(['waiting/handed-back'])
  })

  it.skipIf(process.platform === 'win32')('is exact in a one-shot status', async () => {
    const home = scratchFolder()
    append(
      rolloutOf(home, THREAD),
      [header(), ask('Go'), call('exec_command', { cmd: 'rm -rf src' })],
      Date.now(),
    )
    await startServer(home, [{ id: THREAD, status: active('waitingOnApproval') }])
    const { stdout } = await beckon(['status', '--json'], { env: { CODEX_HOME: home } })
    expect(JSON.parse(stdout).sessions).toMatchObject([{ state: 'dangerous', evidence: { basis: 'exact' } }])
  })
})

describe('no alarm is raised', () => {
  it.each([
    [
      'by Esc',
      [call('exec_command', { cmd: 'make' }), output('aborted by user after 3s'), event('turn_aborted')],
      'idle/interrupted',
    ],
    ['by a final answer whose turn never ends', [answer('Done')[0]], 'idle/unknown'],
  ])('%s', async (_, rows, verdict) => {
    const { pass, verdicts, notified } = await working(rows)
    await pass(11 * MINUTE)
    expect(verdicts()).toEqual([verdict])
    expect(notified()).toEqual([])
  })

  it('by different searches that each find nothing', async () => {
    const miss = (word) => [call('exec_command', { cmd: `rg ${word}` }, word), output(exited(1), word)]
    const { verdicts } = await working(...['a', 'b', 'c', 'd'].map(miss))
    expect(verdicts()).toEqual(['running/working'])
  })

  it("by a sub-agent's copied history or its finishing, or by a guardian's", async () => {
    const { write, pass, verdicts, notified } = await working(call('wait_agent', {}))
    write(CHILD, childHeader(CHILD, { forked_from_id: THREAD }), header(), ask('Old', idAt(0)), answer('Old'))
    write(idAt(2), header({ id: idAt(2), source: { internal: 'guardian' } }), ask('Vet'), answer('Fine'))
    await pass(10_000)
    write(CHILD, ask('Task', idAt(11)), answer('Done'))
    await pass(10_000)
    expect(verdicts()).toEqual(['running/tool'])
    expect(notified()).toEqual([])
  })

  it('by waiting long on a sub-agent that is at work', async () => {
    const { write, pass, notified } = await working(
      item('SubAgentActivity', { kind: 'started', agent_thread_id: CHILD }),
    )
    write(CHILD, childHeader(CHILD), ask('Task'))
    for (let round = 0; round < 12; round++) {
      write(THREAD, call('wait_agent', {}, `w${round}`))
      write(CHILD, call('exec_command', { cmd: `make ${round}` }), output(exited(0)))
      await pass(3 * MINUTE)
      write(THREAD, output('{"timed_out":true}', `w${round}`))
    }
    await pass(1000)
    expect(notified()).toEqual([])
  })

  it("by a fork's copied history, nor is a thread listed before its first prompt", async () => {
    const { write, pass, verdicts } = await watchHome()
    write(THREAD, header())
    write(CHILD, header({ id: CHILD, forked_from_id: THREAD }), header(), ask('Old', idAt(0)), answer('Old'))
    await pass(MINUTE)
    expect(verdicts()).toEqual([])
  })
})

describe('a rollout is followed', () => {
  it('through a held-open descriptor, in half lines, with its modification time frozen', async () => {
    const { home, clock, pass, verdicts } = await working()
    const file = rolloutOf(home, THREAD)
    const { atime, mtime } = statSync(file)
    const descriptor = openSync(file, 'a')
    const text = asLines(answer('Done'), clock.now())
    for (const part of [text.slice(0, -20), text.slice(-20)]) {
      writeSync(descriptor, part)
      utimesSync(file, atime, mtime)
      await pass(6000)
    }
    closeSync(descriptor)
    expect(verdicts()).toEqual(['waiting/handed-back'])
  })

  it('past a line that an inline image has made huge', async () => {
    const image = [{ type: 'input_image', image_url: 'A'.repeat(5_000_000) }]
    const { pass, verdicts } = await working(call('view_image', {}), output(image), answer('Seen'))
    await pass(6000)
    expect(verdicts()).toEqual(['waiting/handed-back'])
  })

  it('in an old date folder as soon as its thread is resumed', async () => {
    const home = scratchFolder()
    const file = rolloutOf(home, THREAD, '2025/01/02')
    const longAgo = new Date('2025-01-02')
    append(file, [header(), ask('Old'), answer('Old')], longAgo)
    utimesSync(file, longAgo, longAgo)
    const { locks, pass, verdicts } = await watchHome(home)
    expect(verdicts()).toEqual([])
    locks.hold(THREAD)
    append(file, ask('Again'), START)
    await pass()
    expect(verdicts()).toEqual(['running/working'])
  })
})

it('says that a version is not understood once its items move, though tokens are still counted', async () => {
  const { write, pass, problems, notified } = await working()
  for (let step = 1; step <= 12; step++) {
    const usage = row('token_usage_record', { usage: { input_tokens: step } })
    write(THREAD, event('item_finished'), row('model_item', { type: 'call' }), usage)
    await pass(MINUTE)
  }
  expect(problems()).toMatchObject([{ code: 'not-understood', agent: 'codex', detail: '0.140.0' }])
  expect(notified()).toEqual([])
})
