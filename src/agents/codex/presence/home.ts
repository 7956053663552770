import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ProcessId } from '../../../os/processes.ts'
import { isAbsence } from '../../../util/errors.ts'
import { asNumber, asRow, parseJson } from '../../shared/fields.ts'

const LOCK_FILE = /^([^.].*)\.lock$/

/** The files of a Codex home besides its logs. */
export class Home {
  readonly lockFolder: string
  readonly socketFolder: string
  readonly socketFile: string

  constructor(private readonly path: string) {
    this.lockFolder = join(path, 'thread-writer-locks')
    this.socketFolder = join(path, 'app-server-control')
    this.socketFile = join(this.socketFolder, 'app-server-control.sock')
  }

  lockFile(threadId: string): string {
    return join(this.lockFolder, `${threadId}.lock`)
  }

  /** A lock file is there while its thread is loaded, and after a crash. Undefined if they cannot be listed. */
  async threadsWithLockFile(): Promise<string[] | undefined> {
    try {
      return (await readdir(this.lockFolder)).flatMap((name) => LOCK_FILE.exec(name)?.[1] ?? [])
    } catch (error) {
      return isAbsence(error) ? [] : undefined
    }
  }

  /** The background server that ran last, which may be dead. */
  async server(): Promise<ProcessId | undefined> {
    const text = await readFile(join(this.path, 'app-server-daemon', 'daemon.pid'), 'utf8').catch(() => '')
    const { pid, processIdentity } = asRow(parseJson(text))
    const start = asNumber(asRow(processIdentity).startTicks)?.toString()
    return typeof pid === 'number' ? { pid, start } : undefined
  }
}
