import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'

/** The real `sqlite3` program, which keeps the database open in WAL mode as an agent does. */
export async function startWriter(path) {
  const child = spawn('sqlite3', ['-bail', path], { stdio: ['pipe', 'pipe', 'inherit'] })
  const exited = once(child, 'close')
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const stop = async (how) => {
    how()
    await exited
  }
  const writer = {
    pid: child.pid,
    /** Resolves once the statements have run. */
    async run(sql) {
      child.stdin.write(`${sql}\n.print done\n`)
      for (let line = await lines.next(); line.value !== 'done'; line = await lines.next()) {
        if (line.done) throw new Error('sqlite3 stopped')
      }
    },
    close: () => stop(() => child.stdin.end()),
    kill: () => stop(() => child.kill('SIGKILL')),
  }
  onTestFinished(writer.kill)
  await writer.run('pragma journal_mode = wal; pragma synchronous = off;')
  return writer
}
