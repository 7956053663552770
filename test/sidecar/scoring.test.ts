import { expect, test } from 'vitest'
import { hitRate } from '../../src/engine/view/notes.ts'
import { scoreOf } from '../../src/sidecar/scoring.ts'
import { eventually } from '../alerts/support.ts'
import { call, done, prompt, ran, result } from '../support/dsh-rows.ts'
import { ANSWER, hangs, says } from './model-server.ts'
import { afterFirstRequest, withSidecar } from './support.ts'

test.each([
  ['bash', 'npm test', 'Bash', 'npm  test', 1],
  ['bash', 'npm test', 'bash', 'cd web && npm test -- cart', 1],
  ['read', 'src/cart.ts', 'read', 'C:\\shop\\src\\cart.ts', 1],
  ['read', './cart.ts', 'read', '/shop/cart.ts', 1],
  ['wait', '', 'wait', '', 1],
  ['read', 'art.ts', 'read', '/shop/cart.ts', 0.5],
  ['bash', 'npm', 'bash', 'npm test', 0.5],
  ['bash', 'npm test', 'bash', 'npm tests', 0.5],
  ['bash', '', 'bash', 'npm test', 0.5],
  ['edit', 'src/cart.ts', 'read', 'src/cart.ts', 0],
])('%s %j against %s %j scores %d', (tool, target, actualTool, actualTarget, score) => {
  expect(scoreOf({ tool, target }, { tool: actualTool, target: actualTarget })).toBe(score)
})

test('the hit rate is over the last 12', () => {
  const scores = [...Array(5).fill({ hit: 0, baseline: 1 }), ...Array(6).fill({ hit: 1, baseline: 0 })]
  expect(hitRate([...scores, ...Array(6).fill({ hit: 0.5, baseline: 0.5 })])).toEqual({
    count: 12,
    hit: 0.75,
    baseline: 0.25,
  })
  expect(hitRate([])).toBeUndefined()
})

test('a prediction is scored once, at the next real call, beside a repeat of the previous call', async () => {
  const { log, work, settle, stored } = await afterFirstRequest()
  await work(log)
  log.write(call('t', 'todo_write', {}), result('t'), ran('a', 'npm run lint'), ran('b', 'npm run lint'))
  await settle()
  expect(stored().scores).toMatchObject([
    { hit: 0.5, baseline: 0 },
    { hit: 1, baseline: 0.5 },
  ])
})

test('a call that comes before the answer is the one that counts', async () => {
  const { server, begin, read, settle, stored } = await withSidecar({ reply: hangs })
  const log = await begin()
  await eventually(() => expect(server.requests).toHaveLength(1))
  log.write(call('a', 'read', { file_path: 'a' }), result('a'))
  await read()
  says(ANSWER)(server.requests[0].response)
  await settle()
  log.write(ran('b', 'npm run lint'))
  await settle()
  expect(stored().scores).toMatchObject([{ hit: 0 }])
})

test.each([
  ['a user’s message cancels the prediction', ANSWER, [...done(), ...prompt('Something else')]],
  ['a note that predicts nothing is not scored', { ...ANSWER, predict: null }, []],
])('%s', async (_, answer, rows) => {
  const { log, settle, stored } = await afterFirstRequest({ reply: says(answer) })
  log.write(rows, ran('a', 'npm run lint'))
  await settle()
  expect([stored().notes.length, stored().scores]).toEqual([1, []])
})
