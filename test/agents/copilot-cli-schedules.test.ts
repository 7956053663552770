// Scheduled prompts, through the real monitor on real files. Notifications are counted.
import { expect, test } from 'vitest'
import { HOUR } from '../../src/engine/time.ts'
import { recordedHome } from '../support/recorded-home.ts'
import { playLog } from './shared/played-log.ts'

const HANDED_BACK = 'waiting/handed-back'
const SCHEDULED = 'running/scheduled'
const START = Date.parse('2027-01-05T09:10:00Z')
const ms = (seconds) => START + seconds * 1000

const row = (seconds, type, data = {}) => ({ type, data, timestamp: new Date(ms(seconds)).toISOString() })
const prompt = (seconds, more = {}) => row(seconds, 'user.message', { content: 'Watch the deploy', ...more })
const tick = (seconds, delivery = 'idle') => prompt(seconds, { source: 'schedule-1', delivery })
const create = (seconds, data) => row(seconds, 'session.schedule_created', { id: 1, ...data })
const every = (seconds, interval) => create(seconds, { intervalMs: interval * 1000, recurring: true })
const cancel = (seconds) => row(seconds, 'session.schedule_cancelled', { id: 1 })
const reply = (seconds) => [
  row(seconds, 'assistant.turn_start'),
  row(seconds, 'assistant.message', { content: 'Not yet.' }),
  row(seconds, 'assistant.turn_end'),
]

function play(...rows) {
  const recording = recordedHome('copilot-cli/loop-ended')
  const header = row(0, 'session.start', recording.rows()[0].data)
  return playLog('copilot-cli', recording, [header, prompt(0), ...rows.flat()])
}

test.each(['loop-ended', 'paced-loop-ended'])('the recording %s notifies once', async (name) => {
  const recording = recordedHome(`copilot-cli/${name}`)
  const watch = await playLog('copilot-cli', recording, recording.rows())
  expect(watch.pauses.slice(-2)).toEqual([SCHEDULED, SCHEDULED])
  await watch.pass(HOUR)
  expect(watch.notified()).toEqual([HANDED_BACK])
})

test('an interval counts from the end of its tick', async () => {
  const watch = await play(every(1, 3600), reply(2), tick(3601), reply(3700))
  expect([watch.goesOnAt(), watch.notified()]).toEqual([ms(7300), []])
})

test.each([
  ['a delay', { intervalMs: 60_000 }],
  ['a time', { at: ms(61) }],
])('a prompt that runs once, after %s, hands back though it is then cancelled', async (_, when) => {
  const watch = await play(
    create(1, { ...when, recurring: false }),
    reply(2),
    tick(61),
    reply(62),
    cancel(63),
  )
  expect([watch.pauses, watch.notified()]).toEqual([[SCHEDULED], [HANDED_BACK]])
  expect(watch.changes.map(({ session }) => session.reason)).not.toContain('interrupted')
})

test.each([
  ['Etc/UTC', '2027-01-05T18:00:00Z'],
  ['Asia/Kolkata', '2027-01-05T12:30:00Z'],
])('a cron schedule goes by the clocks of %s', async (tz, due) => {
  const watch = await play(create(1, { cron: '0 18 * * *', tz, recurring: true }), reply(2))
  expect(watch.goesOnAt()).toBe(Date.parse(due))
})

test('a schedule that the user removes raises nothing', async () => {
  const watch = await play(every(1, 60), reply(2), cancel(30))
  expect([watch.verdicts(), watch.notified()]).toEqual([['idle/interrupted'], []])
})

test.each([
  ['cuts into', [prompt(50), tick(61, 'steering'), ...reply(62)]],
  ['is queued behind', [prompt(50), ...reply(62), tick(62, 'queued'), ...reply(63)]],
])("a tick that %s the user's later turn does not hold its answer", async (_, turn) => {
  const watch = await play(every(1, 60), reply(2), turn, tick(123), reply(124))
  expect([watch.verdicts(), watch.notified()]).toEqual([[SCHEDULED], [HANDED_BACK]])
})

test('a tick that cuts into the turn that set it is set again', async () => {
  const steer = prompt(30, { delivery: 'steering' })
  const watch = await play(every(1, 60), steer, tick(61, 'steering'), reply(62))
  expect([watch.goesOnAt(), watch.notified()]).toEqual([ms(122), []])
})

test('a tick that never comes is stuck', async () => {
  const watch = await play(every(1, 60), reply(2))
  await watch.pass(HOUR)
  expect(watch.notified()).toEqual(['stuck/wake-overdue'])
})

test('after an exit no tick is awaited, until one comes', async () => {
  const exit = [every(1, 60), ...reply(2), row(20, 'session.shutdown')]
  expect((await play(exit)).verdicts()).toEqual(['idle/closed'])
  const watch = await play(exit, row(100, 'session.resume'), tick(3600), reply(3601))
  expect([watch.verdicts(), watch.notified()]).toEqual([[SCHEDULED], []])
})

test('a schedule with no valid time holds nothing', async () => {
  const watch = await play(create(1, { cron: 'soon', tz: 'Nowhere' }), reply(2))
  expect(watch.notified()).toEqual([HANDED_BACK])
})
