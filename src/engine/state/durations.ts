import { RecentMap } from '../../util/recent-map.ts'
import { keepRecent, p99 } from '../../util/samples.ts'
import { MINUTE } from '../time.ts'
import type { OpenCall } from './thread.ts'

const RUNS_FOR_BASELINE = 3
const FLOOR = 3 * MINUTE
const RUNS_KEPT = 100
const KINDS_KEPT = 500

/** How long earlier runs took: of the same call for a shell, of the same tool otherwise. */
export type Durations = Map<number | string, number[]>

export const createDurations = (): Durations => new RecentMap(KINDS_KEPT)

const durationKey = ({ call, key }: OpenCall): number | string => (call.commands ? key : call.tool)

export function addDuration(durations: Durations, open: OpenCall, duration: number): void {
  const key = durationKey(open)
  const runs = durations.get(key)
  if (runs) keepRecent(runs, duration, RUNS_KEPT)
  durations.set(key, runs ?? [duration])
}

/** The longest that a call should take, going by its earlier runs. Undefined while there are too few. */
export function usualLimit(durations: Durations, open: OpenCall): number | undefined {
  const runs = durations.get(durationKey(open))
  if (!runs || runs.length < RUNS_FOR_BASELINE) return undefined
  return Math.max(...runs) * 2 <= FLOOR ? FLOOR : Math.max(2 * p99(runs), FLOOR)
}
