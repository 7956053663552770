import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { systemProcesses } from '../../../src/os/processes.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { FIXTURES, logsIn, readRows, SESSION, START } from './rows.ts'

export function write(file, text) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  return file
}

/** Writes the status file of a process, which began the session at `START` unless told otherwise. */
export const writeStatus = (home, { pid, procStart }, members = {}) =>
  write(
    join(home, 'sessions', `${pid}.json`),
    JSON.stringify({
      pid,
      procStart,
      sessionId: SESSION,
      startedAt: START,
      statusUpdatedAt: START,
      ...members,
    }),
  )

/** A real process to own a session. */
export async function startOwner() {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'])
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child, 'spawn')
  const [{ start }] = await systemProcesses().list([child.pid])
  return {
    pid: child.pid,
    procStart: start,
    async kill() {
      child.kill('SIGKILL')
      await once(child, 'exit')
    },
  }
}

export const toLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

/** An empty home that the real monitor watches from just before `START`. Times are in seconds from then. */
export async function watchHome() {
  const home = scratchFolder()
  mkdirSync(join(home, 'projects', '-srv-shop'), { recursive: true })
  const watch = await watchRoots([rootOf('claude-code', home)], { clock: fakeClock(START - 1000) })
  const until = (seconds) => watch.pass(START + seconds * 1000 - watch.clock.now())
  return {
    ...watch,
    home,
    until,
    /** Appends rows once the time of the last has come. */
    async log(rows, name = SESSION) {
      const file = join(home, 'projects', '-srv-shop', `${name}.jsonl`)
      await until((Date.parse(rows.at(-1).timestamp) - START) / 1000)
      mkdirSync(dirname(file), { recursive: true })
      appendFileSync(file, toLines(rows))
      await watch.pass()
    },
  }
}

/** A copy of a recorded home whose session belongs to a real process, watched from its last row on. */
export async function watchRecording(name) {
  const home = scratchFolder()
  cpSync(join(FIXTURES, name, 'projects'), join(home, 'projects'), { recursive: true })
  const rows = logsIn(home).flatMap(readRows)
  const endedAt = Math.max(...rows.map(({ timestamp }) => Date.parse(timestamp) || 0))
  const owner = await startOwner()
  const { pid, procStart } = owner
  const status = { sessionId: rows.find((row) => row.sessionId).sessionId, ...recordedStatus(name) }
  const file = writeStatus(home, owner, { ...status, pid, procStart, pidDomain: undefined })
  const watch = await watchRoots([rootOf('claude-code', home)], { clock: fakeClock(endedAt + 3000) })
  async function exit() {
    rmSync(file)
    await owner.kill()
  }
  return { ...watch, home, status, kill: owner.kill, exit }
}

/** A clean exit leaves none. */
function recordedStatus(name) {
  const home = join(FIXTURES, name)
  const path = readdirSync(home, { recursive: true }).find((entry) => /^sessions.\d+\.json$/.test(entry))
  return path && JSON.parse(readFileSync(join(home, path), 'utf8'))
}
