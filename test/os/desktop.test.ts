import { describe, expect, it } from 'vitest'
import { macosDesktop } from '../../src/os/desktop/macos.ts'
import { windowsDesktop } from '../../src/os/desktop/windows.ts'
import { x11Desktop } from '../../src/os/desktop/x11.ts'
import { macosProcesses } from '../../src/os/processes/macos.ts'
import { windowsProcesses } from '../../src/os/processes/windows.ts'
import { ancestry } from '../../src/os/processes.ts'
import { sample, scriptedRun } from './support.ts'

const terminalLocationOf = (pid, running, fields = {}) => ({
  chain: ancestry(pid, running),
  running,
  titleHints: [],
  ...fields,
})
const info = (pid, parentPid, program, tty) => ({ pid, parentPid, command: [program], tty, startedAt: 0 })

describe('one X11 program with two windows', () => {
  const [FIRST, SECOND, ELSEWHERE] = [0x1a00003, 0x1a00007, 0x2000001]
  const WINDOWS =
    '0x01a00003  0 10     box shop-api\n0x01a00007  1 10     box web-app\n0x02000001 -1 99     box Panel\n'
  const twoTabs = (program) => [
    info(10, 1, program),
    info(11, 10, 'bash', '/dev/pts/1'),
    info(12, 10, 'bash', '/dev/pts/2'),
  ]
  const terminal = twoTabs('/usr/bin/konsole')

  const toolsWith = (active) =>
    scriptedRun((line) =>
      line === 'wmctrl -l -p'
        ? WINDOWS
        : `_NET_ACTIVE_WINDOW(WINDOW): window id # 0x${active.toString(16)}\n`,
    )

  it.each([
    ['by WINDOWID', { windowId: SECOND, titleHints: ['shop-api'] }, SECOND],
    ['by title', { titleHints: ['Fix the cart', 'web-app'] }, SECOND],
    [
      'by title, when WINDOWID is of another program',
      { windowId: ELSEWHERE, titleHints: ['shop-api'] },
      FIRST,
    ],
    ['of neither, rather than guess', { titleHints: ['p'] }, undefined],
  ])('raises the window %s', async (_, fields, window) => {
    const run = toolsWith(ELSEWHERE)
    expect(await x11Desktop(run).raise(terminalLocationOf(12, terminal, fields))).toBe(window !== undefined)
    expect(run.calls.find(({ args }) => args[0] === 'windowactivate')?.args[1]).toBe(window?.toString())
  })

  it.each([
    ['its own window is active', terminalLocationOf(12, terminal, { windowId: SECOND }), SECOND, true],
    ['the other window is active', terminalLocationOf(12, terminal, { windowId: SECOND }), FIRST, false],
    ['another program is active', terminalLocationOf(12, terminal), ELSEWHERE, false],
    [
      'only its title points to the active window',
      terminalLocationOf(12, terminal, { titleHints: ['web-app'] }),
      SECOND,
      undefined,
    ],
    [
      'there is a third tab',
      terminalLocationOf(12, [...terminal, info(13, 10, 'bash', '/dev/pts/3')], { windowId: SECOND }),
      SECOND,
      undefined,
    ],
    [
      'it is on a terminal inside the tab',
      terminalLocationOf(13, [...terminal, info(13, 12, 'bash', '/dev/pts/3')], { windowId: SECOND }),
      SECOND,
      undefined,
    ],
    [
      'the program is an editor',
      terminalLocationOf(12, twoTabs('/usr/share/code/code'), { windowId: SECOND }),
      SECOND,
      undefined,
    ],
  ])('tells the focus when %s', async (_, location, active, expected) => {
    expect(await x11Desktop(toolsWith(active)).hasFocus(location)).toBe(expected)
  })
})

describe('macOS', async () => {
  const running = await macosProcesses(scriptedRun(() => sample('macos-ps.txt'))).list()

  it.each([
    [702, 'com.apple.Terminal', '/dev/ttys001', '/System/Applications/Utilities/Terminal.app'],
    [902, 'com.googlecode.iterm2', '/dev/ttys003', '/Applications/iTerm.app'],
  ])(
    'selects the tab of %i in %s, and raises the app even if that is refused',
    async (pid, app, tty, bundle) => {
      const run = scriptedRun((line) => (line.startsWith('/usr/bin/open') ? '' : undefined))
      expect(await macosDesktop(run).raise(terminalLocationOf(pid, running))).toBe(true)
      expect(run.calls.map(({ args }) => args)).toEqual([
        ['-e', expect.stringContaining(app), tty],
        ['-a', bundle],
      ])
    },
  )

  it('raises an editor, not its helper', async () => {
    const run = scriptedRun(() => '')
    await macosDesktop(run).raise(terminalLocationOf(812, running))
    expect(run.calls.map(({ args }) => args)).toEqual([['-a', '/Applications/Visual Studio Code.app']])
  })

  it('cannot raise a process that is in no app', async () => {
    expect(await macosDesktop(scriptedRun(() => '')).raise(terminalLocationOf(1, running))).toBe(false)
  })

  it.each([
    ['its terminal is in front, with one tab', terminalLocationOf(702, running), '612\n', true],
    [
      'its terminal has a second tab',
      terminalLocationOf(702, [...running, info(650, 612, 'login', '/dev/ttys009')]),
      '612\n',
      undefined,
    ],
    ['its editor is in front', terminalLocationOf(812, running), '800\n', undefined],
    ['another app is in front', terminalLocationOf(702, running), '800\n', false],
    ['osascript fails', terminalLocationOf(702, running), undefined, undefined],
  ])('tells the focus when %s', async (_, location, front, expected) => {
    expect(await macosDesktop(scriptedRun(() => front)).hasFocus(location)).toBe(expected)
  })
})

describe('Windows', async () => {
  const location = terminalLocationOf(
    7200,
    await windowsProcesses(scriptedRun(() => sample('windows-processes.txt'))).list(),
  )

  it.each([
    ['True\r\n', true],
    ['False\r\n', false],
    [undefined, false],
  ])('asks for the window of the ancestors below Explorer, and takes %j for %s', async (output, expected) => {
    const run = scriptedRun(() => output)
    expect(await windowsDesktop(run).raise(location)).toBe(expected)
    expect(run.calls[0].args.at(-1)).toContain('$pids = @(7200,7100,7000);')
  })
})
