import { setImmediate } from 'node:timers/promises'

const MAX_BUSY_MS = 8

/** Only one piece of long work goes on in each turn of the event loop. Otherwise their shares would add up. */
let lastTurn: Promise<void> = Promise.resolve()

/** Lets long work share its thread: `await pace()` between steps yields once enough time has gone by. */
export function createPace(): () => Promise<void> | undefined {
  let yieldedAt = performance.now()
  return () => {
    if (performance.now() - yieldedAt < MAX_BUSY_MS) return undefined
    lastTurn = lastTurn.then(() => setImmediate())
    return lastTurn.then(() => {
      yieldedAt = performance.now()
    })
  }
}
