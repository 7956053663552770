import assert from 'node:assert'
import { rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { BECKON, EMPTY_APP, withApp } from './desktop.ts'
import {
  alternate,
  type Benchmark,
  type Figure,
  median,
  megabytes,
  ms,
  percentile,
  timed,
  times,
} from './figure.ts'
import { dshRow, type GeneratedLog } from './logs.ts'
import { pssBytes, Running } from './programs.ts'
import { World, withWorld } from './world.ts'

const ALARMS = 50
const SETTLE_MS = 3000

function askToForcePush(log: GeneratedLog, id: string): void {
  const call = {
    callId: id,
    name: 'bash',
    arguments: JSON.stringify({ command: `git push --force origin ${id}` }),
  }
  log.append([
    dshRow('tool/call', Date.now(), call),
    dshRow('approval/asked', Date.now(), { id, callId: id }),
  ])
}

async function alarmDelays(log: GeneratedLog, app: string): Promise<number[]> {
  const bus = new Running(
    'dbus-monitor',
    ["interface='org.freedesktop.Notifications',member='Notify'"],
    process.env,
  )
  await sleep(SETTLE_MS)
  const delays: number[] = []
  for (let i = 0; i < ALARMS; i++) {
    const id = `${app.length}-${i}`
    const notified = bus.line(/member=Notify/)
    askToForcePush(log, id)
    delays.push(await timed(() => notified))
    await sleep(150)
    log.append([dshRow('approval/decided', Date.now(), { id, outcome: 'rejected' })])
    await sleep(250)
  }
  await bus.stop()
  return delays
}

export const alarm: Benchmark = async (world) => {
  const log = world().newLog('dsh')
  const env = { ...world().env, WATCHED_FILE: log.file }
  const baseline = percentile(await withApp(EMPTY_APP, env, () => alarmDelays(log, EMPTY_APP)), 0.95)
  const beckon = percentile(await withApp(BECKON, env, () => alarmDelays(log, BECKON)), 0.95)
  rmSync(log.file)
  const name = `Destructive approval to Notify, p95 of ${ALARMS}`
  return [
    { name, beckon: ms(beckon), baseline: ms(baseline), target: '+50 ms', holds: beckon <= baseline + 50 },
  ]
}

export const popover: Benchmark = () => withWorld(new World(10_000, 30), openAndClose)

async function openAndClose({ env }: World): Promise<Figure[]> {
  const memory: Record<string, number[]> = { [BECKON]: [], [EMPTY_APP]: [] }
  const openOnce = (which: string) => () =>
    withApp(which, env, async (app) => {
      await sleep(SETTLE_MS)
      const took = await app.click()
      await sleep(1000)
      await app.click()
      await sleep(SETTLE_MS)
      memory[which]?.push(pssBytes(app.running.pid))
      return took
    })
  const [paint, emptyPaint] = await alternate(9, openOnce(BECKON), openOnce(EMPTY_APP))
  const [pss, emptyPss] = [median(memory[BECKON] ?? []), median(memory[EMPTY_APP] ?? [])]
  return [
    {
      name: 'Click to painted popover, 30 sessions',
      beckon: `${ms(paint)} (${times(paint / emptyPaint)})`,
      baseline: ms(emptyPaint),
      target: '1.5×',
      holds: paint <= 1.5 * emptyPaint,
    },
    {
      name: 'Memory (PSS) after the popover has closed',
      beckon: `${megabytes(pss)} (${times(pss / emptyPss)})`,
      baseline: megabytes(emptyPss),
      target: '1.25×',
      holds: pss <= 1.25 * emptyPss,
    },
  ]
}

export const launch: Benchmark = async (world) => {
  const longAgo = Date.now() - 20 * 86_400_000
  const log = world().newLog('dsh', longAgo)
  log.growTo(500e6, longAgo)
  askToForcePush(log, 'main')
  log.close()
  const start = (which: string) => async () => {
    const began = performance.now()
    return withApp(which, world().env, async (app) => {
      const took = performance.now() - began
      await sleep(1000)
      if (which === BECKON) assert.match(await app.tooltip(), /destructive/)
      return took
    })
  }
  const [beckon, baseline] = await alternate(5, start(BECKON), start(EMPTY_APP))
  rmSync(log.file)
  const name = 'Launch to the right dot, with a live 500 MB log'
  return [
    {
      name,
      beckon: ms(beckon),
      baseline: ms(baseline),
      target: '+1000 ms',
      holds: beckon <= baseline + 1000,
    },
  ]
}
