import { execFileSync, spawn } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { findWayBack, goToSession } from '../../src/alerts/go-to-session.ts'
import { hasFocus } from '../../src/alerts/terminal-focus.ts'
import { requireProgram } from '../os/support.ts'
import { isolateTmux, startTmux } from '../os/tmux-support.ts'
import { prepareZellij } from '../os/zellij-support.ts'
import { scratchFolder } from '../support/scratch.ts'
import { eventually } from './support/until.ts'

const { PATH } = process.env

const sessionIn = ({ pid }) => ({ agent: 'codex', owner: 'alive', pid, title: '', cwd: '' })
const output = (program, ...args) =>
  execFileSync(program, args, { env: { ...process.env, PATH }, encoding: 'utf8', stdio: 'pipe' }).trim()
const activeWindow = () => output('xdotool', 'getactivewindow')
const expectActive = ({ window }) => eventually(() => expect(activeWindow()).toBe(window))
const focus = ({ window }) =>
  eventually(() => {
    output('xdotool', 'windowactivate', window)
    expect(activeWindow()).toBe(window)
  })

/** Opens an xterm and gives its window and the pid of the command in it. */
async function openXterm(command = ['cat']) {
  const note = join(scratchFolder(), 'note')
  const script = 'echo $WINDOWID $$ > "$0"; exec "$@"'
  const xterm = spawn('xterm', ['-e', 'sh', '-c', script, note, ...command], { stdio: 'ignore' })
  onTestFinished(() => void xterm.kill())
  return eventually(() => {
    const [, window, pid] = /^(\d+) (\d+)\n/.exec(readFileSync(note, 'utf8'))
    // Fails until the window manager has taken the window on.
    output('xdotool', 'get_desktop_for_window', window)
    return { window, pid: Number(pid) }
  })
}

function installOnly(programs) {
  const folder = scratchFolder()
  for (const name of programs) symlinkSync(output('sh', '-c', `command -v ${name}`), join(folder, name))
  vi.stubEnv('PATH', folder)
}

beforeEach(() => {
  for (const name of ['xterm', 'xdotool', 'wmctrl']) requireProgram(name)
  requireProgram('xprop', 'x11-utils')
  isolateTmux()
})

describe.each([
  { programs: ['xdotool', 'wmctrl', 'xprop'], raises: true, seesFocus: true },
  { programs: ['xdotool'], raises: true, seesFocus: true },
  { programs: ['wmctrl'], raises: true, seesFocus: false },
  { programs: ['xprop'], raises: false, seesFocus: true },
  { programs: [], raises: false, seesFocus: false },
])('with $programs', ({ programs, raises, seesFocus }) => {
  it(`${raises ? 'raises' : 'cannot raise'} a session's window`, async () => {
    const [own, other] = [await openXterm(), await openXterm()]
    await focus(other)
    installOnly(programs)
    expect(await goToSession(sessionIn(own), {})).toBe(raises)
    await expectActive(raises ? own : other)
  })

  it(`${seesFocus ? 'tells' : 'cannot tell'} which session has the focus`, async () => {
    const [own, other] = [await openXterm(), await openXterm()]
    await focus(own)
    installOnly(programs)
    const answers = [await hasFocus(sessionIn(own)), await hasFocus(sessionIn(other))]
    expect(answers).toEqual(seesFocus ? [true, false] : [undefined, undefined])
  })
})

it('brings back a window that was minimised', async () => {
  const [own, other] = [await openXterm(), await openXterm()]
  output('xdotool', 'windowminimize', '--sync', own.window)
  await focus(other)
  expect(await goToSession(sessionIn(own), {})).toBe(true)
  await expectActive(own)
})

it('lands on the pane of a tmux, which has the focus only while it is the active one of the active window', async () => {
  const server = startTmux()
  const neighbour = await server.addPane('new-window')
  const pane = await server.addPane('split-window', '-t', neighbour.id)
  const [own, other] = [await openXterm(server.attachCommand('work')), await openXterm()]
  await server.untilAttached()
  await focus(other)

  expect(await goToSession(sessionIn(pane), {})).toBe(true)
  await expectActive(own)
  expect(server.shownPanes()).toEqual([pane.id])
  expect([await hasFocus(sessionIn(pane)), await hasFocus(sessionIn(neighbour))]).toEqual([true, false])
  await focus(other)
  expect(await hasFocus(sessionIn(pane))).toBe(false)
})

it('lands on each pane of a Zellij, in its own window beside that of another Zellij', async () => {
  const [work, play] = [prepareZellij('work'), prepareZellij('play')]
  const [own, other] = [await openXterm(work.command), await openXterm(play.command)]
  const [panes, otherPanes] = [await work.panes(), await play.panes()]
  await eventually(() => expect(work.shownPanes()).toEqual([panes.first.id]))

  for (const name of ['behind', 'beside', 'floating', 'far', 'first']) {
    await focus(other)
    expect(await goToSession(sessionIn(panes[name]), {})).toBe(true)
    await expectActive(own)
    expect(work.shownPanes(), name).toEqual([panes[name].id])
  }
  expect(play.shownPanes()).toEqual([otherPanes.first.id])
  expect(await hasFocus(sessionIn(panes.far))).toBe(false)
  expect((await findWayBack(sessionIn(panes.far))).address.pane).toEqual({
    program: 'Zellij',
    address: panes.far.id.replace('terminal_', 'work:'),
    isShown: false,
  })
}, 120_000)

it('lands on a split in another tab of a kitty', async () => {
  requireProgram('kitty')
  const socket = `unix:${join(scratchFolder(), 'k')}`
  const options = ['--config=NONE', '-o', 'allow_remote_control=socket-only', `--listen-on=${socket}`]
  const kitty = spawn('kitty', [...options, 'cat'], { stdio: 'ignore' })
  onTestFinished(() => void kitty.kill())
  const control = (...args) => output('kitty', '@', `--to=${socket}`, ...args)
  await eventually(() => control('ls'))
  control('launch', '--type=tab', '--title=wanted', 'cat')
  control('launch', '--type=window', 'cat')
  control('focus-tab', '--match=index:0')
  const [{ platform_window_id, tabs }] = JSON.parse(control('ls'))
  const wanted = tabs[1].windows.find(({ title }) => title === 'wanted')
  await focus(await openXterm())

  expect(await goToSession(sessionIn(wanted), {})).toBe(true)
  await expectActive({ window: String(platform_window_id) })
  const [now] = JSON.parse(control('ls'))
  const shown = now.tabs.find((tab) => tab.is_focused).windows.find((pane) => pane.is_focused)
  expect(shown.id).toBe(wanted.id)
}, 120_000)

it('leaves the windows alone under Wayland', async () => {
  const own = await openXterm()
  await focus(own)
  vi.stubEnv('WAYLAND_DISPLAY', 'wayland-0')
  expect([await goToSession(sessionIn(own), {}), await hasFocus(sessionIn(own))]).toEqual([false, undefined])
})
