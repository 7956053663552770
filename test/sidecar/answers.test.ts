import { describe, expect, test } from 'vitest'
import { dsh } from '../../src/agents/dsh/index.ts'
import { eventsAround } from '../../src/history/around.ts'
import { ANSWER, linesOf, says } from './model-server.ts'
import { afterFirstRequest } from './support.ts'

const json = JSON.stringify(ANSWER)

describe('an answer is kept', () => {
  test.each([
    ['as it is', json],
    ['in a code fence', `\`\`\`json\n${json}\n\`\`\`\n`],
    ['in a bare fence', `\`\`\`\r\n${json}\r\n\`\`\``],
  ])('%s', async (_, content) => {
    const { stored, said, log } = await afterFirstRequest({ reply: says(content) })
    expect(stored().notes).toMatchObject([{ ...ANSWER, model: 'small', anchors: [{ file: log.file }] }])
    expect(said()).toEqual([])
  })
})

describe('an answer is dropped', () => {
  test.each([
    ['when it is cut off', json.slice(0, -12)],
    ['with six members', { ...ANSWER, fork: undefined }],
    ['with eight members', { ...ANSWER, verdict: 'stuck' }],
    ['with an invented anchor', { ...ANSWER, anchors: ['e1', 'e9'] }],
    ['with an anchor that every object has', { ...ANSWER, anchors: ['constructor'] }],
    ['with no anchor', { ...ANSWER, anchors: [] }],
    ['with four anchors', { ...ANSWER, anchors: ['e1', 'e1', 'e1', 'e1'] }],
    ['with an alignment over 100', { ...ANSWER, alignment: 101 }],
    ['with a confidence in percent', { ...ANSWER, confidence: 80 }],
    ['with a number in quotes', { ...ANSWER, alignment: '90' }],
    ['with half a prediction', { ...ANSWER, predict: { tool: 'bash' } }],
    ['with nothing to say', { ...ANSWER, now: ' ' }],
    ['with prose around it', `Here you are: ${json}`],
    ['when there are two', json + json],
    ['when it is a list', [ANSWER]],
    ['when it is empty', ''],
  ])('%s', async (_, content) => {
    const { server, stored, said } = await afterFirstRequest({ reply: says(content) })
    expect([server.requests.length, stored().notes, said()]).toEqual([1, [], []])
  })

  test('when it is a web page', async () => {
    const { server, stored } = await afterFirstRequest({
      reply: (response) => response.end('<h1>Hello</h1>'),
    })
    expect([server.requests.length, stored().notes]).toEqual([1, []])
  })
})

test('three dropped answers in a row are told of, until one is good', async () => {
  const { server, log, work, said } = await afterFirstRequest({ reply: says('{') })
  await work(log)
  await work(log)
  expect(said()).toEqual([expect.stringMatching(/^sidecar-stopped: .*not in the form/)])
  server.reply = says(ANSWER)
  await work(log, 120_000)
  expect(said()).toEqual([])
})

test('its text is shortened and has keys masked', async () => {
  const reply = says({ ...ANSWER, now: '很'.repeat(500), because: 'It uses sk-ant-api03-Abcdef123456' })
  const [{ now, because }] = (await afterFirstRequest({ reply })).stored().notes
  expect([now, because]).toEqual([`${'很'.repeat(159)}…`, 'It uses sk-ant-•••'])
})

test('an anchor leads to the event that had its id, and the note goes along with the next request', async () => {
  const { server, log, work, stored } = await afterFirstRequest()
  server.reply = says({ ...ANSWER, anchors: ['e3'] })
  await work(log)
  const lines = await eventsAround(dsh, stored().notes[1].anchors[0], { shellTools: [] })
  expect(lines.find(({ focus }) => focus)).toMatchObject({ kind: 'call', text: 'cat 2.txt' })
  expect(linesOf(server.requests[1]).slice(2)).toMatchObject([
    { id: 'e3', target: 'cat 2.txt' },
    { previous: { now: ANSWER.now, predict: ANSWER.predict } },
  ])
})
