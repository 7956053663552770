import { describe, expect, test } from 'vitest'
import { dotState } from '../../src/engine/notify/dot.ts'
import { countEvent, createHistogram, drawBand } from '../../src/engine/state/band.ts'
import { presentEvidence } from '../../src/engine/view/evidence.ts'
import { STATE_OF_REASON } from '../../src/engine/view/snapshot.ts'

const view = (reason, more = {}) => ({ reason, state: STATE_OF_REASON[reason], since: 0, ...more })

describe('the dot', () => {
  const order = ['destructive', 'question', 'failing', 'loop', 'handed-back', 'working', 'closed']

  test.each(order.map((reason, i) => [reason, order.slice(i)]))(
    'shows %s before all that is less pressing',
    (reason, rest) => {
      expect(dotState(rest.toReversed().map((each) => view(each)))).toBe(STATE_OF_REASON[reason])
    },
  )

  test('lets go of what is over once it is seen, and of anything once it is dismissed', () => {
    expect(dotState([view('died', { seen: true }), view('working')])).toBe('running')
    expect(dotState([view('approval', { seen: true })])).toBe('waiting')
    expect(dotState([view('destructive', { dismissed: true })])).toBe('idle')
  })
})

describe('evidence', () => {
  const key = `sk-ant-api03-${'Ab3x'.repeat(12)}`

  test('has its secrets masked, also one across the cut', () => {
    const subject = `${'echo x; '.repeat(48)}curl ${key}`
    const shown = JSON.stringify(
      presentEvidence({ call: { tool: 'bash', subject }, error: `bad ${key}`, reply: key, job: key }),
    )
    expect(shown).not.toContain('Ab3x')
  })

  test.each([
    ['## Summary\n\n**Fixed** the `total` bug. It was a sign.', 'Fixed the total bug.'],
    ['Updated v1.2 of cart.js, e.g. the totals. More follows.', 'Updated v1.2 of cart.js, e.g. the totals.'],
    [
      'Added the tax. One test still fails; shall I regenerate it?',
      'One test still fails; shall I regenerate it?',
    ],
    [
      'Added it.\n\n- 2 tests fail on Windows.\n\nShall I skip them?',
      '2 tests fail on Windows. Shall I skip them?',
    ],
    ['Added it. I could not run the tests. The rest is in [a.md](/x/a.md).', 'I could not run the tests.'],
    ['Fixed the failing test. The build fails if the key is missing.', 'Fixed the failing test.'],
    ['It is safe. Why? It locks. It retries. It logs.', 'It is safe.'],
    ['Renamed it.\n```js\nconst a = b ?\n```', 'Renamed it.'],
    ['Ajouté. Un test échoue encore.', 'Un test échoue encore.'],
    ['已添加税率。一个测试仍然失败。', '一个测试仍然失败。'],
    ['{"findings":[],"verdict":"The patch is correct."}', 'The patch is correct.'],
    ['测试已通过。还有别的吗？', '测试已通过。'],
  ])('of the reply %j is %j', (reply, sentence) => {
    expect(presentEvidence({ reply }).reply).toBe(sentence)
  })

  test('of a very long reply is still its closing question', () => {
    const reply = `${'A line of the report.\n'.repeat(5000)}Shall I publish the release?`
    expect(presentEvidence({ reply }).reply).toBe('Shall I publish the release?')
  })

  test.each([
    [`${'ok\n'.repeat(5000)}FAIL cart.js\n[exit code: 1]`, /^FAIL cart\.js$/],
    [
      'throw err;\nError: Cannot find module x\n    at load (a.js:1)\n  code: "ERROR"',
      /^Error: Cannot find module x$/,
    ],
    [`${'step\n'.repeat(5000)}the end`, /^….*step the end$/],
  ])('finds the gist of an error (%#)', (error, gist) => {
    expect(presentEvidence({ error }).error).toMatch(gist)
  })
})

test('the band keeps every event of a long session, in its place, in bounded memory', () => {
  const histogram = createHistogram(0)
  const day = 86_400_000
  for (let at = 0; at < day / 2; at += 10_000) countEvent(histogram, at)
  const { buckets } = drawBand([histogram], 0, day)
  expect(histogram.counts.length).toBeLessThanOrEqual(512)
  expect(buckets.map((count) => count > 0)).toEqual([...Array(28).fill(true), ...Array(28).fill(false)])
  expect(buckets.reduce((sum, count) => sum + count)).toBe(4320)
})
