import { availableParallelism } from 'node:os'
import { setFlagsFromString } from 'node:v8'
import { Worker } from 'node:worker_threads'
import { DestructiveCheck } from '../../agents/shared/parsers.ts'
import type { FromHelper, SentJob } from './helper.ts'
import { inSessionOrder } from './in-order.ts'
import { type Job, type Part, playUntaken } from './job.ts'

/** Where V8's optimiser must take its time from the replay, less than this is over before that pays. */
const BYTES_WORTH_OPTIMISING = 40e6

/** Replays sessions on this thread and, if there may be many, on a second one. */
export class ReplayThreads {
  readonly #helper?: Worker
  readonly #helperLoaded?: Promise<unknown>

  /** The helper starts to load at once, and so is ready about when the logs have been found. */
  constructor(mayBeMany: boolean) {
    if (!mayBeMany || availableParallelism() < 2) return
    const helper = new Worker(new URL('./replay-helper.js', import.meta.url), { execArgv: [] })
    // A helper that cannot start has taken no session, and is not missed. A later error ends the command.
    const ignore = () => {}
    this.#helper = helper.on('error', ignore)
    this.#helperLoaded = new Promise((resolve) =>
      helper.once('message', () => resolve(helper.off('error', ignore))),
    )
  }

  /** `onPart` gets the parts in the order of their sessions. */
  async play(request: Omit<Job, 'taken'>, totalBytes: number, onPart: (part: Part) => void): Promise<void> {
    const { sessions } = request
    const job = { ...request, taken: new Int32Array(new SharedArrayBuffer(4 * sessions.length)) }
    const { take, finished } = inSessionOrder(sessions.length, onPart)
    const named = sessions.map((logs) => logs.map((log) => ({ ...log, agent: log.agent.id })))
    this.#helper?.on('message', (message: FromHelper) => message !== 'loaded' && take(message))
    this.#helper?.postMessage({ ...job, sessions: named } satisfies SentJob)
    void this.#tuneCompiler(totalBytes)
    await Promise.all([playUntaken(job, take), finished])
  }

  close(): void {
    void this.#helper?.terminate()
  }

  async #tuneCompiler(totalBytes: number): Promise<void> {
    // V8 takes no bytecode that was made under other flags, so what every replay needs is loaded first.
    await Promise.all([new DestructiveCheck().prepare(), this.#helperLoaded])
    const hasFreeCore = availableParallelism() > (this.#helper ? 2 : 1)
    // Each new kind of row undoes some optimised code, and V8 redoes small functions much sooner than large ones.
    if (hasFreeCore || totalBytes >= BYTES_WORTH_OPTIMISING)
      setFlagsFromString('--max-inlined-bytecode-size-cumulative=200')
    else setFlagsFromString('--no-opt')
  }
}
