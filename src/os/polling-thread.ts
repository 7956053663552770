import { Worker } from 'node:worker_threads'

/** A file that no watch can follow, or a path that does not exist yet. */
export interface Polled {
  path: string
  /** For a file of the kernel's, whose size and time say nothing: the parts of its text that matter. */
  parts?: RegExp
}

/** It runs from its source text, so it can use nothing from outside itself. */
function pollForEver(): never {
  const { openSync, readSync, statSync } = process.getBuiltinModule('node:fs')
  const { parentPort, receiveMessageOnPort, workerData } = process.getBuiltinModule('node:worker_threads')
  const neverSet = new Int32Array(new SharedArrayBuffer(4))
  let files: (Polled & { state?: string })[] = []

  const page = Buffer.alloc(4096)
  const descriptors = new Map<string, number>()

  function textOf(path: string): string {
    const descriptor = descriptors.get(path) ?? openSync(path, 'r')
    descriptors.set(path, descriptor)
    for (let text = ''; ; ) {
      const bytes = readSync(descriptor, page, 0, page.length, text.length)
      text += page.toString('latin1', 0, bytes)
      // Each read makes the kernel wait for its writers. It fills a page as far as it can, so a short one is the last.
      if (bytes < page.length / 4) return text
    }
  }

  function stateOf({ path, parts }: Polled): string {
    try {
      if (parts) return String(textOf(path).match(parts)?.sort())
      const stats = statSync(path, { throwIfNoEntry: false })
      return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : ''
    } catch {
      return 'unreadable'
    }
  }

  for (;;) {
    const sent = parentPort && receiveMessageOnPort(parentPort)
    if (sent) {
      files = sent.message
      continue
    }
    for (const file of files) {
      const state = stateOf(file)
      if (state !== file.state) parentPort?.postMessage(file.path)
      file.state = state
    }
    Atomics.wait(neverSet, 0, 0, workerData)
  }
}

/** Polls a few files from a thread of its own, since waking Electron's main thread costs three times as much. */
export class PollingThread {
  readonly #worker: Worker
  #paths = ''

  /** `onChange` is also called for each file of a new list, as it may have changed before the first look. */
  constructor(intervalMs: number, onChange: (path: string) => void, onError: (error: unknown) => void) {
    this.#worker = new Worker(`(${pollForEver})()`, { eval: true, workerData: intervalMs, execArgv: [] })
    this.#worker.on('message', onChange).on('error', onError).unref()
  }

  pollOnly(files: readonly Polled[]): void {
    const paths = files.map(({ path }) => path).join('\0')
    if (paths !== this.#paths) this.#worker.postMessage(files)
    this.#paths = paths
  }

  close(): Promise<unknown> {
    return this.#worker.terminate()
  }
}
