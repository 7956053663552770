import { expect, test } from 'vitest'
import { changeJson } from '../../src/cli/change-line.ts'
import { MINUTE, SECOND } from '../../src/engine/time.ts'
import { Remotes } from '../../src/remotes/index.ts'
import { lineReader } from '../../src/remotes/ssh.ts'
import { alarm } from '../alerts/alarm.ts'
import { fakeClock } from '../support/fake-clock.ts'

const HERE = 1_800_000_000_000
/** The other machine's clock is an hour ahead. */
const THERE = HERE + 60 * MINUTE
const BARE = { at: THERE, agent: 'dsh', id: 'a', state: 'dangerous', reason: 'destructive', notify: true }

function following() {
  const clock = fakeClock(HERE)
  const links = []
  const changes = []
  const connect = (host, link) => {
    const opened = {
      host,
      at: (clock.now() - HERE) / SECOND,
      read: lineReader(link),
      ended: link.ended,
      isClosed: false,
    }
    links.push(opened)
    return () => (opened.isClosed = true)
  }
  const remotes = new Remotes({
    clock,
    connect,
    onChange: (change) => changes.push(change),
    onUpdate: () => {},
  })
  remotes.follow(['box'])
  const write = (text) => links.at(-1).read(Buffer.from(text))
  return {
    clock,
    links,
    remotes,
    write,
    send: (...lines) => write(lines.map((line) => `${JSON.stringify(line)}\n`).join('')),
    drop: () => links.at(-1).ended('Connection refused'),
    notified: () => changes.filter(({ notify }) => notify).map(({ session }) => session.id),
  }
}

const line = (name, reason, { at = THERE, notify = false, ...more } = {}) =>
  changeJson({ at, notify, session: alarm(name, reason, { since: at, ...more }) })

test('a session keeps its verdict and evidence, is marked with its host, and is timed by this clock', () => {
  const { remotes, send } = following()
  const evidence = {
    call: { tool: 'bash', subject: 'rm -r src' },
    last: { file: '/etc/passwd', at: 0, offset: 0, index: 0 },
  }
  send({ ...line('a', 'destructive', { since: THERE - MINUTE, evidence }), pid: 1, files: ['/etc/passwd'] })
  const [session] = remotes.sessions()
  expect(session).toMatchObject({
    host: 'box',
    cwd: '/work/a',
    state: 'dangerous',
    since: HERE - MINUTE,
    fresh: false,
    files: [],
  })
  expect(session.evidence).toEqual({ call: evidence.call })
  expect(session.pid).toBeUndefined()
})

test('the six documented fields are enough, with CRLF and in any chunks', () => {
  const { remotes, write, notified } = following()
  for (const byte of Buffer.from(`\r\n${JSON.stringify({ ...BARE, id: '商店' })}\r\n`)) write([byte])
  expect(remotes.sessions()).toMatchObject([{ id: '商店', agentName: 'DSH', fresh: true }])
  expect(notified()).toEqual(['商店'])
  expect(remotes.problems()).toEqual([])
})

test('a lost host is a problem, and none of its sessions is green or alarming', () => {
  const { remotes, send, drop } = following()
  send(line('a', 'working'), line('b', 'approval'))
  drop()
  expect(remotes.sessions().map(({ state, reason }) => `${state}/${reason}`)).toEqual([
    'idle/unknown',
    'idle/unknown',
  ])
  expect(remotes.problems()).toEqual([
    { code: 'remote-unreachable', host: 'box', detail: 'Connection refused' },
  ])
})

test('it reconnects with back-off, which a steady link resets', () => {
  const { clock, links, remotes, drop } = following()
  for (const seconds of [1, 2, 4, 8, 16, 32, 60, 60]) {
    drop()
    clock.advance(seconds * SECOND)
  }
  expect(links.map(({ at }) => at)).toEqual([0, 1, 3, 7, 15, 31, 63, 123, 183])
  expect(remotes.problems()).toHaveLength(1)
  clock.advance(30 * SECOND)
  expect(remotes.problems()).toEqual([])
  drop()
  clock.advance(SECOND)
  expect(links).toHaveLength(10)
})

test('after a reconnect no alert is repeated, and one that began meanwhile is told', () => {
  const { clock, remotes, send, drop, notified } = following()
  send(line('a', 'approval', { notify: true }), line('gone', 'working'), { ...BARE, id: 'bare' })
  const [before, , bareBefore] = remotes.sessions()
  drop()
  clock.advance(20 * SECOND)
  const at = THERE + 20 * SECOND
  send(line('a', 'approval', { at, since: THERE }), { ...BARE, id: 'bare', at, notify: false })
  send(line('late', 'loop', { at, since: at - 5 * SECOND }))
  expect(notified()).toEqual(['a', 'bare', 'late'])
  expect(remotes.problems()).toEqual([])
  expect(remotes.sessions()).toMatchObject([
    { id: 'gone', state: 'idle' },
    { episode: before.episode },
    { episode: bareBefore.episode },
    { id: 'late', fresh: true },
  ])
})

test.each([
  'Welcome to box!',
  '[1]',
  JSON.stringify({ ...BARE, state: 'running' }),
  JSON.stringify({ ...BARE, reason: 'constructor' }),
  JSON.stringify({ ...BARE, at: 1e300 }),
  JSON.stringify({ ...BARE, id: {} }),
])('%s is counted and skipped, and the next line is read', (bad) => {
  const { remotes, write, send } = following()
  write(`${bad}\n`)
  send(line('b', 'working'))
  expect(remotes.problems()).toEqual([{ code: 'remote-invalid', host: 'box', count: 1 }])
  expect(remotes.sessions()).toMatchObject([{ id: 'b' }])
})

test('an endless line, a long text and a flood of sessions are all bounded', () => {
  const { remotes, write, send } = following()
  for (let i = 0; i < 50; i++) write('x'.repeat(100_000))
  write('\n')
  send({
    ...BARE,
    title: `ghp_${'a1B2'.repeat(9)} ${'y '.repeat(9000)}`,
    cwd: 5,
    evidence: { count: 'many' },
  })
  for (let i = 0; i < 300; i++) send(line(`n${i}`, 'closed'))
  expect(remotes.problems()).toEqual([{ code: 'remote-invalid', host: 'box', count: 1 }])
  expect(remotes.sessions()).toHaveLength(200)
  const [{ state, title, cwd }] = remotes.sessions()
  expect({ state, cwd }).toEqual({ state: 'dangerous', cwd: '' })
  expect(title.length).toBeLessThanOrEqual(2000)
  expect(title).not.toContain('a1B2a1B2')
})

test('what a remote says of other machines is left out', () => {
  const { remotes, send } = following()
  send({ ...BARE, host: 'laptop' })
  expect([remotes.sessions(), remotes.problems()]).toEqual([[], []])
})

test('a log that a remote cannot read is a problem here too', () => {
  const { remotes, send } = following()
  send({ problems: [{ code: 'unreadable', path: '/logs/a' }, { code: 'from-the-future' }] })
  expect(remotes.problems()).toEqual([{ code: 'unreadable', path: '/logs/a', host: 'box' }])
})

test('a change of the list closes and opens only what changed', () => {
  const { clock, links, remotes, drop } = following()
  remotes.follow(['box', 'other', 'other'])
  drop()
  remotes.follow(['box'])
  clock.advance(5 * MINUTE)
  expect(links.map(({ host, isClosed }) => [host, isClosed])).toEqual([
    ['box', false],
    ['other', true],
  ])
  expect(remotes.problems()).toEqual([])
})
