import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { startIdleChild } from '../../os/support.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { expectVerdictAfterExit, ownerRows } from './presence-rows.ts'
import { aMomentLater, installDsh, startDsh, watchedHome } from './presence-support.ts'

describe('a session without a lock', () => {
  it('is alive while its DSH runs, and gone once that is killed', async () => {
    const { home, write, presenceOf } = watchedHome()
    const dsh = await startDsh(home)
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: dsh.pid })
    await dsh.kill()
    expect(await presenceOf('a')).toEqual({ owner: 'gone' })
  })

  it('has an unknown owner where no DSH was ever seen, whatever mentions it', async () => {
    const { home, write, presenceOf } = watchedHome()
    await startIdleChild([installDsh()], { env: { ...process.env, DSH_HOME: home } })
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'unknown' })
  })

  it('is not owned by a DSH that started after its last event, until its log grows', async () => {
    const { home, write, presenceOf } = watchedHome()
    write('a')
    await aMomentLater()
    const dsh = await startDsh(home)
    expect(await presenceOf('a')).toEqual({ owner: 'unknown' })
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: dsh.pid })
  })

  it('dies even if DSH was restarted before the next look, and lives again only when its log grows', async () => {
    const { home, write, presenceOf } = watchedHome()
    const first = await startDsh(home)
    write('a')
    await presenceOf('a')
    await aMomentLater()
    await first.kill()
    const second = await startDsh(home)
    expect(await presenceOf('a')).toEqual({ owner: 'gone' })
    write('b')
    expect(await presenceOf('a')).toEqual({ owner: 'gone' })
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: second.pid })
  })

  it('stays gone when the last rows of the dead process are read late', async () => {
    const { home, write, writeUnread, presenceOf } = watchedHome()
    const dsh = await startDsh(home)
    write('a')
    await presenceOf('a')
    const readRows = writeUnread('a')
    await dsh.kill()
    await presenceOf('a')
    readRows()
    expect(await presenceOf('a')).toEqual({ owner: 'gone' })
  })

  it('has an unknown owner again if its log grows with no DSH in sight', async () => {
    const { home, write, presenceOf } = watchedHome()
    const dsh = await startDsh(home)
    write('a')
    await presenceOf('a')
    await dsh.kill()
    await presenceOf('a')
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'unknown' })
  })

  it('is gone only when every DSH that could own it is', async () => {
    const { home, write, presenceOf } = watchedHome()
    const [first, second] = [await startDsh(home), await startDsh(home)]
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'alive' })
    await first.kill()
    expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: second.pid })
    await second.kill()
    expect(await presenceOf('a')).toEqual({ owner: 'gone' })
  })

  it('outlives its first DSH if a later one may have taken it over', async () => {
    const { home, write, presenceOf } = watchedHome()
    const first = await startDsh(home)
    write('a')
    await presenceOf('a')
    const second = await startDsh(home)
    write('a')
    await first.kill()
    expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: second.pid })
  })

  it('searches ever more rarely while its log grows unexplained, without delaying a new session', async () => {
    const { home, write, presenceOf } = watchedHome()
    for (let second = 0; second < 20; second++) {
      write('a')
      await presenceOf('a')
    }
    await startDsh(home)
    write('a')
    write('b')
    expect((await presenceOf('b')).owner).toBe('alive')
    expect((await presenceOf('a')).owner).toBe('unknown')
    for (let second = 0; second < 20; second++) await presenceOf('a')
    expect((await presenceOf('a')).owner).toBe('alive')
  })
})

// Windows does not show another process's environment.
describe.skipIf(process.platform === 'win32')('which DSH serves a home', () => {
  it('is not one with another home', async () => {
    const { write, presenceOf } = watchedHome()
    await startDsh(scratchFolder())
    await startDsh('')
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'unknown' })
  })

  it.each(
    Object.entries({
      'by default': (home) => startDsh('', { env: { HOME: dirname(home) } }),
      'with a tilde': (home) => startDsh('~/.dsh', { env: { HOME: dirname(home) } }),
      'by a relative path': (home) => startDsh(basename(home), { cwd: dirname(home) }),
      'through a link': (home) => startDsh(linkTo(home, 'home')),
      'started through its bin link': (home) => startDsh(home, { entry: linkTo(installDsh(), 'dsh') }),
    }),
  )('is one that names it %s', async (_, start) => {
    const { home, write, presenceOf } = watchedHome({ home: join(scratchFolder(), '.dsh') })
    const dsh = await start(home)
    write('a')
    expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: dsh.pid })
  })

  function linkTo(target, name) {
    const link = join(scratchFolder(), name)
    symlinkSync(target, link)
    return link
  }
})

it.each([{ local: false }, { sources: 'files' }])('knows no owner with %o', async (options) => {
  const { home, write, presenceOf } = watchedHome(options)
  await startDsh(home)
  write('a')
  expect(await presenceOf('a')).toBeUndefined()
})

it.each(['all', 'files'])('reports the SQLite store once it appears, with sources %s', async (sources) => {
  const { home, report } = watchedHome({ sources })
  expect((await report()).problems).toEqual([])
  const path = join(home, 'sessions', '.segments', 'sessions.sqlite')
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, '')
  expect((await report()).problems).toEqual([{ code: 'database-store', agent: 'dsh', path }])
})

it.each(ownerRows('dsh'))('$name is $expected once its process has gone', (row) =>
  expectVerdictAfterExit(row, ({ home }) => startDsh(home)),
)
