import { RecentMap } from '../../util/recent-map.ts'
import { keepRecent, p99 } from '../../util/samples.ts'
import type { ToolCall } from '../events/events.ts'
import { MINUTE } from '../time.ts'
import { fingerprint } from './sameness.ts'

const RUNS_FOR_BASELINE = 3
const FLOOR = 3 * MINUTE
const RUNS_KEPT = 100
const KINDS_KEPT = 500

/** How long earlier runs took: per command for a shell, per tool otherwise. */
export type Durations = Map<number, number[]>

export const createDurations = (): Durations => new RecentMap(KINDS_KEPT)

export const durationKey = (call: ToolCall): number =>
  fingerprint(call.tool, call.commands?.map(({ text }) => text).join('\n'))

export function addDuration(durations: Durations, key: number, duration: number): void {
  const runs = durations.get(key) ?? []
  keepRecent(runs, duration, RUNS_KEPT)
  durations.set(key, runs)
}

/** The longest that a call should take, going by its earlier runs. Undefined while there are too few. */
export function usualLimit(durations: Durations, key: number): number | undefined {
  const runs = durations.get(key)
  if (!runs || runs.length < RUNS_FOR_BASELINE) return undefined
  return Math.max(...runs) * 2 <= FLOOR ? FLOOR : Math.max(2 * p99(runs), FLOOR)
}
