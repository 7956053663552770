import { setImmediate } from 'node:timers/promises'

const MAX_BUSY_MS = 8

/** Lets long work share its thread: `await pace()` between steps yields once enough time has gone by. */
export function createPace(): () => Promise<void> | undefined {
  let yieldedAt = performance.now()
  return () => {
    if (performance.now() - yieldedAt < MAX_BUSY_MS) return undefined
    return setImmediate().then(() => {
      yieldedAt = performance.now()
    })
  }
}
