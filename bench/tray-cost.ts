import { rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { BECKON, EMPTY_APP, type TrayApp, withApp } from './desktop.ts'
import { type Benchmark, percent } from './figure.ts'
import { cpuMs, handlesOf } from './programs.ts'
import { agentOf, World, withWorld } from './world.ts'

/** V8 collects what the start left behind once, about half a minute later. */
const WARM_UP_MS = 60_000
const IDLE_MS = 120_000
const BUSY_MS = 30_000
const BUSY_SESSIONS = 20
const EVENTS_PER_SECOND = 5

async function shareOfCore({ running }: TrayApp, duration: number): Promise<number> {
  const before = cpuMs(running.pid)
  await sleep(duration)
  return (cpuMs(running.pid) - before) / duration
}

const atRest = (app: string, { env }: World) =>
  withApp(app, env, async (started) => {
    await sleep(WARM_UP_MS)
    return { ...handlesOf(started.running.pid), share: await shareOfCore(started, IDLE_MS) }
  })

export const idle: Benchmark = async (world) => {
  const own = (oldLogs: number) => withWorld(new World(oldLogs, 10), (other) => atRest(BECKON, other))
  const [empty, usual, few, many] = await Promise.all([
    atRest(EMPTY_APP, world()),
    atRest(BECKON, world()),
    own(100),
    own(100_000),
  ])
  const cost = (name: string, share: number) => ({
    name: `Idle CPU, 10 open sessions, ${name} old logs`,
    beckon: percent(share),
    baseline: percent(empty.share),
    target: '+0.12%',
    holds: share <= empty.share + 0.0012,
  })
  return [
    cost('10,000', usual.share),
    cost('100,000', many.share),
    {
      name: 'Descriptors and watches with 100,000 old logs',
      beckon: `${many.descriptors} and ${many.watches}`,
      baseline: `${few.descriptors} and ${few.watches} with 100`,
      target: 'the same',
      holds: many.descriptors === few.descriptors && many.watches === few.watches,
    },
  ]
}

export const busy: Benchmark = async (world) => {
  const logs = Array.from({ length: BUSY_SESSIONS }, (_, i) => world().newLog(agentOf(i)))
  const writers = logs.map((log, i) => {
    const rows: object[] = []
    function writeRow() {
      if (rows.length === 0) rows.push(...log.nextStep(Date.now()))
      log.append(rows.splice(0, 1))
    }
    // Out of step with each other, as real sessions are.
    return sleep((i * 1000) / EVENTS_PER_SECOND / BUSY_SESSIONS).then(() =>
      setInterval(writeRow, 1000 / EVENTS_PER_SECOND),
    )
  })
  const share = await withApp(BECKON, world().env, (app) =>
    sleep(WARM_UP_MS).then(() => shareOfCore(app, BUSY_MS)),
  )
  for (const writer of await Promise.all(writers)) clearInterval(writer)
  for (const { file } of logs) rmSync(file)
  const name = `CPU, ${BUSY_SESSIONS} sessions writing ${EVENTS_PER_SECOND} events a second each`
  return [{ name, beckon: percent(share), baseline: '', target: '3%', holds: share <= 0.03 }]
}
