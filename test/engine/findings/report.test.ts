import { describe, expect, test } from 'vitest'
import { START, session, shell, tool, write } from './script.ts'

const overloaded = { kind: 'overloaded', message: 'Busy' }
const outcomes = (s) => s.report().turns.map(({ outcome }) => outcome)

describe('counts', () => {
  test('cover the session and its sub-agents, whose turns are not its own', () => {
    const s = session()
      .prompt()
      .emit({ kind: 'retry' })
      .usage({ input: 1, output: 2, cacheRead: 4, cacheWrite: 8 })
    s.run('ls').use(write('a.ts')).emit({ kind: 'subagent-start', id: 'a', label: 'Audit' })
    s.as('a').prompt().usage({ input: 16 }).fail('make', 'No rule').end()
    s.emit({ kind: 'compaction', phase: 'start' })
      .emit({ kind: 'compaction', phase: 'end' })
      .end('failed', overloaded)
    expect(s.report().counts).toEqual({
      turns: 1,
      steps: 2,
      modelCalls: 4,
      toolCalls: 3,
      failures: 1,
      retries: 1,
      subagents: 1,
      compactions: 1,
      findings: 0,
      tokens: { input: 17, output: 2, cacheRead: 4, cacheWrite: 8, total: 31 },
      tools: [
        { tool: 'bash', calls: 2, failures: 1 },
        { tool: 'write', calls: 1, failures: 0 },
      ],
    })
  })

  test('take more tokens of one reply for no new step', () => {
    const s = session().usage({ input: 5, output: 1 })
    s.emit({ kind: 'usage', continues: true, tokens: { input: 0, output: 9, cacheRead: 0, cacheWrite: 0 } })
    expect(s.report().counts).toMatchObject({ steps: 1, modelCalls: 1, tokens: { total: 15 } })
  })

  test('take a script for its nested calls where those are logged, and for itself where not', () => {
    const s = session().prompt().call('script', tool('run_code'))
    s.use({ ...shell('ls'), parentId: 'script' }).use({ ...shell('make'), parentId: 'script' }, 'failed')
    s.result('script', 'failed').use(tool('run_code', 'other', '1 + 1'))
    expect(s.report().counts).toMatchObject({
      toolCalls: 3,
      failures: 1,
      tools: [{ calls: 2 }, { calls: 1 }],
    })
    expect(s.report().turns).toMatchObject([{ toolCalls: 3, failures: 1 }])
  })

  test('stay whole while the lists keep only their newest', () => {
    const s = session({ findings: { cap: 5 } })
    s.times(1200, (i) =>
      s
        .prompt()
        .times(3, () => s.use(tool(`tool-${i}`)))
        .end(),
    )
    const { counts, findings, turns, spine } = s.report()
    expect(counts).toMatchObject({ turns: 1200, toolCalls: 3600, findings: 1200 })
    expect(findings.map(({ evidence }) => evidence.tool)).toEqual(
      [1199, 1198, 1197, 1196, 1195].map((i) => `tool-${i}`),
    )
    expect([turns.length, turns[0].number, spine.length, counts.tools.length]).toEqual([1000, 201, 30, 501])
  })

  test('keep the newest findings by time, though a sub-agent is read last', () => {
    const s = session({ findings: { cap: 1 } }).run('git reset --hard')
    s.clock.at = START - 60_000
    expect(s.as('a').run('rm -rf src').report().findings).toMatchObject([
      { evidence: { subject: 'git reset --hard' } },
    ])
  })
})

