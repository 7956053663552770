import type { Snapshot } from '../engine/view/snapshot.ts'
import { agentRoots } from '../sessions/roots.ts'
import { askMonitor, watchesRoots } from '../store/published-state.ts'
import type { Terminal } from './terminal.ts'

/** From the running monitor, or else from one pass over the logs. With `at`, from the files alone. */
export async function readSnapshot({ settings, paths, problems }: Terminal, at?: number): Promise<Snapshot> {
  const published =
    at === undefined && (await askMonitor(paths.data, watchesRoots(agentRoots(settings, paths.data))))
  if (published) return published.snapshot
  const { readStatus } = await import('../monitor/status.ts')
  const snapshot = await readStatus({ settings, dataFolder: paths.data, at })
  return { ...snapshot, problems: [...problems, ...snapshot.problems] }
}
