import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeCode } from '../../src/agents/claude-code/index.ts'
import { dsh } from '../../src/agents/dsh/index.ts'
import { eventsAround, eventsAroundTime } from '../../src/history/around.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { scratchFolder } from '../support/scratch.ts'
import { agentOf, fixture, historyOf, logsIn, START, save, transcript } from './logs.ts'

const settings = defaultSettings()
const focusOf = (lines) => lines.filter(({ focus }) => focus)

/** Call `i` is made at second `2i + 1`. */
function longLog(calls, outputBytes) {
  const log = transcript('s1')
  const prompt = log.prompt('Go')
  const work = Array.from({ length: calls }, (_, i) => log.run(`step ${i}`, 'x'.repeat(outputBytes)))
  return save(join(scratchFolder(), 's1.jsonl'), prompt + work.join(''))
}

test.each(['dsh/approval-force-push-approved', 'dsh-v4/same-failure-x5', 'claude-code/subagent-finished'])(
  'every point of %s leads to its own event',
  async (name) => {
    const { spine, findings } = (await historyOf(logsIn(fixture(name)))).report()
    const refs = [...spine.map(({ ref }) => ref), ...findings.flatMap(({ first, last }) => [first, last])]
    expect(refs.length).toBeGreaterThan(3)
    for (const ref of refs)
      expect(focusOf(await eventsAround(await agentOf(ref.file), ref, settings))).toMatchObject([{ ref }])
  },
)

test('an approval is shown between its call and its answer', async () => {
  const { spine } = (await historyOf(logsIn(fixture('dsh/approval-force-push-approved')))).report()
  const lines = await eventsAround(dsh, spine.find(({ kind }) => kind === 'approval').ref, settings)
  const at = lines.findIndex(({ focus }) => focus)
  expect(lines.slice(at - 1, at + 3)).toMatchObject([
    { kind: 'call', tool: 'bash', text: 'git push --force origin main' },
    { kind: 'approval-asked', text: 'git push --force origin main' },
    { kind: 'approval-decided', outcome: 'ok' },
    { kind: 'result', tool: 'bash' },
  ])
})

test.each([
  [3000, 500, [8, 1500, 2990]],
  [30, 200_000, [8, 20]],
])('a time finds its call among %i with %i bytes of output each', async (calls, bytes, wanted) => {
  const file = longLog(calls, bytes)
  for (const i of wanted) {
    const lines = await eventsAroundTime(claudeCode, [file], START + (2 * i + 1) * 1000 + 300, settings)
    expect(lines).toHaveLength(17)
    expect(focusOf(lines.slice(7, 10))).toMatchObject([{ text: `step ${i}` }])
    expect(Math.max(...lines.map(({ text }) => text.length))).toBe(300)
  }
})

test('a time before or after the log finds its first or last event', async () => {
  const file = longLog(1000, 1000)
  expect((await eventsAroundTime(claudeCode, [file], 0, settings))[0]).toMatchObject({
    kind: 'prompt',
    focus: true,
  })
  expect((await eventsAroundTime(claudeCode, [file], 2 * START, settings)).slice(-2)).toMatchObject([
    { text: 'step 999' },
    { kind: 'result', focus: true },
  ])
})

test("a time at which only a sub-agent worked finds that one's event, masked", async () => {
  const log = transcript('s1', { isSidechain: true, agentId: 'a1' }, START + 60_000)
  const file = save(
    join(scratchFolder(), 'agent-a1.jsonl'),
    log.prompt('Use ghp_A1b2C3d4E5f6') + log.run('ls'),
  )
  const lines = await eventsAroundTime(claudeCode, [longLog(2, 1), file], START + 50_000, settings)
  expect(focusOf(lines)).toMatchObject([{ text: 'Use ghp_•••', ref: { file } }])
})

test('a log that is gone has no events', async () => {
  const file = join(scratchFolder(), 'gone.jsonl')
  expect(await eventsAround(claudeCode, { at: START, file, offset: 0, index: 0 }, settings)).toEqual([])
  expect(await eventsAroundTime(claudeCode, [file], START, settings)).toEqual([])
})
