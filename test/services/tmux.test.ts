import { beforeEach, expect, it, vi } from 'vitest'
import { goToSession } from '../../src/alerts/go-to-session.ts'
import { hasFocus } from '../../src/alerts/terminal-focus.ts'
import { lastTmuxActivity } from '../../src/os/tmux.ts'
import { requireProgram, startChild } from '../os/support.ts'
import { isolateTmux, startTmux } from '../os/tmux-support.ts'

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
