import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { opencode } from '../src/agents/opencode/index.ts'
import { startMonitor } from '../src/monitor/monitor.ts'
import { Database } from '../src/sessions/stores/sqlite/database.ts'
import { defaultSettings } from '../src/store/settings-schema.ts'
import { type Benchmark, megabytes, ms, timed } from './figure.ts'
import { CLI, Running } from './programs.ts'

const EMPTY_DATABASE = 'test/fixtures/opencode/started-no-prompt/opencode.db'
const APPROVALS = 10
const QUIET_MS = 15_000
const PUSH = 'git push --force'

/** 1,000 sessions, one every six hours back from now, with 50 replies of 10 KB each. The newest also has a row of 500 MB. */
const history = (now: number) => `
  pragma journal_mode = delete; pragma page_size = 4096; vacuum; pragma synchronous = off;
  begin;
  insert into session (id, project_id, slug, directory, title, version, time_created, time_updated)
    select 'ses_' || value, 'p', 's', '/work', 'Old work', '1.19.5', ${now} - 60000 - value * 21600000, ${now} - value * 21600000
    from generate_series(0, 999);
  insert into message
    select printf('msg_%s_%02d', s.id, value), s.id, s.time_created + value, s.time_created + value,
      iif(value = 0, '{"role":"user"}', json_object('role', 'assistant', 'finish', iif(value = 50, 'stop', 'tool-calls'),
        'time', json_object('completed', s.time_created + value)))
    from session s, generate_series(0, 50);
  insert into part select 'prt_' || id, id, session_id, time_created, time_created,
    json_object('type', 'text', 'text', hex(randomblob(5000))) from message;
  update message set data = printf('%.*c', 500000000, 'x') where id = 'msg_ses_0_00';
  commit;
  pragma journal_mode = wal;`

/** The real `sqlite3` keeps the database open, as opencode does. */
function startWriter(path: string) {
  const child = spawn('sqlite3', ['-bail', path], { stdio: ['pipe', 'pipe', 'inherit'] })
  return {
    async run(sql: string): Promise<void> {
      child.stdin.write(`.output /dev/null\n${sql}\n.output\n.print done\n`)
      await once(child.stdout, 'data')
    },
    async close(): Promise<void> {
      child.stdin.end()
      await once(child, 'close')
    },
  }
}

type Writer = ReturnType<typeof startWriter>

/** From the line that logs the ask, in the session with the huge row, to the verdict. */
async function approvalDelay(writer: Writer, folder: string, watch: Running, id: string): Promise<number> {
  const now = Date.now()
  const state = { status: 'running', input: { command: `${PUSH} origin ${id}` } }
  await writer.run(`
    insert into message values ('${id}', 'ses_0', ${now}, ${now}, '{"role":"assistant"}');
    insert into part values ('prt_${id}', '${id}', 'ses_0', ${now}, ${now}, '${JSON.stringify({ type: 'tool', tool: 'bash', state })}');
    update session set time_updated = ${now} where id = 'ses_0';`)
  const start = `timestamp=${new Date().toISOString()} level=INFO run=1 message=`
  const lines = [
    `process session.id=ses_0 messageID=${id}`,
    `asking id=per_${id} permission=bash patterns="[\\"${PUSH}\\"]"`,
  ]
  appendFileSync(join(folder, 'log/opencode.log'), lines.map((line) => `${start}${line}\n`).join(''))
  const delay = await timed(() => watch.line(/"dangerous"/))
  const ended = watch.line(/"idle"/)
  await writer.run(
    `update message set data = json_set(data, '$.time.completed', ${Date.now()}) where id = '${id}';`,
  )
  await ended
  return delay
}

const peakBytes = (pid: number): number =>
  1024 * Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])

async function readsWhileQuiet(path: string): Promise<number> {
  const monitor = startMonitor({
    settings: defaultSettings(),
    roots: [{ agent: opencode, path, local: true }],
  })
  await monitor.ready
  await sleep(2000)
  const { read } = Database.prototype
  let reads = 0
  Database.prototype.read = function <Result>(this: Database, use: Parameters<typeof read<Result>>[0]) {
    reads++
    return (read<Result>).call(this, use)
  }
  await sleep(QUIET_MS)
  Database.prototype.read = read
  await monitor.close()
  return reads
}

/** `beckon watch` beside an opencode database of 1 GB. It needs no desktop, and none of the other benchmarks' logs. */
export const database: Benchmark = async () => {
  const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'))
  const folder = join(home, opencode.home({}))
  const path = join(folder, 'opencode.db')
  mkdirSync(join(folder, 'log'), { recursive: true })
  copyFileSync(EMPTY_DATABASE, path)
  const writer = startWriter(path)
  await writer.run(history(Date.now()))
  const size = `${(statSync(path).size / 1e9).toFixed(1)} GB`

  const watchIn = (HOME: string) =>
    new Running(process.execPath, [CLI, 'watch', '--json'], { PATH: process.env.PATH, HOME })
  const [watch, bare] = [watchIn(home), watchIn(mkdtempSync(join(home, 'bare-')))]
  try {
    await watch.line(/"state"/)
    let worst = 0
    for (let i = 0; i < APPROVALS; i++)
      worst = Math.max(worst, await approvalDelay(writer, folder, watch, `msg_${i}`))
    const [peak, barePeak] = [peakBytes(watch.pid), peakBytes(bare.pid)]
    const reads = await readsWhileQuiet(folder)
    return [
      {
        name: `A destructive approval in a ${size} database, worst of ${APPROVALS}`,
        beckon: ms(worst),
        baseline: '',
        target: '2 s',
        holds: worst <= 2000,
      },
      {
        name: `Queries in ${QUIET_MS / 1000} s with no change`,
        beckon: `${reads}`,
        baseline: '',
        target: '0',
        holds: reads === 0,
      },
      {
        name: 'Peak memory (RSS) of `beckon watch`',
        beckon: megabytes(peak),
        baseline: megabytes(barePeak),
        target: '+60 MB',
        holds: peak <= barePeak + 60e6,
      },
    ]
  } finally {
    await Promise.all([watch.stop(), bare.stop(), writer.close()])
    rmSync(home, { recursive: true })
  }
}
