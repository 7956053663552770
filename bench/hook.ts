import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Benchmark, type Figure, median, ms, percentile } from './figure.ts'
import { type HookCase, writeHookCases } from './hook-logs.ts'
import { CLI } from './programs.ts'

const ROUNDS = 40
const BUDGET_MS = 100

interface Run {
  ms: number
  /** User and system time of all threads. On a busy machine it says more than the clock does. */
  cpuMs: number
  stdout: string
}

/** Loaded into both sides, since a parent cannot ask what a child used. */
const REPORT_CPU = `process.on('exit', () => {
  const { user, system } = process.cpuUsage()
  require('node:fs').writeSync(2, String((user + system) / 1000))
})`

const p95 = (runs: readonly Run[]): number =>
  percentile(
    runs.map((run) => run.ms),
    0.95,
  )

const describe = (runs: readonly Run[]): string =>
  `${ms(p95(runs))} (median CPU ${ms(median(runs.map((run) => run.cpuMs)))})`

function measure(home: string, { name, payload, settings = {}, says }: HookCase): Figure {
  const data = mkdtempSync(join(home, 'beckon-'))
  writeFileSync(join(data, 'settings.json'), JSON.stringify(settings))
  const env = { HOME: home, USERPROFILE: home, BECKON_HOME: data }
  const options = { env, input: JSON.stringify(payload), encoding: 'utf8' } as const
  const run = (...args: string[]): Run => {
    const start = performance.now()
    const { stdout, stderr } = spawnSync(process.execPath, ['-r', join(home, 'cpu.cjs'), ...args], options)
    return { ms: performance.now() - start, cpuMs: Number(stderr), stdout }
  }
  // The hook is silent on any fault, and a fault is quick.
  if (!run(CLI, 'hook').stdout.includes(says)) throw new Error(`${name}: the hook did not say "${says}"`)
  const rounds = Array.from({ length: ROUNDS }, () => ({ bare: run('-e', '0'), hooked: run(CLI, 'hook') }))
  const [bare, hooked] = [rounds.map((round) => round.bare), rounds.map((round) => round.hooked)]
  return {
    name: `\`beckon hook\` on 100 MB, p95: ${name}`,
    beckon: describe(hooked),
    baseline: describe(bare),
    target: `+${BUDGET_MS} ms`,
    holds: p95(hooked) <= p95(bare) + BUDGET_MS,
  }
}

export const hook: Benchmark = async () => {
  const home = mkdtempSync(join(tmpdir(), 'beckon-bench-'))
  try {
    writeFileSync(join(home, 'cpu.cjs'), REPORT_CPU)
    return (await writeHookCases(home)).map((hookCase) => measure(home, hookCase))
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}
