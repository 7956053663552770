import { type BigIntStats, statSync } from 'node:fs'
import { BackgroundTask } from '../../util/background-task.ts'
import { probePid } from '../processes/table.ts'
import type { Run } from '../run.ts'
import { FREE, type Lock, type LockWatch, UNKNOWN } from './watch.ts'

/** lsof goes through every process, so while a holder lives its answer is kept. */
const TRUST_MS = 300_000
const RECHECK_MS = 5_000

interface Answer {
  lock: Lock
  inode: bigint
  askedAt: number
  doubted?: boolean
}

/** macOS does not list flocks. The agents keep a lock file open only while they hold it, so that stands in. */
export function macosLocks(run: Run, wake?: () => void): LockWatch {
  const lsof = new BackgroundTask(wake)
  const answers = new Map<string, Answer>()

  function isStale(answer: Answer | undefined, { ino }: BigIntStats, now: number): boolean {
    if (answer?.inode !== ino || Math.abs(now - answer.askedAt) >= TRUST_MS) return true
    if (answer.lock.state === 'held') return probePid(answer.lock.pid) === 'unused'
    return answer.doubted === true && now - answer.askedAt >= RECHECK_MS
  }

  async function ask(files: Map<string, BigIntStats>, now: number) {
    const args = ['-w', '-Fpfai', '--', ...files.keys()]
    const output = await run('/usr/sbin/lsof', args, { oneMeansNone: true })
    const writers = output === undefined ? undefined : parseWriters(output)
    for (const [file, { ino }] of files) {
      const pid = writers?.get(ino)
      const lock: Lock = pid ? { state: 'held', pid } : writers ? FREE : UNKNOWN
      answers.set(file, { lock, inode: ino, askedAt: now })
    }
  }

  return {
    async check(files, now) {
      for (const [file, { askedAt }] of answers)
        if (Math.abs(now - askedAt) >= 2 * TRUST_MS) answers.delete(file)
      const locks = new Map<string, Lock>()
      const existing = new Map<string, BigIntStats>()
      for (const file of files) {
        try {
          existing.set(file, statSync(file, { bigint: true }))
        } catch (error) {
          locks.set(file, (error as NodeJS.ErrnoException).code === 'ENOENT' ? FREE : UNKNOWN)
        }
      }
      if ([...existing].some(([file, stats]) => isStale(answers.get(file), stats, now)))
        await lsof.run(() => ask(existing, now))
      for (const [file, { ino }] of existing) {
        const answer = answers.get(file)
        locks.set(file, answer?.inode === ino ? answer.lock : UNKNOWN)
      }
      return locks
    },
    recheck(file) {
      const answer = answers.get(file)
      if (answer) answer.doubted = true
    },
    heldFiles: async () => [],
  }
}

/** Who has each inode open for writing. lsof prints one field a line, named by its first letter. */
function parseWriters(output: string): Map<bigint, number> {
  const writers = new Map<bigint, number>()
  let pid = 0
  let access = ''
  for (const line of output.split('\n')) {
    if (line.startsWith('p')) pid = Number(line.slice(1))
    else if (line.startsWith('a')) access = line.slice(1)
    else if (/^i\d+$/.test(line) && (access === 'w' || access === 'u'))
      writers.set(BigInt(line.slice(1)), pid)
  }
  return writers
}
