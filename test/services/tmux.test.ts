import { beforeEach, expect, it, vi } from 'vitest'
import { findWayBack, goToSession } from '../../src/alerts/go-to-session.ts'
import { hasFocus } from '../../src/alerts/terminal-focus.ts'
import { lastTmuxActivity } from '../../src/os/panes/tmux.ts'
import { describeWayBack } from '../../src/text/way-back.ts'
import { requireProgram, startChild } from '../os/support.ts'
import { isolateTmux, startTmux } from '../os/tmux-support.ts'
import { scratchFolder } from '../support/scratch.ts'

const sessionIn = ({ pid }) => ({ agent: 'codex', owner: 'alive', pid, title: '', cwd: '' })
const goTo = (pane) => goToSession(sessionIn(pane), {})

/** A client on a terminal that has no window, as over ssh. */
async function attach(server, session) {
  requireProgram('script', 'bsdutils')
  const before = server.shownPanes().length
  const client = await startChild('script', ['-qc', server.attachCommand(session).join(' '), '/dev/null'], {
    env: { ...process.env, TERM: 'xterm', SHELL: '/bin/sh' },
  })
  await server.untilAttached(before + 1)
  return client
}

beforeEach(() => {
  isolateTmux()
  vi.stubEnv('DISPLAY', '')
})

it('switches the client to a pane in another window of another session', async () => {
  const server = startTmux()
  await server.addPane('new-session', '-s', 'a name; with $(marks)')
  const neighbour = await server.addPane('new-window', '-t', '$1:')
  const pane = await server.addPane('split-window', '-t', neighbour.id)
  await attach(server, 'work')
  // There is no window to raise, so the caller still has to show the way.
  expect(await goTo(pane)).toBe(false)
  expect(server.shownPanes()).toEqual([pane.id])
})

it('uses the client that is on the session already, and leaves the other where it is', async () => {
  const server = startTmux()
  const pane = await server.addPane('new-window', '-t', 'work:')
  const elsewhere = await server.addPane('new-session', '-s', 'other')
  await attach(server, 'work')
  await attach(server, 'other')
  await goTo(pane)
  expect(server.shownPanes()).toEqual([pane.id, elsewhere.id])
})

it('finds the right one of two servers, and selects the pane even with no client', async () => {
  const [one, two] = [startTmux('one'), startTmux('two')]
  await one.addPane('split-window')
  const pane = await two.addPane('split-window')
  expect(await goTo(pane)).toBe(false)
  expect([one, two].map(({ tmux }) => tmux('display', '-p', '-t', 'work:', '#D'))).toEqual(['%0', pane.id])
})

it('says in which pane a live session is, and does not offer to resume it', async () => {
  const pane = await startTmux().addPane('new-window', '-t', 'work:')
  const way = await findWayBack({ ...sessionIn(pane), id: 'a1' })
  expect(describeWayBack(way, 'en')).toBe('It is still open, in the tmux pane work:1.0.')
  expect(way.resumeLine).toBeUndefined()
})

it.each([
  ['the thread’s name', { title: 'Fix the tax', reason: 'handed-back' }, 0],
  ['a name that is cut short', { title: 'Rewrite the basket and its tests', reason: 'working' }, 1],
  ['its asking', { title: 'A first prompt', reason: 'approval' }, 2],
  ['nothing, where the titles do not tell', { title: 'Fix', reason: 'handed-back' }, undefined],
])('tells Codexes in one folder apart by %s', async (_, fields, index) => {
  const [server, cwd] = [startTmux(), scratchFolder()]
  const titles = [
    'Fix the tax | shop',
    '⠹ Rewrite the basket... | shop',
    '[ ! ] Action Required | shop',
    '[ ! ] Action Required | Another thread | shop',
  ]
  const script = 'printf "\\033]0;%s\\007" "$0"; exec -a codex cat'
  const panes = titles.map((title) =>
    server.tmux('new-window', '-dPF', '#D', '-c', cwd, 'bash', '-c', script, title),
  )
  await expect.poll(() => panes.map((id) => server.tmux('display', '-pt', id, '#T'))).toEqual(titles)
  await attach(server, 'work')
  await goToSession({ agent: 'codex', id: 'a1', owner: 'alive', cwd, ...fields }, {})
  expect(server.shownPanes()).toEqual([panes[index] ?? '%0'])
})

it('goes through a tmux inside another', async () => {
  const [outer, inner] = [startTmux('outer'), startTmux('inner')]
  const pane = await inner.addPane('split-window')
  const host = outer.tmux('new-window', '-dPF', '#D', ...inner.attachCommand('work'))
  await inner.untilAttached()
  await attach(outer, 'work')
  await goTo(pane)
  expect([outer.shownPanes(), inner.shownPanes()]).toEqual([[host], [pane.id]])
})

it('knows that a pane which no client shows has no focus, but not that one which is shown has', async () => {
  const server = startTmux()
  const pane = await server.addPane('split-window')
  expect(await hasFocus(sessionIn(pane))).toBe(false)
  await attach(server, 'work')
  expect(await hasFocus(sessionIn(pane))).toBe(false)
  server.tmux('select-pane', '-t', pane.id)
  expect(await hasFocus(sessionIn(pane))).toBeUndefined()
})

it('tells when a client of any server was last typed into', async () => {
  expect(await lastTmuxActivity()).toBeUndefined()
  startTmux('unattended')
  const server = startTmux('attended')
  expect(await lastTmuxActivity()).toBeUndefined()

  const before = Date.now()
  const client = await attach(server, 'work')
  const attachedAt = await lastTmuxActivity()
  expect(attachedAt).toBeGreaterThan(before - 1000)
  expect(attachedAt).toBeLessThanOrEqual(Date.now())
  const typeAndAsk = () => client.stdin.write('x') && lastTmuxActivity()
  await expect.poll(typeAndAsk, { timeout: 20_000 }).toBeGreaterThan(attachedAt)
})
