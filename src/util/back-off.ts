/** 1 s after the first failure, then twice as long each time, up to `longestMs`. */
export const backOffMs = (failures: number, longestMs = 60_000): number =>
  Math.min(1000 * 2 ** (failures - 1), longestMs)
