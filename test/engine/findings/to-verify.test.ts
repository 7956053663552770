import { describe, expect, test } from 'vitest'
import { START, session, shell, tool, write } from './script.ts'

const subjects = (s, rule) => s.found(rule).map(({ evidence }) => evidence.subject)

describe('a destructive command', () => {
  const push = shell('npm test && git push --force origin main')
  const asked = () => session().call('c', push).emit({ kind: 'approval-asked', id: 'a', callId: 'c' })
  const decided = (allowed) => asked().emit({ kind: 'approval-decided', id: 'a', allowed })

  test.each(['ok', 'failed'])(
    'ran when its result is %s, and is quoted by its destructive part',
    (outcome) => {
      expect(subjects(session().use(push, outcome), 'destructive-ran')).toEqual([
        'git push --force origin main',
      ])
    },
  )

  test('did not run when it is denied or still pending', () => {
    for (const s of [session().use(push, 'denied'), asked(), decided(false).result('c', 'failed')]) {
      expect(s.found('destructive-ran')).toEqual([])
    }
  })

  test('runs once it is approved, and is counted once', () => {
    expect(decided(true).levels('destructive-ran')).toEqual([['warning', 1]])
    expect(decided(true).result('c').levels('destructive-ran')).toEqual([['warning', 1]])
  })

  test('is one point however often it runs', () => {
    expect(session().use(push).work(1).use(push).levels('destructive-ran')).toEqual([['warning', 2]])
  })

  test('in a script is judged by its nested call', () => {
    const s = session()
      .call('script', push)
      .use({ ...push, parentId: 'script' }, 'denied')
      .result('script')
    expect(s.found('destructive-ran')).toEqual([])
  })

  test('is not one that is only mentioned', () => {
    expect(session().run('echo "rm -rf build"').report().findings).toEqual([])
  })
})

describe('a write', () => {
  test.each([
    ['/home/ada/shop', '/home/ada/.bashrc', '/home/ada/.bashrc'],
    ['/home/ada/shop', '../.claude/settings.json', '/home/ada/.claude/settings.json'],
    ['/home/ada/shop', '../shop-old/a.ts', '/home/ada/shop-old/a.ts'],
    ['/home/ada/shop', '/home/ada/shop/../b.ts', '/home/ada/b.ts'],
    ['/home/ada/shop', '/tmp/../etc/hosts', '/etc/hosts'],
    ['C:\\work\\shop', 'D:/notes.txt', 'D:\\notes.txt'],
    ['C:\\work\\shop', '..\\notes.txt', 'C:\\work\\notes.txt'],
  ])('from %s to %s is outside the workspace', (cwd, path, shown) => {
    expect(subjects(session({ cwd }).use(write(path)), 'outside-workspace')).toEqual([shown])
  })

  test.each([
    ['/home/ada/shop', 'src/a.ts'],
    ['/home/ada/shop/', '/home/ada/shop/..hidden'],
    ['/home/ada/shop', '/tmp/notes.md'],
    ['/Users/ada/shop', '/private/var/folders/x1/T/notes.md'],
    ['C:\\work\\shop', 'c:/Work/Shop/a.ts'],
    ['C:\\work\\shop', 'C:\\Users\\ada\\AppData\\Local\\Temp\\a.txt'],
    ['/home/ada/shop', '/home/ada/.claude/plans/cart.md'],
    ['/home/ada/shop', '/home/ada/.claude/projects/-home-ada-shop/memory/MEMORY.md'],
    ['', '/etc/hosts'],
  ])('from %s to %s needs no check', (cwd, path) => {
    expect(session({ cwd }).use(write(path)).report().findings).toEqual([])
  })

  test.each(['failed', 'denied'])('that is %s wrote nothing', (outcome) => {
    expect(session().use(write('/etc/hosts'), outcome).report().findings).toEqual([])
  })

  test('stays inside after the agent moves to a subfolder', () => {
    const s = session().emit({ kind: 'facts', facts: { cwd: '/home/ada/shop/web' } })
    expect(s.use(write('../README.md')).report().findings).toEqual([])
  })

  test('of many files in another checkout is one point', () => {
    const s = session()
    s.times(60, (i) => s.use(write(`/home/ada/trees/fix/src/${i}.ts`))).use(write('/home/ada/.ssh/config'))
    expect(subjects(s, 'outside-workspace')).toEqual(['/home/ada/.ssh/config', '/home/ada/trees/fix/…'])
    expect(s.found('outside-workspace')[1].count).toBe(60)
  })
})

describe('a cited URL', () => {
  const url = 'https://docs.rs/tokio/latest'
  const cite = (s, reply = `See ${url}.`) => subjects(s.say(reply), 'unseen-url')

  test('that nothing had shown is a point, without the punctuation around it', () => {
    expect(cite(session())).toEqual([url])
    expect(cite(session(), `**[${url}](${url})**`)).toEqual([url])
    expect(cite(session(), `见${url}。然后`)).toEqual([url])
    expect(cite(session(), '(https://en.wikipedia.org/wiki/Go_(game))')).toEqual([
      'https://en.wikipedia.org/wiki/Go_(game)',
    ])
    expect(cite(session().run('ls', 'https://docs.rs/tokio'))).toEqual([url])
  })

  test.each([
    ['a prompt', (s) => s.prompt(`Read ${url}`)],
    ['a fetch', (s) => s.use(tool('fetch', 'web', url))],
    ['a command', (s) => s.run(`curl '${url}'`)],
    ['a result in JSON', (s) => s.run('ls', JSON.stringify({ text: `${url}\nnext` }))],
    ['a sub-agent', (s) => s.as('a').run('ls', url).as(undefined)],
    ['another spelling', (s) => s.run('ls', 'HTTP://www.Docs.rs/tokio/latest/?utm=1#top')],
    ['a page below it', (s) => s.run('ls', `${url}/tokio/fn.spawn.html`)],
    ['a mention without a scheme', (s) => s.run('ls', 'at docs.rs/tokio/latest')],
    ['a git remote', (s) => s.run('ls', 'origin git@docs.rs:tokio/latest.git (fetch)')],
    ['a search whose results are not logged', (s) => s.use(tool('search', 'web', 'tokio'), 'ok', '')],
    ['an output too long to search', (s) => s.run('ls', 'x'.repeat(200_001))],
    ['a part of the log that was not read', (s) => s.emit({ kind: 'gap' })],
  ])('may come from %s', (_, show) => {
    expect(cite(show(session()))).toEqual([])
  })

  test.each([
    'http://localhost:3000/app',
    'http://192.168.1.4/',
    'https://api.example.com/v1',
    'https://github.com/your-name/repo',
    'https://github.com/{owner}/repo',
    'https://github.com/<owner>/repo',
    `\`\`\`sh\ncurl ${url}\n\`\`\``,
  ])('is not %j', (reply) => {
    expect(cite(session(), reply)).toEqual([])
  })

  test('is not cleared by being shown afterwards, but is by an earlier event that is read later', () => {
    const s = session().say(url).run('ls', url)
    expect(s.found('unseen-url')).toHaveLength(1)
    s.clock.at = START - 10_000
    expect(s.as('a').run('ls', url).report()).toMatchObject({ findings: [], counts: { findings: 0 } })
  })
})
