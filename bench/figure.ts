import type { World } from './world.ts'

export interface Figure {
  name: string
  beckon: string
  baseline: string
  target: string
  holds: boolean
}

/** `world` has 10,000 old logs and 10 open sessions. */
export type Benchmark = (world: () => World) => Promise<Figure[]>

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN
}

export const median = (values: readonly number[]): number => percentile(values, 0.5)

export const ms = (value: number): string => `${value.toFixed(value < 10 ? 1 : 0)} ms`

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`

export const percent = (share: number): string => `${(100 * share).toFixed(2)}%`

export const times = (ratio: number): string => `${ratio.toFixed(2)}×`

/** Takes turns between the two, so that a slow spell of the machine falls on both. Returns their medians. */
export async function alternate(
  rounds: number,
  first: () => Promise<number>,
  second: () => Promise<number>,
): Promise<[number, number]> {
  const [firsts, seconds]: [number[], number[]] = [[], []]
  for (let round = 0; round < rounds; round++) {
    firsts.push(await first())
    seconds.push(await second())
  }
  return [median(firsts), median(seconds)]
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}
