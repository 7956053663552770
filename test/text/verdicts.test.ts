import { describe, expect, test } from 'vitest'
import { STATE_OF_REASON } from '../../src/engine/view/snapshot.ts'
import { projectName } from '../../src/text/session-name.ts'
import { describeSession } from '../../src/text/verdicts/index.ts'

const LANGUAGES = ['en', 'zh', 'fr']
const SESSION = { agentName: 'DSH', cwd: '/src/shop-api', title: 'Fix the login', since: 0 }

const say = (reason, evidence = {}, { language = 'en', ...more } = {}) =>
  describeSession({ ...SESSION, state: STATE_OF_REASON[reason], reason, evidence, ...more }, language, 12_000)

const call = (subject) => ({ tool: 'bash', subject })
const PUSH = 'git push --force origin main'

describe('a notification', () => {
  test.each([
    ['destructive', { call: call(PUSH), destructive: PUSH }, 'wants to run a destructive command', PUSH],
    [
      'approval',
      { call: call('npm install left-pad') },
      'is waiting for your approval',
      'npm install left-pad',
    ],
    ['handed-back', { turnMs: 850_000, reply: 'All green.' }, 'is done, after 14 min', 'All green.'],
    [
      'loop',
      { call: call('npm test'), count: 5, cycle: 1 },
      'is going in circles',
      'Ran `npm test` 5 times with the same result',
    ],
    [
      'turn-failed',
      { failure: { kind: 'quota', message: 'No credit' } },
      'stopped: quota used up',
      'No credit',
    ],
    ['failing', { count: 4, error: 'ENOENT' }, 'keeps failing', 'Its last 4 calls failed: ENOENT'],
    ['silent', { limitMs: 600_000 }, 'has gone quiet', 'The model has made no progress for over 10 min'],
  ])('for %s', (reason, evidence, headline, body) => {
    expect(say(reason, evidence)).toMatchObject({
      headline: `shop-api ${headline}`,
      body,
      source: 'Fix the login · DSH',
      duration: '12 sec',
    })
  })
})

test.each(LANGUAGES)('in %s every reason has its own words, with or without evidence', (language) => {
  const texts = Object.keys(STATE_OF_REASON).map((reason) => say(reason, {}, { language }))
  expect(new Set(texts.map(({ headline }) => headline)).size).toBe(texts.length)
  expect(new Set(texts.map(({ why }) => why)).size).toBe(texts.length)
  expect(JSON.stringify(texts)).not.toMatch(/undefined|NaN|``|""/)
})

test.each([
  ['en', /probably/i],
  ['zh', /可能/],
  ['fr', /probablement/],
])('in %s only an inferred request is called probable', (language, probably) => {
  for (const reason of ['destructive', 'approval', 'question', 'plan']) {
    const inferred = say(reason, { basis: 'inferred' }, { language })
    expect(inferred.headline).toMatch(probably)
    expect(inferred.why).toMatch(probably)
    expect(JSON.stringify(say(reason, { basis: 'exact' }, { language }))).not.toMatch(probably)
  }
})

test('an approval with no call says that its command is not visible', () => {
  expect(say('approval').body).toContain('command not visible')
})

test('a reply whose command still runs says so', () => {
  const text = say('handed-back', { job: 'npm run dev', turnMs: 90_000, reply: 'It is up.' })
  expect(text.headline).toBe('shop-api replied; `npm run dev` is still running')
  expect(text.why).not.toMatch(/done/i)
})

test('a short command is shown whole, and a long one by its destructive part', () => {
  const shown = (subject) => say('destructive', { call: call(subject), destructive: 'rm -rf data' }).body
  const harmless = 'npm run build && '.repeat(10)
  expect(shown('cd x && rm -rf data')).toBe('cd x && rm -rf data')
  expect(shown(`${harmless}rm -rf data`)).toBe('… rm -rf data')
  expect(shown(`rm -rf data && ${harmless}ls`)).toBe('rm -rf data …')
})

test.each(LANGUAGES)('in %s each kind of failure has its own next step', (language) => {
  const kinds = ['quota', 'rate-limit', 'overloaded', 'network', 'access', 'context', 'output-limit', 'other']
  const steps = kinds.map((kind) => say('turn-failed', { failure: { kind, message: '' } }, { language }).next)
  expect(new Set(steps.filter(Boolean)).size).toBe(kinds.length)
})

test('the next step follows the cause, and a healthy session has none', () => {
  expect(say('died', {}, { cause: 'process' }).next).toMatch(/^Resume/)
  expect(say('retrying', { failure: { kind: 'overloaded' } }, { cause: 'capacity' }).next).toMatch(
    /by itself/,
  )
  expect(say('retrying', { failure: { kind: 'access' } }, { cause: 'access' }).next).toMatch(/your key/)
  expect(say('working').next).toBeUndefined()
})

test('a sub-agent’s trouble is said to be its own', () => {
  const text = say('silent', { subagent: 'Audit', limitMs: 600_000 })
  expect(text.headline).toBe('A sub-agent of shop-api has gone quiet')
  expect(text.why).toContain('“Audit”')
})

test.each([
  [{ cwd: '/src/shop-api/' }, 'shop-api'],
  [{ cwd: 'C:\\src\\商店' }, '商店'],
  [{ cwd: '/src/shop-api', host: 'box' }, 'shop-api@box'],
  [{ cwd: '/' }, '/'],
  [{ cwd: '' }, 'DSH'],
])('the project of %o is %s', (place, name) => expect(projectName({ ...SESSION, ...place })).toBe(name))

test('no text from a log gets through with a control or direction character', () => {
  const bad = 'a\x1b[2J\u202e\nb'
  const evidence = { destructive: bad, error: bad, reply: bad, job: bad, subagent: bad }
  for (const reason of Object.keys(STATE_OF_REASON)) {
    const { quote, ...text } = say(
      reason,
      { ...evidence, call: call(bad), failure: { kind: 'other', message: bad } },
      { cwd: bad, host: bad, title: bad, agentName: bad },
    )
    expect([quote?.text, ...Object.values(text)].join()).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
  }
})
