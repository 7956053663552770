import { readFileSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { planReplay } from '../../src/replay/plan.ts'
import { replaySession } from '../../src/replay/replay.ts'
import { dshLogPath, heldOpen, recordedFiles } from '../support/dsh-log.ts'
import * as rows from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { verdictOf } from '../support/monitor.ts'
import { rowsOf, splitFrames, toLines } from '../support/zstd.ts'
import { watchDsh } from './watch-dsh.ts'

const RECORDINGS = [
  'healthy',
  'approval-force-push-pending',
  'code-mode-rm-pending',
  'context-overflow-compacted',
  'http-500-fatal',
  'job-unsettled',
  'killed-approval-then-resumed',
  'question-pending',
  'same-failure-x5',
].flatMap((name) => [`dsh/${name}`, `dsh-v4/${name}`])

const withoutPlaces = (session) =>
  JSON.parse(JSON.stringify(session, (key, value) => (/^files?$/.test(key) ? 0 : value)))

test('a log cut into any chunks gives the verdict of the whole log', async () => {
  async function verdictAfter(chunks, compressed, lastAt) {
    const { home, pass, monitor } = await watchDsh({ clock: fakeClock(lastAt) })
    const append = heldOpen(dshLogPath(home, 'a', { compressed }))
    for (const chunk of chunks) {
      append(chunk)
      await pass()
    }
    // Long enough for hysteresis to let go of anything that a part of the log raised.
    await pass(11_000)
    const { sessions, problems } = monitor.snapshot()
    await monitor.close()
    return { sessions: sessions.map(withoutPlaces), problems }
  }

  const cuts = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1, maxLength: 12 })
  const property = fc.asyncProperty(
    fc.constantFrom(...RECORDINGS),
    fc.boolean(),
    cuts,
    async (name, compressed, shares) => {
      const packed = readFileSync(recordedFiles(name)[0])
      const all = splitFrames(packed).flatMap(rowsOf)
      const bytes = compressed ? packed : Buffer.from(toLines(all))
      const ends = [
        0,
        ...shares.map((share) => Math.floor(share * bytes.length)).sort((a, b) => a - b),
        bytes.length,
      ]
      const chunks = ends.slice(1).map((end, i) => bytes.subarray(ends[i], end))
      const lastAt = all.findLast(({ time }) => time).time
      const whole = await verdictAfter([bytes], compressed, lastAt)
      expect(whole.sessions).toHaveLength(1)
      expect(await verdictAfter(chunks, compressed, lastAt)).toEqual(whole)
    },
  )
  await fc.assert(property, { seed: 21, numRuns: 60 })
})

const MOVES = {
  prompt: () => rows.prompt(),
  succeed: (id) => rows.ran(id, `step ${id}`),
  loop: (id) => rows.times(5, (i) => rows.ran(`${id}.${i}`, 'npm test')),
  fail: (id) => rows.times(4, (i) => rows.failed(`${id}.${i}`, 'make')),
  askHarmless: (id) => rows.asksToRun(id, 'ls'),
  askDestructive: (id) => rows.asksToRun(id, 'git push -f'),
  answerLast: (id) => [...rows.decided(id - 1), ...rows.result(`${id - 1}`)],
  retry: () => rows.retry(),
  done: () => rows.done(),
  turnFailed: () => rows.turnFailed(),
}

const script = fc.array(
  fc.record({
    move: fc.constantFrom(...Object.keys(MOVES)),
    seconds: fc.constantFrom(1, 3, 8, 15, 70, 700),
    rewrite: fc.boolean(),
  }),
  { minLength: 4, maxLength: 14, size: 'max' },
)

async function play(steps, mayRewrite) {
  const watched = await watchDsh()
  const session = watched.log()
  session.write(rows.prompt())
  for (const [id, { move, seconds, rewrite }] of steps.entries()) {
    await watched.pass(500)
    session.write(MOVES[move](`${id}`))
    await watched.pass(seconds * 1000)
    if (!rewrite || !mayRewrite) continue
    const bytes = readFileSync(session.file)
    writeFileSync(session.file, bytes.subarray(0, bytes.length >> 1))
    await watched.pass()
    writeFileSync(session.file, bytes)
  }
  await watched.monitor.close()
  return { ...watched, file: session.file, notices: watched.changes.filter(({ notify }) => notify) }
}

test('no run notifies twice for one episode, however often its log is rewritten', async () => {
  let total = 0
  const property = fc.asyncProperty(script, async (steps) => {
    const { notices } = await play(steps, true)
    const evidence = notices.map(
      ({ session }) => `${session.state} ${session.evidence.first?.at} ${session.since}`,
    )
    expect(new Set(evidence).size).toBe(notices.length)
    expect(new Set(notices.map(({ session }) => session.episode)).size).toBe(notices.length)
    total += notices.length
  })
  await fc.assert(property, { seed: 5, numRuns: 40 })
  expect(total).toBeGreaterThan(40)
})

test('replay finds every alarm that watching did', async () => {
  const property = fc.asyncProperty(script, async (steps) => {
    const { notices, file, clock } = await play(steps, false)
    const replayed = []
    const { sessions } = await planReplay([file])
    const onChange = ({ notify, view }) => notify && replayed.push(verdictOf(view()))
    await replaySession(sessions[0], { shellTools: [], until: clock.now(), onChange })
    expect(replayed).toEqual(notices.map(({ session }) => verdictOf(session)))
  })
  await fc.assert(property, { seed: 9, numRuns: 30 })
})
