import { execFileSync } from 'node:child_process'
import {
  appendFileSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import {
  Database,
  DatabaseBusyError,
  MAX_VALUE_BYTES,
  unlessOversized,
} from '../../src/sessions/stores/sqlite/database.ts'
import { folderState } from '../support/folder-state.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startWriter } from '../support/sqlite-writer.ts'

async function liveDatabase() {
  const folder = scratchFolder()
  const path = join(folder, 'agent.db')
  const writer = await startWriter(path)
  await writer.run(`
    create table note (seq integer primary key, data text);
    create table latest (seq integer);
    create table credential (token text);
    create view innocent as select token from credential;
    insert into credential values ('sk-secret');
    insert into note values (0, 'first');
    insert into latest values (0);`)
  const database = new Database(path, ['note', 'latest', 'innocent'])
  const select = (sql) => database.read((query) => query(sql))
  const notes = async () => (await select('select data from note')).map(({ data }) => data)
  return { folder, path, writer, database, select, notes }
}

describe('the folder is left as it was', () => {
  test.each([
    ['is alive', () => {}, ['agent.db', 'agent.db-shm', 'agent.db-wal']],
    ['was killed', (writer) => writer.kill(), ['agent.db', 'agent.db-shm', 'agent.db-wal']],
    ['has closed it', (writer) => writer.close(), ['agent.db']],
  ])('when the writer %s', async (_, end, files) => {
    const { folder, writer, notes } = await liveDatabase()
    await end(writer)
    const before = folderState(folder)
    expect(await notes()).toEqual(['first'])
    expect(folderState(folder)).toEqual(before)
    expect(readdirSync(folder)).toEqual(files)
  })

  test('no lock is held during a read, and no file is open after it', async () => {
    const { path, database } = await liveDatabase()
    const openFiles = () => readdirSync('/proc/self/fd').length
    const before = openFiles()
    const locks = await database.read((query) => {
      query('select * from note')
      return readFileSync('/proc/locks', 'utf8')
    })
    expect(locks).toContain(`:${statSync(path).ino} `)
    expect(locks).not.toContain(` ${process.pid} `)
    expect(openFiles()).toBe(before)
  })
})

test.each([
  'select token from credential',
  'select count(*) from credential',
  'select * from innocent',
  'select (select token from credential) from note',
  'select * from sqlite_dbpage',
  "insert into note values (9, 'x')",
  "attach 'other.db' as other",
  'pragma journal_mode = delete',
])('refuses %s', async (sql) => {
  const { select } = await liveDatabase()
  await expect(select(sql)).rejects.toThrow(/SQLITE_AUTH|not authorized|prohibited/)
})

test('sees only what is committed, also after a rollback whose frames are overwritten', async () => {
  const { writer, notes } = await liveDatabase()
  await writer.run('pragma cache_size = 5; begin; insert into note values (1, hex(zeroblob(3000000)));')
  expect(await notes()).toEqual(['first'])
  await writer.run("rollback; insert into note values (1, 'second');")
  expect(await notes()).toEqual(['first', 'second'])
})

test('the stamp changes with a commit, and not with a read', async () => {
  const { writer, database, notes } = await liveDatabase()
  for (const file of database.files) utimesSync(file, 1, 1)
  const before = database.stamp()
  await notes()
  expect(database.stamp()).toBe(before)
  await writer.run("insert into note values (1, 'second');")
  expect(database.stamp()).not.toBe(before)
})

test('finds the write-ahead log of a database that is reached through a link', async () => {
  const link = join(scratchFolder(), 'link.db')
  symlinkSync((await liveDatabase()).path, link)
  const rows = await new Database(link, ['note']).read((query) =>
    query('select data from note where seq = ?', 0),
  )
  expect(rows).toEqual([{ data: 'first' }])
})

test('a value that is too large is refused by its size', async () => {
  const { writer, select } = await liveDatabase()
  await writer.run(`insert into note values (1, hex(zeroblob(${MAX_VALUE_BYTES})));`)
  expect(await select(`select ${unlessOversized('data')} as data from note`)).toEqual([
    { data: 'first' },
    { data: null },
  ])
  await expect(select('select data from note')).rejects.toThrow(/too big/)
})

describe('damage', () => {
  test('a half-written commit is left out', async () => {
    const { path, writer, notes } = await liveDatabase()
    await writer.run("insert into note values (1, 'second');")
    await writer.kill()
    truncateSync(`${path}-wal`, statSync(`${path}-wal`).size - 100)
    appendFileSync(`${path}-wal`, Buffer.alloc(100))
    expect(await notes()).toEqual(['first'])
  })

  test('a file that is cut short, or is no database, is an error', async () => {
    const { path, writer, notes } = await liveDatabase()
    await writer.close()
    truncateSync(path, 5000)
    await expect(notes()).rejects.toThrow(/malformed/)
    writeFileSync(path, 'Dear diary, '.repeat(100))
    await expect(notes()).rejects.toThrow(/not a database/)
  })

  test('a transaction with a rollback journal is waited for', async () => {
    const { writer, notes } = await liveDatabase()
    await writer.run("pragma journal_mode = delete; begin; update note set data = 'changed';")
    await expect(notes()).rejects.toThrow(DatabaseBusyError)
    await writer.run('commit;')
    expect(await notes()).toEqual(['changed'])
  })
})

describe('beside a writer that checkpoints', () => {
  const KEPT = 50
  const lengthOf = (seq) => (seq % 7 ? 500 : 20_000)
  const commit = (seq) => `
    begin;
    insert or replace into note values (${seq}, printf('%-${lengthOf(seq)}d', ${seq}));
    update latest set seq = ${seq};
    delete from note where seq <= ${seq - KEPT};
    commit;`

  test.each(['passive', 'restart', 'truncate'])(
    'a read that a %s checkpoint overtakes is repeated',
    async (mode) => {
      const { path, writer, database } = await liveDatabase()
      // Leaves both tables in the database file, and a log that holds neither.
      await writer.run("pragma wal_checkpoint(truncate); insert into credential values ('another');")
      let runs = 0
      const [[latest], [note]] = await database.read((query) => {
        const first = query('select seq from latest')
        if (runs++ === 0) execFileSync('sqlite3', [path, `${commit(1)} pragma wal_checkpoint(${mode});`])
        return [first, query('select max(seq) as seq from note')]
      })
      expect([latest.seq, note.seq, runs]).toEqual([1, 1, 2])
    },
  )

  test('every answer is one that was committed', async () => {
    const { path, writer, database } = await liveDatabase()
    const settings = 'pragma synchronous = off; pragma wal_autocheckpoint = 200;'
    await writer.run(settings + commit(0))
    let reads = 0
    let isWriting = true
    const writing = (async () => {
      for (let seq = 1; seq < 10_000 || reads < 300; ) {
        const commits = () => Array.from({ length: 211 }, () => commit(seq++)).join('')
        await writer.run(
          `${commits()} pragma wal_checkpoint(truncate); ${commits()}\n.open ${path}\n${settings}`,
        )
      }
    })().finally(() => {
      isWriting = false
    })

    for (let newest = 0; isWriting; await setImmediate()) {
      const answer = await database
        .read((query) => [query('select seq from latest'), query('select * from note order by seq')])
        .catch((error) => expect(error).toBeInstanceOf(DatabaseBusyError))
      if (!Array.isArray(answer)) continue
      const [[{ seq: latest }], notes] = answer
      expect(latest).toBeGreaterThanOrEqual(newest)
      expect([notes.length, notes.at(-1).seq]).toEqual([Math.min(KEPT, latest + 1), latest])
      expect(notes.filter(({ seq, data }) => data !== String(seq).padEnd(lengthOf(seq)))).toEqual([])
      newest = latest
      reads++
    }
    await writing
  })
})