describe('turns', () => {
  test('are summed up, each with the work that its sub-agents did meanwhile', () => {
    const s = session().prompt('Add a cart').use(write('a.ts')).use(write('./a.ts')).usage({ input: 7 })
    s.say('Looking.').say('The cart works. It has tests.').end().prompt('Thanks')
    s.clock.at = START + 2000
    s.as('a').use(write('b.ts')).fail('make', 'No rule').usage({ output: 3 })
    expect(s.report().turns).toMatchObject([
      { number: 1, outcome: 'completed', prompt: 'Add a cart', reply: 'The cart works.' },
      { number: 2, outcome: 'open', prompt: 'Thanks', reply: '', toolCalls: 0 },
    ])
    expect(s.report().turns[0]).toMatchObject({ toolCalls: 4, failures: 1, filesChanged: 2, tokens: 10 })
  })

  test.each([
    ['a prompt that steers', (s) => s.run('ls').prompt(), ['open']],
    ['a start beside its prompt', (s) => s.emit({ kind: 'turn-start' }), ['open']],
    ['a start after work', (s) => s.run('ls').emit({ kind: 'turn-start' }), ['interrupted', 'open']],
    [
      'a prompt after a reply that may be last',
      (s) => s.say('Done', { mayEndTurn: true }).prompt(),
      ['completed', 'open'],
    ],
    ['a resume', (s) => s.run('ls').emit({ kind: 'resumed' }), ['interrupted']],
    ['a second end', (s) => s.end().end('interrupted'), ['completed']],
    ['a call after the end', (s) => s.end().run('ls'), ['completed', 'open']],
  ])('after %s', (_, go, expected) => {
    expect(outcomes(go(session().prompt()))).toEqual(expected)
  })
})

describe('the spine', () => {
  test('holds each kind of turning point, newest first', () => {
    const s = session().prompt('Ship it').call('c', shell('npm publish'))
    s.emit({ kind: 'approval-asked', id: 'a', callId: 'c' }).emit({
      kind: 'approval-decided',
      id: 'a',
      allowed: false,
    })
    s.result('c', 'denied')
      .use(shell('git push'), 'denied')
      .use(tool('ask', 'question', 'Which tag?'), 'ok', 'beta')
    s.fail('make', 'one').work(1).fail('make', 'two').fail('ls', 'three').fail('cc', 'four')
    s.emit({ kind: 'subagent-start', id: 'x', label: 'Audit' }).emit({ kind: 'subagent-end', id: 'x' })
    s.emit({ kind: 'compaction', phase: 'end' })
      .emit({ kind: 'approval-asked', id: 'b', tool: 'bash' })
      .end('failed', overloaded)
    expect(s.report().spine).toMatchObject([
      { kind: 'turn-end', turn: { outcome: 'failed', failure: overloaded } },
      { kind: 'approval', tool: 'bash', subject: '', answer: 'unanswered' },
      { kind: 'compaction' },
      { kind: 'subagent', label: 'Audit', finished: true },
      { kind: 'failures', count: 3, subject: 'cc', error: 'four' },
      { kind: 'question', subject: 'Which tag?', answer: 'beta' },
      { kind: 'declined', subject: 'git push' },
      { kind: 'approval', subject: 'npm publish', answer: 'denied' },
      { kind: 'prompt', text: 'Ship it', ref: { at: START + 2000, file: 'log', offset: 2, index: 0 } },
    ])
  })

  test('leaves out approvals that were put to nobody', () => {
    expect(session({ approvals: 'never' }).emit({ kind: 'approval-asked', id: 'a' }).report().spine).toEqual(
      [],
    )
  })
})

test('no secret reaches a report, and no text at length', () => {
  const text = `use ghp_A1b2C3d4E5f6G7h8 ${'x'.repeat(5000)}`
  const s = session().prompt(text).emit({ kind: 'subagent-start', id: 'a', label: text })
  s.times(3, () => s.as('a').fail(`rm -rf ${text}`, text.slice(0, 30))).use(
    tool('ask', 'question', text),
    'ok',
    text,
  )
  const json = JSON.stringify(
    s
      .use(write(`/etc/${text}`))
      .say(text)
      .end('failed', { kind: 'other', message: text })
      .report(),
  )
  expect(json).toContain('ghp_•••')
  expect(json).not.toMatch(/A1b2|x{300}/)
})

