import { setTimeout as sleep } from 'node:timers/promises'

const POLL_MS = 40

/** Resolves to the first thing that `find` finds, or to undefined once the time is up. */
export async function until<Found>(find: () => Found, timeoutMs: number): Promise<Found | undefined> {
  for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(POLL_MS)) {
    const found = find()
    if (found) return found
  }
  return undefined
}
