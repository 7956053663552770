import { appendFileSync, rmSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { startMonitor } from '../src/monitor/monitor.ts'
import { defaultSettings } from '../src/store/settings-schema.ts'
import { alternate, type Benchmark, ms, timed, times } from './figure.ts'
import { AGENT_IDS, type GeneratedLog } from './logs.ts'
import { CLI, Running, runNode } from './programs.ts'
import { agentOf } from './world.ts'

export const status: Benchmark = async (world) => {
  const { env } = world()
  const run =
    (...args: string[]) =>
    () =>
      timed(() => runNode(args, env))
  const [beckon, baseline] = await alternate(9, run(CLI, 'status'), run('-e', '0'))
  const watch = new Running(process.execPath, [CLI, 'watch', '--json'], env)
  await watch.line(/"state"/)
  await sleep(3000)
  const [line, bare] = await alternate(15, run(CLI, 'status', '--line'), run('-e', '0'))
  await watch.stop()
  return [
    {
      name: '`beckon status` with no monitor',
      beckon: ms(beckon),
      baseline: ms(baseline),
      target: '+250 ms',
      holds: beckon <= baseline + 250,
    },
    {
      name: '`beckon status --line` beside a monitor',
      beckon: `${ms(line)} (${times(line / bare)})`,
      baseline: ms(bare),
      target: '3×',
      holds: line <= 3 * bare,
    },
  ]
}

export const resume: Benchmark = async (world) => {
  const owned = AGENT_IDS.map((agent) => world().oldLog(agent, 200))
  // Of every age, so that some lie where the sweep comes last.
  const unowned = Array.from({ length: 30 }, (_, i) => world().oldLog(agentOf(i), 2 + 10 * i))
  const watch = new Running(process.execPath, [CLI, 'watch', '--json'], world().env)
  await watch.line(/"state"/)
  // Long enough for the polls to slow down.
  await sleep(15_000)
  const notice = (log: GeneratedLog) =>
    timed(() => {
      const rows = log.nextStep(Date.now()).map((row) => `${JSON.stringify(row)}\n`)
      appendFileSync(log.file, rows.join(''))
      return watch.line(new RegExp(log.id))
    })
  let told = 0
  // One at a time, or the first would bring on the look that finds the others.
  for (const [i, log] of owned.entries()) {
    world().own(agentOf(i), log, 'busy')
    told = Math.max(told, await notice(log))
  }
  const swept = Math.max(...(await Promise.all(unowned.map(notice))))
  await watch.stop()
  for (const { file } of [...owned, ...unowned]) rmSync(file)
  const figure = (name: string, took: number, limit: number) => ({
    name: `A resumed old session is noticed, ${name}`,
    beckon: `${(took / 1000).toFixed(1)} s`,
    baseline: '',
    target: `${limit} s`,
    holds: took <= limit * 1000,
  })
  return [figure('with a status file or lock', told, 2), figure('with neither, worst of 30', swept, 60)]
}

/** The tray's main thread runs this same monitor. Here it crawls the history and reads 150 MB. */
export const stall: Benchmark = async (world) => {
  const logs = Array.from({ length: 10 }, (_, i) => world().newLog(agentOf(i), Date.now() - 43_200_000))
  for (const log of logs) log.growTo(15e6, Date.now() - 43_200_000)
  const delays = monitorEventLoopDelay({ resolution: 1 })
  delays.enable()
  await sleep(10)
  const monitor = startMonitor({ settings: defaultSettings(), roots: world().roots() })
  await monitor.ready
  await sleep(10)
  delays.disable()
  await monitor.close()
  for (const { file } of logs) rmSync(file)
  const longest = delays.max / 1e6
  return [
    {
      name: 'Longest stall while catching up',
      beckon: ms(longest),
      baseline: '',
      target: '50 ms',
      holds: longest < 50,
    },
  ]
}
