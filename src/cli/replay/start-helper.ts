// The entry point calls this before it loads anything else, so that both threads load at the same time.

import type { Worker } from 'node:worker_threads'
import { isAddressSpaceLimited } from '../../os/address-space.ts'

export interface HelperThread {
  /** It keeps the process alive only once `ref` has been called. */
  worker: Worker
  /** Never settles for a helper that cannot start. */
  loaded: Promise<unknown>
}

function mayBeManySessions(args: readonly string[]): boolean {
  const { existsSync, statSync } = process.getBuiltinModule('node:fs')
  const paths = args.filter((arg) => existsSync(arg))
  return paths.length > 1 || paths.some((path) => statSync(path).isDirectory())
}

/** `args` are those of `replay`, not yet parsed. Undefined where a second thread would gain nothing, or may not fit. */
export function startHelper(args: readonly string[]): HelperThread | undefined {
  if (!mayBeManySessions(args) || process.getBuiltinModule('node:os').availableParallelism() < 2)
    return undefined
  if (isAddressSpaceLimited()) return undefined
  const { Worker } = process.getBuiltinModule('node:worker_threads')
  const worker = new Worker(new URL('./replay-helper.js', import.meta.url), { execArgv: [] })
  // A helper that cannot start has taken no session, and is not missed. A later error ends the command.
  const ignore = () => {}
  worker.on('error', ignore)
  const loaded = new Promise((resolve) => worker.once('message', () => resolve(worker.off('error', ignore))))
  worker.unref()
  return { worker, loaded }
}
