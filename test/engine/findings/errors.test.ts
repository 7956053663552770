import { describe, expect, test } from 'vitest'
import { session, tool } from './script.ts'

const failDistinctly = (s, count) =>
  s.times(count, () => s.use(tool(`tool-${s.clock.offset}`), 'failed', `error ${s.clock.offset}`))

describe('the same error', () => {
  test.each([
    [1, []],
    [2, [['warning', 2]]],
    [3, [['critical', 3]]],
  ])('%i times, with other calls between', (count, levels) => {
    const s = session()
    expect(s.times(count, (i) => s.fail(`make ${i}`, 'No rule').work(5)).levels('same-error')).toEqual(levels)
  })

  test.each([
    [100, 98, [['warning', 2]]],
    [100, 99, []],
    [10, 8, [['warning', 2]]],
    [10, 9, []],
  ])('in a window of %i, with %i calls between', (window, between, levels) => {
    const s = session({ findings: { window } }).fail('make', 'No rule').work(between).fail('make', 'No rule')
    expect(s.levels('same-error')).toEqual(levels)
  })

  test('ignores colour and spacing, but not line numbers', () => {
    const s = session()
      .fail('make', '\u001b[31ma.c:1:  oops\u001b[0m')
      .fail('ls', 'a.c:2: oops')
      .fail('cc', 'a.c:1: oops')
    expect(s.found('same-error')).toMatchObject([
      { count: 2, first: { offset: 3 }, evidence: { error: 'a.c:1: oops' } },
    ])
  })

  test('is not a bare exit code from two different commands', () => {
    const s = session().fail('grep a b', 'Exit code 1').fail('test -f c', 'Exit code 1')
    expect(s.found('same-error')).toEqual([])
    expect(s.fail('test -f c', 'Exit code 1').levels('same-error')).toEqual([['warning', 2]])
  })

  test('is not a denial', () => {
    const s = session()
    const { findings, counts } = s.times(12, (i) => s.use(tool(`t${i}`), 'denied', 'Rejected')).report()
    expect([findings, counts.failures]).toEqual([[], 0])
  })

  test('is quoted by its end, with secrets masked', () => {
    const error = `${'compiling\n'.repeat(500)}401 for key sk-ant-abc123def456`
    const [{ evidence }] = session().fail('make', error).fail('make', error).found('same-error')
    expect(evidence.error).toMatch(/^….{1,300}401 for key sk-ant-•••$/)
  })
})

describe('the error rate', () => {
  test.each([
    [0, 9, []],
    [9, 1, []],
    [8, 2, [['warning', 2]]],
    [81, 19, []],
    [80, 20, [['warning', 20]]],
    [71, 29, [['warning', 29]]],
    [70, 30, [['critical', 30]]],
    [500, 20, [['warning', 20]]],
  ])('after %i good calls and %i failed ones', (good, failed, levels) => {
    expect(failDistinctly(session().work(good), failed).levels('error-rate')).toEqual(levels)
  })

  test('is raised by the tenth call even if that one succeeds', () => {
    expect(failDistinctly(session(), 3).work(7).found('error-rate')).toMatchObject([
      { level: 'critical', count: 3, evidence: { outOf: 10 } },
    ])
  })

  test('keeps its peak while it dips and rises, and is a new finding once the window has cleared', () => {
    const s = failDistinctly(session().work(6), 4).work(15)
    expect(failDistinctly(s, 2).found('error-rate')).toMatchObject([{ count: 4, evidence: { outOf: 10 } }])
    expect(failDistinctly(s.work(100), 20).levels('error-rate')).toEqual([
      ['warning', 20],
      ['critical', 4],
    ])
  })
})

describe('the context window', () => {
  test.each([
    [799, []],
    [800, [['warning', 800]]],
    [949, [['warning', 949]]],
    [950, [['critical', 950]]],
  ])('with %i of 1000 tokens used', (used, levels) => {
    const s = session({ contextWindow: 1000 }).usage({ input: used - 700, cacheRead: 600, cacheWrite: 100 })
    expect(s.levels('context-used')).toEqual(levels)
  })

  test('is not judged where the log does not give its size', () => {
    expect(session().usage({ input: 1e9 }).report().findings).toEqual([])
  })

  test('makes one finding each time that it fills', () => {
    const s = session({ contextWindow: 1000 })
    for (const input of [810, 960, 200, 820]) s.usage({ input })
    expect(s.levels('context-used')).toEqual([
      ['warning', 820],
      ['critical', 960],
    ])
  })
})
