/** Tries one input after another, each from its own seed, and reports each seed before it starts. */
import { parentPort, workerData } from 'node:worker_threads'
import fc from 'fast-check'
import { TARGETS } from './targets.ts'

const { target, firstSeed } = workerData
if (!Object.hasOwn(TARGETS, target)) throw new Error(`Name one of: ${Object.keys(TARGETS).join(', ')}`)
for (let seed = firstSeed; ; seed++) {
  parentPort.postMessage(seed)
  fc.assert(TARGETS[target], {
    seed,
    numRuns: 1,
    endOnFailure: true,
    unbiased: true,
    includeErrorInReport: true,
  })
}
