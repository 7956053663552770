import { onTestFinished } from 'vitest'
import { agentById } from '../../src/agents/registry.ts'
import { startMonitor } from '../../src/monitor/monitor.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { fakeClock } from './fake-clock.ts'

/** Short of what the monitor takes for sleep. */
const LONGEST_STEP = 30_000

export const rootOf = (agent, path, local = true) => ({ agent: agentById(agent), path, local })

/** The real monitor on real files, with a clock that the test moves. */
export async function watchRoots(roots, { clock = fakeClock(), settings = {}, dataFolder = undefined } = {}) {
  const monitor = startMonitor({ roots, clock, dataFolder, settings: { ...defaultSettings(), ...settings } })
  onTestFinished(() => monitor.close())
  const changes = []
  monitor.on('change', (change) => changes.push(change))
  await monitor.ready
  return {
    monitor,
    clock,
    changes,
    /** Lets time pass, and everything on disk be read and judged. */
    async pass(ms = 0) {
      await monitor.refresh()
      for (let left = ms; left > 0; left -= LONGEST_STEP) {
        clock.advance(Math.min(left, LONGEST_STEP))
        await monitor.refresh()
      }
    },
    verdicts: () => monitor.snapshot().sessions.map(verdictOf),
    notified: () => changes.filter(({ notify }) => notify).map(({ session }) => verdictOf(session)),
    problems: () => monitor.snapshot().problems,
  }
}

export const verdictOf = ({ state, reason }) => `${state}/${reason}`
