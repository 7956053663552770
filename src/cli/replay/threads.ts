import { availableParallelism } from 'node:os'
import { setFlagsFromString } from 'node:v8'
import { DestructiveCheck } from '../../agents/shared/parsers.ts'
import type { FromHelper, SentJob } from './helper.ts'
import { inSessionOrder } from './in-order.ts'
import { type Job, type Part, playUntaken } from './job.ts'
import type { HelperThread } from './start-helper.ts'

/** With no core free for V8's optimiser and background collector, a replay of less is over before they pay. */
const BYTES_WORTH_OPTIMISING = 40e6

async function tuneV8(totalBytes: number, helper?: HelperThread): Promise<void> {
  // V8 takes no bytecode that was made under other flags, so what every replay needs is loaded first.
  await Promise.all([new DestructiveCheck().prepare(), helper?.loaded])
  const hasFreeCore = availableParallelism() > (helper ? 2 : 1)
  // Each new kind of row undoes some optimised code, and V8 redoes small functions much sooner than large ones.
  if (hasFreeCore || totalBytes >= BYTES_WORTH_OPTIMISING)
    setFlagsFromString('--max-inlined-bytecode-size-cumulative=200')
  else setFlagsFromString('--no-opt --no-incremental-marking')
}

/** Replays sessions on this thread and the helper's. `onPart` gets the parts in the order of their sessions. */
export async function playSessions(
  request: Omit<Job, 'taken'>,
  { totalBytes, helper }: { totalBytes: number; helper?: HelperThread },
  onPart: (part: Part) => void,
): Promise<void> {
  const { sessions } = request
  const job = { ...request, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) }
  const { take, finished } = inSessionOrder(sessions.length, onPart)
  if (helper) {
    const named = sessions.map((logs) => logs.map((log) => ({ ...log, agent: log.agent.id })))
    helper.worker.on('message', (message: FromHelper) => message !== 'loaded' && take(message)).ref()
    helper.worker.postMessage({ ...job, sessions: named } satisfies SentJob)
  }
  void tuneV8(totalBytes, helper)
  await Promise.all([playUntaken(job, take), finished]).finally(() => void helper?.worker.terminate())
}
