import { describe, expect, test } from 'vitest'
import { session, shell, tool, write } from './script.ts'

describe('identical calls', () => {
  test.each([
    [2, []],
    [3, [['warning', 3]]],
    [4, [['warning', 4]]],
    [5, [['critical', 5]]],
  ])('%i in a row', (count, levels) => {
    const s = session()
    expect(s.times(count, () => s.run('npm test')).levels('identical-calls')).toEqual(levels)
  })

  test('grow in place, keeping their id and their start, and raise no other finding', () => {
    const s = session()
    const [early] = s.times(3, () => s.run('npm test')).report().findings
    const { findings } = s.times(9, () => s.run('npm test')).report()
    expect(early).toMatchObject({ count: 3, first: { offset: 2 }, last: { offset: 6 } })
    expect(findings).toEqual([
      { ...early, level: 'critical', count: 12, last: expect.objectContaining({ offset: 24 }) },
    ])
  })

  test('are not told apart by their description, nor broken by text or a to-do update', () => {
    const s = session()
    s.times(3, (i) =>
      s
        .use(shell('make', { description: `Try ${i}` }))
        .say('Again')
        .use(tool('todo', 'todo')),
    )
    expect(s.report().findings).toMatchObject([
      { rule: 'identical-calls', count: 3, evidence: { subject: 'make' } },
    ])
  })

  test.each([
    ['another call', (s) => s.work(1)],
    ['a prompt', (s) => s.prompt()],
    ['a poll', (s) => s.use(tool('wait', 'poll'))],
    ['an unreadable line', (s) => s.emit({ kind: 'lost' })],
  ])('are broken by %s', (_, between) => {
    expect(between(session().run('make').run('make')).run('make').run('make').report().findings).toEqual([])
  })

  test('in two runs are two findings', () => {
    const s = session()
    const found = s.times(2, () => s.times(3, () => s.run('make')).work(1)).found('identical-calls')
    expect(new Set(found.map(({ id }) => id)).size).toBe(2)
  })

  test.each(['ok', 'failed'])('are no loop while their results change (%s)', (outcome) => {
    const s = session()
    s.times(9, (i) => s.use(shell('tail -1 build.log'), outcome, `step ${i}`))
    expect(s.report().findings).toEqual([])
  })

  test('are counted for each sub-agent apart', () => {
    const s = session().emit({ kind: 'subagent-start', id: 'a', label: 'Audit' })
    s.times(2, () => [s, s.as('a'), s.as('b')].map((actor) => actor.run('make')))
    expect(s.report().findings).toEqual([])
    expect(s.as('a').run('make').report().findings).toMatchObject([
      { count: 3, evidence: { subagent: 'Audit' } },
    ])
  })

  test('inside one script are its own loop, but a script sent again is a repeat', () => {
    const s = session()
    const runScript = (id) => {
      s.call(id, tool('run_code'))
      s.times(5, () => s.use({ ...shell('make'), parentId: id })).result(id)
    }
    runScript('a')
    expect(s.report().findings).toEqual([])
    for (const id of ['b', 'c']) runScript(id)
    expect(s.report().findings).toMatchObject([{ count: 3, evidence: { tool: 'bash' } }])
  })

  test('follow the thresholds that are set', () => {
    const s = session({ findings: { identicalCalls: { warning: 2, critical: 2 } } })
    expect(s.run('make').run('make').levels('identical-calls')).toEqual([['critical', 2]])
  })
})

test('polls raise nothing, however often they repeat or fail', () => {
  const s = session()
  const { findings, counts } = s.times(30, () => s.use(tool('wait', 'poll'), 'failed', 'timeout')).report()
  expect(findings).toEqual([])
  expect(counts).toMatchObject({ toolCalls: 30, failures: 30 })
})

describe('near-identical calls', () => {
  test.each([
    [3, []],
    [4, [['warning', 4]]],
    [5, [['warning', 5]]],
    [6, [['critical', 6]]],
  ])('%i failing variants in a row', (count, levels) => {
    const s = session()
    s.times(count, (i) => s.fail(`pip install numpy==1.2${i}`, `No version 1.2${i}`))
    expect(s.levels('similar-calls')).toEqual(levels)
  })

  test('include variants that succeed with the same result', () => {
    const s = session()
    s.times(4, (i) => s.use(tool('grep', 'read', `parseConfigFile${i}`), 'ok', 'No matches'))
    expect(s.levels('similar-calls')).toEqual([['warning', 4]])
  })

  test('include one command with words added and dropped, whatever error it prints', () => {
    const s = session()
    for (const flag of ['', ' -x', ' -x -q', ' -q']) s.fail(`pytest tests/test_cart.py${flag}`, `ran${flag}`)
    expect(s.levels('similar-calls')).toEqual([['warning', 4]])
  })

  test.each([
    ['paging through a file', (s, i) => s.run(`sed -n '${i}00,${i}99p' src/server/routes.ts`, `page ${i}`)],
    [
      'a log read with other options',
      (s, i) => s.run(`tail${' -q'.repeat(i % 2)} var/log/build.log`, `line ${i}`),
    ],
    ['a silent command on each file', (s, i) => s.run(`git add src/server/route${i}.ts`, '')],
    ['an edit of each file', (s, i) => s.use(write(`src/server/route${i}.ts`))],
    ['a batch sent at once', (s, i) => s.call(`c${i}`, shell(`gh issue view 10${i} --json title`))],
    [
      'unlike commands',
      (s, i) => s.fail(['make', 'ls src', 'git pull', 'cargo check'][i % 4] + i, `no ${i}`),
    ],
    ['other tools', (s, i) => s.use(tool(`search${i}`, 'read', 'parseConfigFile'))],
  ])('leave out %s', (_, step) => {
    const s = session()
    expect(s.times(8, (i) => step(s, i)).found('similar-calls')).toEqual([])
  })
})

describe('cycles', () => {
  const cycle = (commands, calls) => {
    const s = session()
    return s.times(calls, (i) => s.run(commands[i % commands.length]))
  }

  test.each([
    [3, []],
    [4, [['warning', 2]]],
    [5, [['warning', 2]]],
    [6, [['critical', 3]]],
    [16, [['critical', 8]]],
  ])('of two calls, after %i calls', (calls, levels) => {
    expect(cycle(['make', 'ls'], calls).levels('cycle')).toEqual(levels)
  })

  test.each([[['make', 'ls', 'pwd']], [['make', 'make', 'ls']], [['make', 'ls', 'pwd', 'date']]])(
    'name the calls of one round: %j',
    (commands) => {
      expect(cycle(commands, 2 * commands.length - 1).found('cycle')).toEqual([])
      expect(cycle(commands, 2 * commands.length).found('cycle')).toMatchObject([
        { count: 2, first: { offset: 2 }, evidence: { cycle: commands } },
      ])
    },
  )

  test('are at most four calls long', () => {
    expect(cycle(['make', 'ls', 'pwd', 'date', 'id'], 20).found('cycle')).toEqual([])
  })

  test('are none while a result changes', () => {
    const s = session()
    expect(s.times(6, (i) => s.run('make').run('git log -1', `commit ${i}`)).report().findings).toEqual([])
  })

  test('leave out a test that is run again after each new edit', () => {
    const s = session()
    expect(s.times(6, (i) => s.use(write(`${i}.ts`)).run('make')).report().findings).toEqual([])
  })
})
