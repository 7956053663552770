// Work that goes on with nobody watching, through the real monitor on real files. Notifications are counted.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { beckon, jsonLines } from '../../support/cli.ts'
import { startOwner, watchHome, write, writeStatus } from './home.ts'
import {
  attachment,
  call,
  decode,
  FIXTURES,
  iso,
  notification,
  result,
  SESSION,
  START,
  say,
  sidechain,
  system,
  user,
} from './rows.ts'

const ONE_HAND_BACK = ['waiting/handed-back']
const prompt = user(0, 'Watch the deploy')
const ms = (seconds) => START + seconds * 1000
const use = (seconds, tool, input, toolUseResult) => [
  call(seconds, `${tool}${seconds}`, tool, input),
  result(seconds, `${tool}${seconds}`, `At ${seconds}`, { toolUseResult }),
]
const tick = (seconds) => [
  system(seconds, 'scheduled_task_fire'),
  user(seconds, '<command-message>loop</command-message>', { turnOrigin: 'scheduled' }),
]
const createJob = (cron, details) => use(1, 'CronCreate', { cron }, { id: 'j', recurring: true, ...details })

describe('one notification, at the real end', () => {
  test('of a self-paced loop of six ticks', async () => {
    const watch = await watchHome()
    const wakeAt = (seconds, due) => use(seconds, 'ScheduleWakeup', {}, { scheduledFor: ms(due) })
    await watch.log([prompt, ...wakeAt(1, 120), say(2, 'Back soon')])
    for (let at = 120; at < 720; at += 120) {
      await watch.until(at - 1)
      expect(watch.monitor.snapshot().sessions).toMatchObject([
        { reason: 'scheduled', evidence: { goesOnAt: ms(at) } },
      ])
      await watch.log([...tick(at), ...wakeAt(at + 1, at + 120), say(at + 2, 'Not yet')])
    }
    await watch.log([...tick(720), say(722, 'It is live')])
    await watch.until(1500)
    expect(watch.notified()).toEqual(ONE_HAND_BACK)
  })

  test('of a cron job of six ticks', async () => {
    const watch = await watchHome()
    await watch.log([prompt, ...createJob('* * * * *', { nextFireAt: ms(79) }), say(2, 'Set')])
    for (let at = 79; at < 379; at += 60) await watch.log([...tick(at), say(at + 1, 'Not yet')])
    await watch.until(378)
    expect(watch.monitor.snapshot().sessions[0].evidence.goesOnAt).toBe(ms(379))
    await watch.log([
      ...tick(379),
      ...use(380, 'CronDelete', { id: 'j' }, { id: 'j' }),
      say(381, 'It is live'),
    ])
    await watch.until(1200)
    expect(watch.notified()).toEqual(ONE_HAND_BACK)
  })

  test('of a Monitor with eight events', async () => {
    const watch = await watchHome()
    const armed = use(1, 'Monitor', { command: 'tail -f ci.log' }, { taskId: 'm', timeoutMs: 1_800_000 })
    await watch.log([prompt, ...armed, say(2, 'Watching')])
    for (let at = 200; at <= 1600; at += 200)
      await watch.log([user(at, notification('m', '')), say(at + 1, `Step ${at}`)])
    const expiry = '<task-notification><task-id>m</task-id><event>[Monitor expired after 30m]</event>'
    await watch.log([user(1801, expiry), say(1802, 'All passed')])
    await watch.until(1810)
    expect(watch.notified()).toEqual(ONE_HAND_BACK)
  })

  test.each([false, true])('of a team of three (in panes: %s)', async (inPanes) => {
    const watch = await watchHome()
    writeStatus(watch.home, await startOwner(), { status: inPanes ? 'busy' : undefined })
    write(join(watch.home, 'teams/crew/config.json'), JSON.stringify({ leadSessionId: SESSION }))
    const names = ['api', 'docs', 'web']
    const logOf = (name, rows) =>
      inPanes
        ? watch.log(
            rows.map((row) => ({ ...row, sessionId: name, teamName: 'crew', agentName: name })),
            name,
          )
        : watch.log(sidechain(rows, { agentId: name }), `${SESSION}/subagents/agent-${name}`)
    const spawns = names.flatMap((name, i) => {
      const agentId = inPanes ? `${name}@crew` : name
      return use(
        1 + i,
        'Agent',
        { name },
        { status: 'teammate_spawned', name, agentId, is_splitpane: inPanes },
      )
    })
    await watch.log([prompt, ...spawns])
    for (const name of names) {
      const work = call(4, name, 'Bash', { command: 'make', timeout: 1_200_000 })
      await logOf(name, [
        user(4, '<teammate-message teammate_id="team-lead">Go', { permissionMode: 'auto' }),
        work,
      ])
    }
    await watch.log([say(5, 'The team is at work')])
    // The last is silent for longer than a sub-agent with no log is awaited.
    for (const [name, at] of [
      ['api', 60],
      ['docs', 120],
      ['web', 900],
    ]) {
      await watch.until(at - 1)
      expect(watch.verdicts()).toEqual(['running/background'])
      await logOf(name, [result(at, name, 'ok'), say(at, 'Mine is done')])
      const idle = JSON.stringify({ type: 'idle_notification', timestamp: iso(at) })
      const message = `Another Claude session sent a message:\n<teammate-message teammate_id="${name}">\n${idle}\n`
      await watch.log([user(at + 1, message), say(at + 2, 'Noted')])
    }
    await watch.until(910)
    expect(watch.notified()).toEqual(ONE_HAND_BACK)
  })

  test('of a goal whose checks are slow', async () => {
    const watch = await watchHome()
    const status = (seconds, met) => attachment(seconds, { type: 'goal_status', met })
    await watch.log([
      status(0, false),
      user(0, '<local-command-stdout>Goal set: tests pass</local-command-stdout>'),
    ])
    await watch.log([say(1, 'One fixed')])
    await watch.log([
      user(30, 'Stop hook feedback:\nNo', { isMeta: true }),
      status(30, false),
      system(30, 'stop_hook_summary'),
    ])
    await watch.log([say(40, 'All fixed')])
    await watch.log([status(70, true), system(70, 'stop_hook_summary')])
    await watch.until(80)
    expect([watch.notified(), watch.monitor.snapshot().sessions[0].title]).toEqual([
      ONE_HAND_BACK,
      '/goal tests pass',
    ])
  })
})

