// Loops and reminders, through the real monitor on real files. Notifications are counted.
import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { HOUR } from '../../../src/engine/time.ts'
import { recordedHome } from '../../support/recorded-home.ts'
import { playLog } from '../shared/played-log.ts'

const HANDED_BACK = 'waiting/handed-back'
const SCHEDULED = 'running/scheduled'
/** In local time, as cron expressions are. */
const START = new Date(2027, 0, 5, 9, 10).getTime()
const iso = (seconds) => new Date(START + seconds * 1000).toISOString()

const row = (seconds, type, part, more = {}) => ({
  timestamp: iso(seconds),
  type,
  message: { parts: [part] },
  ...more,
})
const prompt = (seconds) => row(seconds, 'user', { text: 'Watch the deploy' })
const say = (seconds, text = 'Not yet.') => row(seconds, 'assistant', { text })
const tick = (seconds, displayText = 'Cron: Check') =>
  row(seconds, 'user', { text: 'Check' }, { subtype: 'cron', systemPayload: { displayText } })
const use = (seconds, name, args, output, status = 'success') => [
  row(seconds, 'assistant', { functionCall: { id: `c${seconds}`, name, args } }),
  row(
    seconds,
    'tool_result',
    { functionResponse: { id: `c${seconds}`, response: { output } } },
    { toolCallResult: { status } },
  ),
]
const createJob = (seconds, id, cron, { text = 'Check', kind = 'recurring job', more = '' } = {}) =>
  use(seconds, 'cron_create', { cron, prompt: text }, `Scheduled ${kind} ${id} (${cron}). ${more}`)
const deleteJob = (seconds, id) => use(seconds, 'cron_delete', { id }, `Cancelled job ${id}.`)
const wakeUp = (seconds, id, due, more = '') =>
  use(seconds, 'loop_wakeup', {}, `Scheduled loop wakeup ${id}.\n${more}Scheduled for: ${iso(due)} (in 60s).`)

function play(...rows) {
  const recording = recordedHome('qwen-code/loop-ended')
  const { sessionId, cwd, version } = recording.rows()[0]
  const whole = [prompt(0), ...rows.flat()].map((each) => ({ sessionId, cwd, version, ...each }))
  return playLog('qwen-code', recording, whole)
}

test.each(['loop-ended', 'paced-loop-ended'])('the recording %s notifies once', async (name) => {
  const recording = recordedHome(`qwen-code/${name}`)
  const watch = await playLog('qwen-code', recording, recording.rows())
  expect(new Set(watch.pauses)).toEqual(new Set([SCHEDULED]))
  await watch.pass(HOUR)
  expect(watch.notified()).toEqual([HANDED_BACK])
})

test('a job whose ticks come 14 minutes late notifies once', async () => {
  const ticks = [3840, 14_640].map((at) => [tick(at), say(at + 1)])
  const watch = await play(createJob(1, 'a', '0 1-22/3 * * *'), say(2), ...ticks)
  expect([watch.pauses, watch.notified()]).toEqual([[SCHEDULED, SCHEDULED], []])
  expect(watch.goesOnAt()).toBe(new Date(2027, 0, 5, 16).getTime())
})

test('a loop that was quit is not awaited after a resume, of which the log says nothing', async () => {
  const watch = await play(createJob(1, 'a', '30 * * * *'), say(2))
  expect(watch.verdicts()).toEqual([SCHEDULED])
  const runtime = { pid: 1, hostname: 'elsewhere', started_at: watch.clock.now() / 1000 }
  writeFileSync(watch.log.replace(/jsonl$/, 'runtime.json'), JSON.stringify(runtime))
  await watch.pass(2 * HOUR)
  expect([watch.verdicts(), watch.notified()]).toEqual([['idle/interrupted'], []])
})

test('a reminder that fires early is used up', async () => {
  const reminder = createJob(1, 'a', '30 9 * * *', { kind: 'one-shot task' })
  const watch = await play(reminder, say(2), tick(1120), say(1121))
  expect([watch.pauses, watch.notified()]).toEqual([[SCHEDULED], [HANDED_BACK]])
})

test('a job hands back at its first tick past its age limit', async () => {
  const job = createJob(1, 'a', '* * * * *', { more: 'Auto-expires after 0.001 days.' })
  const watch = await play(job, say(2), tick(60), say(61), tick(120), say(121))
  expect([watch.pauses, watch.notified()]).toEqual([[SCHEDULED, SCHEDULED], [HANDED_BACK]])
})

test.each([
  ['a long prompt', 'x'.repeat(50), `Cron: ${'x'.repeat(40)}`],
  ['no task', '<<autonomous-loop>>', 'Cron: Autonomous loop tick'],
])('the tick of a job with %s is known by its label', async (_, text, label) => {
  const watch = await play(createJob(1, 'a', '* * * * *', { text }), say(2), tick(60, label), say(61))
  expect([watch.verdicts(), watch.notified()]).toEqual([[SCHEDULED], []])
})

test('a job that went with an earlier process does not hold the end of its successor', async () => {
  const watch = await play(
    [...createJob(1, 'old', '* * * * *'), say(2)],
    [prompt(200), ...createJob(201, 'new', '* * * * *'), say(202)],
    [tick(240), say(241), tick(300), ...deleteJob(301, 'new'), say(302)],
  )
  expect(watch.notified()).toEqual([HANDED_BACK])
})

test("a job does not hold the answer to the user's later prompt", async () => {
  const watch = await play(createJob(1, 'a', '* * * * *'), say(2), prompt(20), say(21), tick(60), say(61))
  expect([watch.verdicts(), watch.notified()]).toEqual([[SCHEDULED], [HANDED_BACK]])
})

test('a wake-up replaces the last, and can be deleted', async () => {
  const rows = [...wakeUp(1, 'a', 60), ...wakeUp(2, 'b', 600, 'Replaced pending wakeup a.\n')]
  expect((await play(rows, say(3))).goesOnAt()).toBe(START + 600_000)
  expect((await play(rows, deleteJob(3, 'b'), say(4))).notified()).toEqual([HANDED_BACK])
})

test('Esc cancels a wake-up', async () => {
  const stopped = use(2, 'run_shell_command', { command: 'make' }, '', 'cancelled')
  const notice = row(30, 'user', { text: '' }, { subtype: 'notification' })
  expect((await play(wakeUp(1, 'a', 600), stopped, notice, say(31))).notified()).toEqual([HANDED_BACK])
})

test('a timer that never fires is not stuck', async () => {
  const watch = await play(wakeUp(1, 'a', 60), say(2))
  await watch.pass(HOUR)
  expect(watch.notified()).toEqual([HANDED_BACK])
})

test.each([
  ['was refused', use(1, 'cron_create', { cron: '* * * * *' }, 'Error creating cron job', 'error')],
  ['has no valid time', createJob(1, 'a', 'soon')],
  ['has an unknown result', use(1, 'loop_wakeup', {}, 'Fine')],
])('a timer that %s holds nothing', async (_, rows) => {
  expect((await play(rows, say(2))).notified()).toEqual([HANDED_BACK])
})
