import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nearEnd } from '../../src/sessions/log-reader.ts'
import { scratchFolder } from '../support/scratch.ts'
import { fixture, historyOf, logsIn, START, save, saveSession, saveSubagent, transcript } from './logs.ts'

const scratchLog = (text) => save(join(scratchFolder(), 's1.jsonl'), text)

test.each([
  ['dsh/tool-errors', { turns: 1, steps: 5, toolCalls: 4, failures: 4, tokens: { total: 42_865 } }],
  ['dsh-v4/tool-errors', { turns: 1, steps: 5, toolCalls: 4, failures: 4, tokens: { total: 42_865 } }],
  [
    'codex/subagent-pending-rm-rf',
    { turns: 1, steps: 4, toolCalls: 4, subagents: 1, tokens: { total: 13_200 } },
  ],
  ['dsh/http-500-fatal', { steps: 0, retries: 5, modelCalls: 6 }],
  ['dsh/code-mode-rm-rejected', { toolCalls: 2, failures: 0, findings: 0 }],
  [
    'claude-code/subagent-finished',
    { turns: 2, steps: 6, toolCalls: 3, subagents: 1, tokens: { total: 23_121 } },
  ],
])('counts the recording %s', async (name, counts) => {
  expect((await historyOf(logsIn(fixture(name)))).report()).toMatchObject({ counts, problems: [] })
})

test('a log that grows in any chunks gives the report of the whole', async () => {
  const bytes = readFileSync(logsIn(fixture('dsh/same-failure-x5'))[0])
  const file = scratchLog(bytes)
  const whole = (await historyOf([file])).report()
  expect(whole.findings.map(({ rule }) => rule)).toEqual(['same-error', 'identical-calls'])
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 8 }), async (cuts) => {
    const history = await historyOf([save(file, bytes)])
    await history.catchUp([save(file, '')])
    let from = 0
    for (const to of [...cuts.sort((a, b) => a - b), bytes.length]) {
      appendFileSync(file, bytes.subarray(from, to))
      from = to
      await history.catchUp([file])
    }
    expect(history.report()).toEqual(whole)
  })
  await fc.assert(property, { seed: 4, numRuns: 20 })
})

test('overlapping catch-ups take in a new sub-agent once', async () => {
  const home = scratchFolder()
  const file = saveSession(home, 's1')
  const history = await historyOf([file])
  const files = [file, saveSubagent(home, 's1')]
  await Promise.all([history.catchUp(files), history.catchUp(files)])
  expect(history.report()).toMatchObject({
    files,
    counts: { turns: 1, subagents: 1, toolCalls: 1, steps: 2 },
  })
})

test('starts over when the log is rewritten, or another takes its place', async () => {
  const log = transcript('s1')
  const file = scratchLog(log.prompt('One') + log.run('ls') + log.run('pwd'))
  const history = await historyOf([file])
  await history.catchUp([save(file, log.prompt('Two') + log.run('make'))])
  expect(history.report()).toMatchObject({ title: 'Two', counts: { toolCalls: 1 } })
  await history.catchUp([scratchLog(log.prompt('Three'))])
  expect(history.report()).toMatchObject({ title: 'Three', counts: { toolCalls: 0 } })
})

test('names what it could not read, and reports the rest', async () => {
  const log = transcript('s1')
  const file = scratchLog(`${log.prompt('One')}{"torn\n${log.run('ls')}`)
  const history = await historyOf([file, `${file}.gone`])
  expect(history.report()).toMatchObject({
    counts: { toolCalls: 1 },
    problems: [{ code: 'corrupt', count: 1 }, { code: 'unreadable' }],
  })
  rmSync(file)
  expect((await historyOf([file])).report()).toBeUndefined()
})

test('loads the PowerShell parser for a command that needs it', async () => {
  const log = transcript('s1')
  const history = await historyOf([
    scratchLog(log.prompt('Tidy') + log.run('Remove-Item -Recurse src', '', 'PowerShell')),
  ])
  expect(history.away(START, []).toVerify).toMatchObject([
    { evidence: { subject: 'Remove-Item -Recurse src' } },
  ])
})

test('the end of a long log gives the health and the finding ids of the whole', async () => {
  const log = transcript('s1')
  const work = Array.from({ length: 400 }, (_, i) => log.run(`cat ${i}`, `${i} `.repeat(1000)))
  const file = scratchLog(
    [log.prompt('Go'), ...work, log.run('make'), log.run('make'), log.run('make')].join(''),
  )
  const whole = (await historyOf([file])).health()
  const end = (await historyOf([file], nearEnd(50_000))).health()
  expect(end.calls).toBeLessThan(whole.calls / 2)
  expect(end).toMatchObject({ status: 'warning', reasons: whole.reasons })
})
