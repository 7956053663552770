const LONGEST_MS = 60_000

/** 1 s after the first failure, then twice as long each time, up to a minute. */
export const backOffMs = (failures: number): number => Math.min(1000 * 2 ** (failures - 1), LONGEST_MS)
