import { mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { linuxLocks } from '../../src/os/locks/linux.ts'
import { macosLocks } from '../../src/os/locks/macos.ts'
import { scratchFolder } from '../support/scratch.ts'
import { sample, scriptedRun, startIdleChild } from './support.ts'

function lockFile() {
  const file = join(scratchFolder(), 'session.lock')
  writeFileSync(file, '')
  return { file, inode: String(statSync(file, { bigint: true }).ino) }
}

const lockOf = async (locks, file, now = 0) => (await locks.check([file], now)).get(file)

describe.skipIf(process.platform === 'win32')('Linux', () => {
  const INODES = { flock: '2148475', posix: '2148477', shared: '2148476' }

  /** The captured table, with a lock moved to this inode of a device that no file is on, as on btrfs. */
  function procWith(kind, inode, openFile) {
    const proc = scratchFolder()
    writeFileSync(
      join(proc, 'locks'),
      sample('linux-locks.txt').replaceAll(`fe:00:${INODES[kind]}`, `00:fffff:${inode}`),
    )
    if (openFile) {
      mkdirSync(join(proc, '4', 'fd'), { recursive: true })
      symlinkSync(openFile, join(proc, '4', 'fd', '3'))
    }
    return linuxLocks(proc)
  }

  it('finds a lock that is listed on another device through the open files of its holder', async () => {
    const { file, inode } = lockFile()
    const locks = procWith('flock', inode, file)
    expect(await lockOf(locks, file)).toEqual({ state: 'held', pid: 4 })
    expect(await locks.heldFiles(0)).toEqual([file])
  })

  it('does not mistake the same inode number on another device for it', async () => {
    const { file, inode } = lockFile()
    expect(await lockOf(procWith('flock', inode, lockFile().file), file)).toEqual({ state: 'free' })
  })

  it('cannot tell the two apart when the holder is out of sight', async () => {
    const { file, inode } = lockFile()
    expect(await lockOf(procWith('flock', inode), file)).toEqual({ state: 'unknown' })
  })

  it.each(['posix', 'shared'])('passes over a %s lock', async (kind) => {
    const { file, inode } = lockFile()
    expect(await lockOf(procWith(kind, inode), file)).toEqual({ state: 'free' })
  })

  it('cannot tell without the table, except of a missing file', async () => {
    const { file } = lockFile()
    const locks = linuxLocks(scratchFolder())
    expect(await lockOf(locks, file)).toEqual({ state: 'unknown' })
    expect(await lockOf(locks, `${file}.missing`)).toEqual({ state: 'free' })
  })
})

describe('macOS', () => {
  const INODES = { writing: '2146873', both: '2146874', reading: '2148476' }
  const lsof = (mode, inode, pid) =>
    sample('lsof-locks.txt').replaceAll(INODES[mode], inode).replace('p57', `p${pid}`)

  it.each([
    ['writing', { state: 'held', pid: 57 }],
    ['both', { state: 'held', pid: 57 }],
    ['reading', { state: 'free' }],
  ])('a file that is open for %s is %o', async (mode, lock) => {
    const { file, inode } = lockFile()
    expect(await lockOf(macosLocks(scriptedRun(() => lsof(mode, inode, 57))), file)).toEqual(lock)
  })

  it('runs lsof again only when the holder dies', async () => {
    const { file, inode } = lockFile()
    const holder = await startIdleChild()
    const outputs = [lsof('writing', inode, holder.pid), '']
    const locks = macosLocks(scriptedRun(() => outputs.shift()))
    for (let now = 0; now < 100_000; now += 1000) expect((await lockOf(locks, file, now)).state).toBe('held')
    await holder.kill()
    expect(await lockOf(locks, file, 100_000)).toEqual({ state: 'free' })
  })

  it('looks at a free lock again when told to', async () => {
    const { file, inode } = lockFile()
    const outputs = ['', lsof('writing', inode, process.pid)]
    const locks = macosLocks(scriptedRun(() => outputs.shift()))
    await lockOf(locks, file, 0)
    expect(await lockOf(locks, file, 10_000)).toEqual({ state: 'free' })
    locks.recheck(file)
    expect(await lockOf(locks, file, 11_000)).toEqual({ state: 'held', pid: process.pid })
  })

  it('cannot tell when lsof fails', async () => {
    expect(await lockOf(macosLocks(scriptedRun(() => undefined)), lockFile().file)).toEqual({
      state: 'unknown',
    })
  })
})
