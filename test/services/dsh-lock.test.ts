import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { expectVerdictAfterExit, ownerRows } from '../agents/dsh/presence-rows.ts'
import { holdLock, startDsh, watchedHome } from '../agents/dsh/presence-support.ts'

it('takes the holder of the lock for the owner, among several DSH, until it is killed', async () => {
  const { home, folderOf, write, presenceOf } = watchedHome()
  await startDsh(home)
  const holder = await holdLock(folderOf('a'))
  write('a')
  expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: holder.pid })
  await holder.kill()
  expect(await presenceOf('a')).toEqual({ owner: 'gone' })
})

it('takes a release by a process that lives on for a deliberate exit', async () => {
  const { folderOf, write, presenceOf } = watchedHome()
  const holder = await holdLock(folderOf('a'))
  write('a')
  await presenceOf('a')
  await holder.release()
  expect(await presenceOf('a')).toEqual({ owner: 'gone', deliberateExit: true })
})

it('does not know the owner of a lock that was never seen held, though a DSH runs', async () => {
  const { home, folderOf, write, presenceOf } = watchedHome()
  await startDsh(home)
  write('a')
  writeFileSync(join(folderOf('a'), 'session.lock'), '')
  expect(await presenceOf('a')).toEqual({ owner: 'unknown' })
  const holder = await holdLock(folderOf('a'))
  expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: holder.pid })
})

it('revives a session that died only when its log grows', async () => {
  const { folderOf, write, presenceOf } = watchedHome()
  const first = await holdLock(folderOf('a'))
  write('a')
  await presenceOf('a')
  await first.kill()
  await presenceOf('a')
  const second = await holdLock(folderOf('a'))
  expect(await presenceOf('a')).toEqual({ owner: 'gone' })
  write('a')
  expect(await presenceOf('a')).toEqual({ owner: 'alive', pid: second.pid })
})

it('tells of old sessions that this home has loaded', async () => {
  const { folderOf, report } = watchedHome()
  const holder = await holdLock(folderOf('old'))
  await holdLock(watchedHome().folderOf('of-another-home'))
  expect((await report()).loaded).toEqual(['old'])
  await holder.release()
  expect((await report()).loaded).toEqual([])
})

it.each(ownerRows('dsh-v4'))('$name is $expected once the holder of its lock has gone', (row) =>
  expectVerdictAfterExit(row, ({ sessionFolder }) => holdLock(sessionFolder)),
)
