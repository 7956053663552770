import { expect, test } from 'vitest'
import { eventLines } from '../../src/engine/findings/event-line.ts'
import { insightWords } from '../../src/text/findings/index.ts'
import { START, session, shell, tool, write } from '../engine/findings/script.ts'

/** Raises every finding, and holds every kind of spine point. */
function eventful() {
  const s = session({ contextWindow: 100 }).prompt().usage({ input: 90 })
  s.times(3, () => s.fail('make', 'No rule')).times(4, (i) => s.fail(`pip install numpy==1.2${i}`, `no ${i}`))
  s.times(2, () => s.run('ls').run('pwd')).times(5, (i) => s.use(write(`src/${i}.ts`)))
  s.emit({ kind: 'approval-asked', id: 'a' }).use(shell('npm publish'), 'denied')
  s.use(tool('ask', 'question', 'Which?'))
    .use(tool('plan', 'plan', 'Do it'))
    .emit({ kind: 'compaction', phase: 'end' })
  s.emit({ kind: 'subagent-start', id: 'x', label: 'Audit' }).as('x').run('rm -rf src')
  return s.use(write('/etc/hosts')).say('See https://docs.rs/tokio').end()
}

test.each(['en', 'zh', 'fr'])('every finding and spine point has words of its own in %s', (language) => {
  const words = insightWords(language)
  const { findings, spine } = eventful().report()
  expect(new Set(findings.map(({ rule }) => rule)).size).toBe(9)
  expect(new Set(spine.map(({ kind }) => kind)).size).toBe(9)
  const titles = [...findings.map(words.finding), ...spine.map(words.spinePoint)].map(({ title }) => title)
  expect(new Set(titles).size).toBe(titles.length)
  expect(titles.join()).not.toMatch(/undefined|NaN/)
})

test('a finding gives its figures, its evidence and its sub-agent', () => {
  const entries = eventful().report().findings.map(insightWords('en').finding)
  expect(entries).toEqual(
    expect.arrayContaining([
      { title: 'The same 2 calls, 2 rounds in a row', detail: 'ls → pwd' },
      { title: 'The same error 3 times', detail: 'make → No rule' },
      { title: '7 of 10 calls failed (70%)', detail: '' },
      { title: 'The context window was 90% full', detail: '' },
      { title: 'To verify: a destructive command ran, in sub-agent “Audit”', detail: 'rm -rf src' },
    ]),
  )
})

test.each([
  [
    'en',
    'The agent finished 1 turn and changed hosts, 4.ts, 3.ts, and 3 more files. It got stuck once and waited for you twice. There are 3 points to verify.',
  ],
  [
    'zh',
    '代理完成了 1 轮，修改了 hosts、4.ts、3.ts 等 6 个文件。其间卡住 1 次，等待你答复 2 次。有 3 处待核实。',
  ],
  [
    'fr',
    'L’agent a terminé 1 tour et modifié hosts, 4.ts, 3.ts et 3 autres fichiers. Il est resté bloqué une fois et a attendu votre réponse 2 fois. Il y a 3 points à vérifier.',
  ],
])('the away summary is three sentences in %s', (language, sentences) => {
  const alarms = ['approval', 'question', 'loop'].map((reason) => ({ at: START, reason }))
  expect(insightWords(language).away(eventful().insight.away(START, alarms))).toBe(sentences)
})

test('summaries leave out what did not happen', () => {
  const words = insightWords('en')
  const s = session().prompt().run('ls').end()
  expect(words.away(s.insight.away(START, []))).toBe('The agent finished 1 turn.')
  expect(words.turn(s.report().turns[0])).toBe('Turn 1: done in 3 sec, 1 call')
  expect(words.counts(s.report().counts).map(({ name }) => name)).not.toContain('subagents')
})

test('an event line says what it is, and shows a command as the text it is', () => {
  const events = [
    { kind: 'call', call: { id: 'c', ...shell('ls\u202e\nrm a') } },
    { kind: 'heartbeat' },
    { kind: 'approval-decided', id: 'a', allowed: false },
    { kind: 'result', callId: 'c', outcome: 'failed', text: '\u001b[31mNo\u001b[0m' },
    { kind: 'turn-end', outcome: 'failed', failure: { kind: 'quota', message: 'Top up' } },
  ]
  expect(eventLines(events, events[0]).map(insightWords('en').eventLine)).toEqual([
    { title: 'bash', detail: String.raw`ls\u202e ↵ rm a` },
    { title: 'Denied', detail: '' },
    { title: 'Failed', detail: 'No' },
    { title: 'Turn failed', detail: 'Top up' },
  ])
})
