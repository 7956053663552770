import { closeSync, constants, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createPace } from '../../util/pace.ts'
import { LogNotes } from './log-notes.ts'

/** All processes append to `opencode.log`. Older releases write one file each, named after its start. */
const LOG_NAME = /^(opencode|\d{4}-\d\d-\d\dT\d+)\.log$/
/** The log is never cut back, so only this much of its end is read. */
const MAX_READ_BYTES = 4 * 1024 * 1024

function readRange(path: string, start: number, end: number): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    const bytes = Buffer.allocUnsafe(end - start)
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start))
  } finally {
    closeSync(descriptor)
  }
}

/** Follows opencode's text log, which alone tells of approvals and retries. Without it they are missed. */
export class TextLog {
  readonly notes = new LogNotes()
  /** The files that were there at the last look, newest first. */
  paths: string[] = []
  readonly #folder: string
  /** By path, the end of the last whole line that was read. */
  #offsets = new Map<string, number>()

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Differs once a line has been added. */
  stamp(): string {
    return JSON.stringify(this.#sizes())
  }

  async catchUp(): Promise<void> {
    const pace = createPace()
    for (const [path] of this.#sizes().reverse()) {
      try {
        this.#readNewLines(path)
      } catch {
        // opencode deletes its oldest logs at each start. Any other file is tried again at the next read.
      }
      await pace()
    }
    this.#offsets = new Map([...this.#offsets].filter(([path]) => this.paths.includes(path)))
  }

  #sizes(): [path: string, size: number][] {
    try {
      const names = readdirSync(this.#folder).filter((name) => LOG_NAME.test(name))
      this.paths = names
        .sort()
        .reverse()
        .map((name) => join(this.#folder, name))
      return this.paths.map((path) => [path, statSync(path, { throwIfNoEntry: false })?.size ?? 0])
    } catch {
      return []
    }
  }

  #readNewLines(path: string): void {
    const { size } = statSync(path)
    const offset = this.#offsets.get(path) ?? 0
    if (size === offset) return
    const start = Math.max(size < offset ? 0 : offset, size - MAX_READ_BYTES)
    if (offset > 0 && start !== offset) this.notes.noteGap()
    const bytes = readRange(path, start, size)
    const end = bytes.lastIndexOf('\n') + 1
    this.notes.take(bytes.toString('utf8', 0, end), path)
    this.#offsets.set(path, start + end)
  }
}
