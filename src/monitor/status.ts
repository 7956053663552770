import type { Snapshot } from '../engine/view/snapshot.ts'
import { startMonitor } from './monitor.ts'
import type { MonitorOptions } from './types.ts'

export type StatusOptions = Pick<MonitorOptions, 'settings' | 'roots' | 'dataFolder'> & MonitorOptions['pass']

/** One pass of the monitor over every recent session. */
export async function readStatus({ at, ...options }: StatusOptions): Promise<Snapshot> {
  const monitor = startMonitor({ ...options, pass: { at } })
  await monitor.ready
  const snapshot = monitor.snapshot()
  await monitor.close()
  return snapshot
}
