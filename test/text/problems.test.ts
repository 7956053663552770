import { expect, test } from 'vitest'
import { describeProblem } from '../../src/text/problems.ts'

test('a problem says what happened, where, and what to do', () => {
  const problem = { code: 'bad-setting', path: '/c/settings.json', key: 'findings.cap', detail: 'too small' }
  expect(describeProblem(problem, 'en').line).toBe(
    'A setting is not valid, and is ignored — /c/settings.json · findings.cap · too small — Correct it in the settings file.',
  )
})

test('it counts what happened more than once', () => {
  expect(describeProblem({ code: 'corrupt', count: 1200 }, 'en').what).toMatch(/\(×1,200\)$/)
  expect(describeProblem({ code: 'corrupt', count: 1 }, 'en').what).not.toContain('×')
})

test('it names the host and the agent in every language', () => {
  const texts = ['en', 'zh', 'fr'].map((language) =>
    describeProblem({ code: 'not-understood', host: 'box', agent: 'codex', detail: '9.0' }, language),
  )
  expect(texts.map(({ where }) => where)).toEqual(Array(3).fill('box · codex · 9.0'))
  expect(new Set(texts.map(({ what }) => what)).size).toBe(3)
})

test('the words of a system or a server stay one short, harmless line', () => {
  const { where } = describeProblem({ code: 'phone-failed', detail: `\x1b[2J\n${'x'.repeat(5000)}` }, 'en')
  expect(where).toMatch(/^\\x1b\[2J ↵ x+…$/)
  expect(where.length).toBeLessThanOrEqual(300)
})
