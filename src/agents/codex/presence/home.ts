import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { ProcessId } from '../../../os/processes.ts'
import { readSmallFile } from '../../../os/small-file.ts'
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
  threadsWithLockFile(): string[] | undefined {
    try {
      return readdirSync(this.lockFolder).flatMap((name) => LOCK_FILE.exec(name)?.[1] ?? [])
    } catch (error) {
      return isAbsence(error) ? [] : undefined
    }
  }

  /** The background server that ran last, which may be dead. */
  server(): ProcessId | undefined {
    const read = (name: string) => readSmallFile(join(this.path, 'app-server-daemon', name))
    // The second is its name in earlier releases.
    const { pid, processIdentity } = asRow(parseJson(read('daemon.pid') || read('app-server.pid')))
    const start = asNumber(asRow(processIdentity).startTicks)?.toString()
    return typeof pid === 'number' ? { pid, start } : undefined
  }
}
