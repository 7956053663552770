import { vi } from 'vitest'

/** Retries until `check` stops throwing, and gives its result. Generous, as a desktop may be busy. */
export const eventually = (check, timeout = 40_000) => vi.waitFor(check, { timeout, interval: 100 })

/** Retries until `check` gives something truthy, and gives that. */
export const until = (check, timeout = 40_000) => vi.waitUntil(check, { timeout, interval: 100 })