describe('a cron job', () => {
  const timersOf = (...rows) =>
    decode([prompt, ...rows]).events.flatMap(({ kind, dueAt }) =>
      kind.startsWith('timer') ? (dueAt - START) / 1000 || 'end' : [],
    )

  test.each([
    ['ends at its tick if it does not recur', { recurring: false }, [600, 'end']],
    ['ends at a tick that comes early', { recurring: false, nextFireAt: ms(680) }, [680, 'end']],
    ['ends at the first tick past its age limit', { maxAgeMs: 60_000 }, [600, 'end']],
    ['that is daily keeps its time in any zone', {}, [600, 87_000]],
  ])('%s', (_name, details, expected) => {
    const created = createJob('7 3 * * *', { nextFireAt: ms(600), ...details })
    expect(timersOf(...created, say(2, 'Set'), ...tick(600))).toEqual(expected)
  })

  test('is cancelled at an exit', () => {
    const exit = attachment(9, { type: 'session_cron_carry', tasks: [] })
    expect(timersOf(...createJob('* * * * *', { nextFireAt: ms(60) }), exit)).toEqual([60, 'end'])
  })

  test('that cannot be read sets no timer', () => {
    expect(timersOf(...createJob('every day', {}))).toEqual([])
  })
})

test.each([
  [{ entrypoint: 'sdk-ts', permissionMode: 'dontAsk' }, true],
  [{ entrypoint: 'sdk-py', permissionMode: 'default', cwd: '/home/a/.memory/observer' }, true],
  [
    { entrypoint: 'sdk-ts', permissionMode: 'default', cwd: '/home/a/.worktrees/x', gitBranch: 'x' },
    undefined,
  ],
  [{ entrypoint: 'cli', permissionMode: 'dontAsk' }, undefined],
])("a session with %j is a plug-in's: %s", (members, expected) => {
  expect(decode([user(0, 'Note this', members)]).facts.drivenByProgram).toBe(expected)
})

describe('replayed', () => {
  async function alarmsIn(home) {
    const { stdout } = await beckon([
      'replay',
      '--json',
      '--until',
      '2027-01-01T00:00Z',
      join(FIXTURES, home),
    ])
    return jsonLines(stdout).filter(({ notify }) => notify)
  }

  test("a gateway's used-up quota is a lack of capacity, and says when it resets", async () => {
    const [{ at, cause, evidence }] = await alarmsIn('quota-cause')
    expect([cause, evidence.resetsAt - at]).toEqual(['capacity', 4 * 3_600_000])
  })

  test('a quota stop that three job notices hit again notifies once', async () => {
    expect(await alarmsIn('same-failure-renotifies')).toMatchObject([{ reason: 'turn-failed' }])
  })

  test('a recorded team in panes is one session, even after its config is deleted', async () => {
    const handBacks = (await alarmsIn('team-panes-all-done')).filter(({ reason }) => reason === 'handed-back')
    expect(handBacks).toMatchObject([{ evidence: { reply: 'All finished.' } }])
  })
})