describe('the away summary', () => {
  test('tells only what came after the time given', () => {
    const s = session().prompt().use(write('old.ts')).run('rm -rf old').end()
    const since = s.clock.at + 1
    s.prompt()
      .times(5, (i) => s.use(write(`src/${i % 4}.ts`)))
      .run('git reset --hard')
      .end()
    s.prompt().end('interrupted').prompt().end('failed', overloaded).prompt()
    const alarms = ['approval', 'handed-back', 'loop', 'approval'].map((reason) => ({ at: since, reason }))
    expect(s.insight.away(since, [{ at: since - 1, reason: 'silent' }, ...alarms])).toMatchObject({
      turnsFinished: 1,
      turnsFailed: 1,
      filesChanged: { count: 4, paths: ['src/0.ts', 'src/3.ts', 'src/2.ts', 'src/1.ts'] },
      alarms: [
        { reason: 'approval', count: 2 },
        { reason: 'loop', count: 1 },
      ],
      toVerify: [{ evidence: { subject: 'git reset --hard' } }],
    })
  })

  test('is absent when nothing happened that is worth telling', () => {
    expect(session().prompt().run('ls').insight.away(START, [])).toBeUndefined()
  })
})

describe('health', () => {
  test('gives counts, and a latency without polls or the wait for an approval', () => {
    const s = session()
      .prompt()
      .call('c', shell('make'))
      .emit({ kind: 'approval-asked', id: 'a', callId: 'c' })
    s.clock.at += 60_000
    s.emit({ kind: 'approval-decided', id: 'a', allowed: true }).say('Building').say('Still').result('c')
    s.fail('ls', 'gone').call('p', tool('wait', 'poll')).clock.at += 60_000
    expect(s.result('p').insight.health(s.clock.at)).toEqual({
      status: 'healthy',
      calls: 3,
      errors: 1,
      errorRate: 0.5,
      meanLatencyMs: 2000,
      mostUsedTool: 'bash',
      loopRisk: 0.2,
      reasons: [],
    })
  })

  test.each([
    [0, 'healthy', 0],
    [1, 'healthy', 0.2],
    [2, 'warning', 0.45],
    [3, 'critical', 0.7],
    [6, 'critical', 1],
    [9, 'critical', 1],
  ])('after one call has failed %i times', (count, status, loopRisk) => {
    const s = session()
    expect(s.times(count, () => s.fail('make', 'No rule')).insight.health(s.clock.at)).toMatchObject({
      status,
      loopRisk,
    })
  })

  test('is critical whenever the verdict is erroring, though no finding holds', () => {
    const s = session().prompt()
    s.times(5, (i) => s.fail(['make', 'ls src', 'git pull', 'cargo check', 'id'][i], `error ${i}`))
    expect(s.insight.health(s.clock.at)).toMatchObject({
      status: 'critical',
      reasons: [],
      alarm: { reason: 'failing' },
    })
    expect(s.run('pwd').insight.health(s.clock.at).status).toBe('healthy')
    expect(s.end('failed', overloaded).insight.health(s.clock.at).alarm.reason).toBe('turn-failed')
  })

  test('is good while a repeated call keeps showing something new', () => {
    const s = session().prompt()
    s.times(9, (i) => s.run('tail -1 build.log', `step ${i}`))
    expect(s.insight.health(s.clock.at)).toMatchObject({ status: 'healthy', loopRisk: 0 })
  })

  test('recovers as the findings pass, which the report still holds', () => {
    const s = session({ contextWindow: 100 }).prompt().usage({ input: 99 }).run('rm -rf build')
    const reasons = () => s.insight.health(s.clock.at).reasons.map(({ rule, level }) => `${level} ${rule}`)
    s.times(3, () => s.fail('make', 'No rule'))
    expect(reasons()).toEqual([
      'critical same-error',
      'critical context-used',
      'warning identical-calls',
      'warning destructive-ran',
    ])
    s.usage({ input: 10 }).end().prompt().work(98)
    expect(reasons()).toEqual(['warning same-error'])
    expect(s.work(1).insight.health(s.clock.at).status).toBe('healthy')
    expect(s.report().findings).toHaveLength(5)
  })
})
