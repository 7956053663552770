import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { startAlertService } from '../src/alerts/alert-service.ts'
import type { Clock } from '../src/monitor/types.ts'
import type { Benchmark } from './figure.ts'
import type { GeneratedLog } from './logs.ts'
import { agentOf, World, withWorld } from './world.ts'

const DAY = 86_400_000
/** Short of what the monitor takes for sleep. */
const TICK = 40_000
const STEPS_PER_TICK = 6

export interface SoakSize {
  days: number
  sessions: number
  ticksPerSession: number
}

export interface SoakResult {
  rows: number
  /** At the end of each day. */
  heapBytes: number[]
  listedSessions: number[]
  /** By reason. Every session is healthy, and hands back once. */
  notified: Record<string, number>
  problems: number
}

function heapAfterCollection(): number {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  return process.memoryUsage().heapUsed
}

/** Its timers never fire: the soak polls by itself, once a tick. */
const drivenClock = (now: () => number): Clock => ({ now, after: () => () => {} })

/** Days of use on a fast clock, through the whole alert service, with a user who never looks. */
export const runSoak = ({ days, sessions, ticksPerSession }: SoakSize): Promise<SoakResult> =>
  withWorld(new World(0, 0), async (world) => {
    const start = Date.now()
    let now = start
    const result: SoakResult = { rows: 0, heapBytes: [], listedSessions: [], notified: {}, problems: 0 }
    const alertService = startAlertService({
      paths: { config: world.folder, data: world.folder },
      roots: world.roots(),
      clock: drivenClock(() => now),
      systemLocale: 'en',
      user: () => ({ idleMs: Infinity, locked: true }),
      notifier: { show() {}, withdraw() {} },
    })
    alertService.on('change', ({ notify, session: { reason } }) => {
      if (notify) result.notified[reason] = (result.notified[reason] ?? 0) + 1
    })
    await alertService.ready

    const ticksLeft = new Map<GeneratedLog, number>()
    function work(log: GeneratedLog, left: number): void {
      const rows = Array.from({ length: STEPS_PER_TICK }, () => log.nextStep(now)).flat()
      log.append(rows)
      result.rows += rows.length
      ticksLeft.set(log, left - 1)
      if (left > 1) return
      log.endTurn(now + 10)
      log.close()
      ticksLeft.delete(log)
    }
    const lastStart = days * DAY - 2 * ticksPerSession * TICK
    for (let begun = 0; result.heapBytes.length < days; now += TICK) {
      const isDue = begun < sessions && (now - start) / lastStart >= begun / sessions
      if (isDue) ticksLeft.set(world.newLog(agentOf(begun++), now), ticksPerSession)
      for (const [log, left] of ticksLeft) work(log, left)
      await alertService.monitor.refresh()
      // With nothing to do for a while, the machine sleeps.
      const nextStart = start + (begun / sessions) * lastStart
      if (ticksLeft.size === 0 && alertService.snapshot().sessions.every(({ state }) => state !== 'running'))
        now = Math.max(now, nextStart - TICK)
      if (now - start < (result.heapBytes.length + 1) * DAY) continue
      result.heapBytes.push(heapAfterCollection())
      result.listedSessions.push(alertService.snapshot().sessions.length)
    }
    result.problems = alertService.snapshot().problems.length
    await alertService.close()
    return result
  })

export const soak: Benchmark = async () => {
  const { rows, heapBytes, notified } = await runSoak({ days: 7, sessions: 2000, ticksPerSession: 20 })
  const [firstDay = 0, lastDay = 0] = [heapBytes[0], heapBytes.at(-1)]
  const heap = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`
  const isQuiet = JSON.stringify(notified) === '{"handed-back":2000}'
  return [
    {
      name: `Heap after a week of 2,000 sessions and ${(rows / 1e6).toFixed(1)} million rows`,
      beckon: heap(lastDay),
      baseline: `${heap(firstDay)} after a day`,
      target: 'flat, and no false alarm',
      holds: lastDay <= 1.1 * firstDay && isQuiet,
    },
  ]
}
