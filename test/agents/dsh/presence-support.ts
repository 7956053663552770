import { once } from 'node:events'
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { openDshPresence } from '../../../src/agents/dsh/presence/index.ts'
import { IDLE_SCRIPT, requireProgram, startChild } from '../../os/support.ts'
import { rootOf } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'

/** Installs an idle script where DSH's entry point lies. */
export function installDsh(script = IDLE_SCRIPT) {
  const entry = join(scratchFolder(), 'node_modules/@deepseek-ai/dsh/lib/bin.js')
  mkdirSync(dirname(entry), { recursive: true })
  writeFileSync(entry, script)
  return entry
}

/** A real process that looks like DSH in the process list. */
export const startDsh = (home, { entry = installDsh(), env = {}, cwd = undefined } = {}) =>
  startChild(process.execPath, [entry, 'web'], { env: { ...process.env, DSH_HOME: home, ...env }, cwd })

/** A process that holds a session's lock as DSH does. Node has no flock, so this needs the program. */
export async function holdLock(sessionFolder) {
  requireProgram('flock', 'util-linux')
  mkdirSync(sessionFolder, { recursive: true })
  const script =
    "console.log('held'); process.stdin.on('data', () => { fs.closeSync(3); console.log('released') })"
  const holder = await startChild('flock', [
    '--no-fork',
    join(sessionFolder, 'session.lock'),
    process.execPath,
    '-e',
    script,
  ])
  const release = async () => {
    holder.stdin.write('\n')
    await once(holder.stdout, 'data')
  }
  return { ...holder, release }
}

/** A DSH home and its presence source, read once a simulated second. */
export function watchedHome({ home = scratchFolder(), local = true, sources = 'all' } = {}) {
  const source = openDshPresence({ root: rootOf('dsh', home, local), settings: {}, sources, wake() {} })
  const logs = new Map()
  let now = Date.now()
  const folderOf = (id) => join(home, 'sessions', '--project--', id)
  const report = () => {
    now += 1000
    return source.read([...logs.values()], now)
  }
  /** Appends to a session's log. Gives a function that lets the monitor read what was appended. */
  const writeUnread = (id) => {
    const file = join(folderOf(id), 'session.jsonl')
    mkdirSync(folderOf(id), { recursive: true })
    appendFileSync(file, '{}\n')
    const lastEventAt = Math.max(Date.now(), (logs.get(id)?.lastEventAt ?? 0) + 1)
    return () => logs.set(id, { id, file, lastEventAt })
  }
  return {
    home,
    folderOf,
    report,
    writeUnread,
    write: (id) => writeUnread(id)(),
    presenceOf: async (id) => (await report()).sessions.get(id),
  }
}

/** Lets the clock move on far enough that the next process plainly starts after the last write. */
export const aMomentLater = () =>
  new Promise((resolve) => setTimeout(resolve, process.platform === 'darwin' ? 1100 : 100))
