import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { linuxProcesses } from '../../src/os/processes/linux.ts'
import { macosProcesses } from '../../src/os/processes/macos.ts'
import { windowsProcesses } from '../../src/os/processes/windows.ts'
import { ancestry } from '../../src/os/processes.ts'
import { scratchFolder } from '../support/scratch.ts'
import { sample, scriptedRun } from './support.ts'

describe('Linux', () => {
  function procWith(stat) {
    const proc = scratchFolder()
    mkdirSync(join(proc, '54'))
    mkdirSync(join(proc, 'self'))
    writeFileSync(join(proc, '54', 'stat'), stat)
    writeFileSync(join(proc, '54', 'cmdline'), './a) Z (b\x002\x00')
    return linuxProcesses(proc)
  }

  it('reads past a name that imitates the fields after it', async () => {
    expect(await procWith(sample('linux-stat.txt')).list()).toMatchObject([
      { pid: 54, parentPid: 52, start: '105146', tty: '/dev/pts/0', command: ['./a) Z (b', '2'] },
    ])
  })

  it('leaves out a process that has begun to exit, or has left', async () => {
    const exiting = sample('linux-stat.txt').replace(' 4194304 ', ' 4194308 ')
    expect(await procWith(exiting).list([54, 55])).toEqual([])
  })

  it('cannot tell without /proc', async () => {
    expect(await linuxProcesses(join(scratchFolder(), 'missing')).list()).toBeUndefined()
  })
})

describe('macOS', () => {
  const printing = (output) => macosProcesses(scriptedRun(() => output))

  it('lists all but zombies, with starts in UTC', async () => {
    const run = scriptedRun(() => sample('macos-ps.txt'))
    const running = await macosProcesses(run).list()
    expect(run.calls[0].options.env).toMatchObject({ LC_ALL: '', LC_TIME: 'C', TZ: 'UTC' })
    expect(running.map(({ pid }) => pid)).not.toContain(703)
    expect(ancestry(702, running).map(({ pid }) => pid)).toEqual([702, 641, 640, 612, 1])
    expect(running.find(({ pid }) => pid === 702)).toEqual({
      pid: 702,
      parentPid: 641,
      start: 'Thu Dec 31 05:00:00 2026',
      startedAt: Date.UTC(2026, 11, 31, 5),
      command: ['claude', '--resume'],
      tty: '/dev/ttys001',
      cpuMs: 62_500,
      leadsSession: false,
    })
  })

  it('keeps a path with spaces in one piece', async () => {
    const running = await printing(sample('macos-ps.txt')).list()
    const commandOf = (pid) => running.find((info) => info.pid === pid).command
    expect(commandOf(800)).toEqual(['/Applications/Visual Studio Code.app/Contents/MacOS/Electron'])
    expect(commandOf(901)).toHaveLength(2)
    expect(commandOf(902)).toEqual(['node', '/opt/homebrew/bin/dsh', 'web'])
  })

  it.each([
    ['/Applications/Visual Studio Code - Insiders.app/Contents/MacOS/Electron', 1],
    ['/Applications/Mon Éditeur.app/Contents/MacOS/终端 工具 --flag', 2],
    ['/bin/cat - notes', 3],
    ['/bin/sh -c make\\012ls', 4],
  ])('splits %s into %i arguments', async (command, count) => {
    const [info] = await printing(`9 1 Ss ?? Mon Dec  7 08:00:01 2026 0:00.01 ${command}\n`).withDescendants([
      9,
    ])
    expect([info.command.length, info.leadsSession]).toEqual([count, true])
  })

  it('cannot tell when ps fails or prints something else', async () => {
    expect(await printing(undefined).list([702])).toBeUndefined()
    expect(
      await printing('702 641 S+ ttys001 jeu. 31 déc. 05:00:00 2026 claude\n').list([702]),
    ).toBeUndefined()
    expect(await printing('').list([702])).toEqual([])
  })

  it.each([
    ['Mon Dec 7 08:00:01 2026 ', true],
    ['Mon Dec  7 08:00:02 2026', false],
    ['118088', undefined],
  ])('compares the start %j: %s', (noted, same) => {
    expect(printing('').isSameStart(noted, 'Mon Dec  7 08:00:01 2026')).toBe(same)
  })

  it('reads the folder and variables, where they are shown', async () => {
    const withVariables = 'node dsh web PATH=/usr/bin DSH_HOME=/Users/me/my home TERM=xterm\n'
    expect(await printing(withVariables).variables(902, ['DSH_HOME'])).toEqual({
      DSH_HOME: '/Users/me/my home',
    })
    expect(await printing('node dsh web\n').variables(902, ['DSH_HOME'])).toBeUndefined()
    expect(await printing('p902\nfcwd\nn/Users/me/shop api\n').cwd(902)).toBe('/Users/me/shop api')
  })
})

describe('Windows', () => {
  const table = windowsProcesses(scriptedRun(() => sample('windows-processes.txt')))

  it('splits command lines and converts file times', async () => {
    expect((await table.list()).find(({ pid }) => pid === 7200)).toEqual({
      pid: 7200,
      parentPid: 7100,
      start: '134431668401234560',
      startedAt: Date.parse('2026-12-31T05:00:40.123Z'),
      command: [
        'C:\\Program Files\\nodejs\\node.exe',
        'C:\\Users\\李 明\\AppData\\Roaming\\npm\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js',
        'web',
      ],
    })
  })

  it('ends the ancestry at a dead parent whose pid was reused', async () => {
    expect(ancestry(7200, await table.list()).map(({ pid }) => pid)).toEqual([7200, 7100, 7000, 5200])
  })

  it('reads rows that PowerShell has wrapped', async () => {
    const wrapped = scriptedRun(() => sample('windows-processes.txt').replace(/.{40}/g, '$&\r\n'))
    expect(await windowsProcesses(wrapped).list()).toEqual(await table.list())
  })

  it('cannot tell when PowerShell fails', async () => {
    expect(await windowsProcesses(scriptedRun(() => undefined)).list([7200])).toBeUndefined()
  })

  it.each([
    ['134431668401234567', true],
    ['134431668401234570', false],
    ['639342900401234567', undefined],
  ])('compares the start %s: %s', (noted, same) => {
    expect(table.isSameStart(noted, '134431668401234560')).toBe(same)
  })
})
