import { database } from './database.ts'
import { resume, stall, status } from './discovery.ts'
import type { Benchmark } from './figure.ts'
import { hook } from './hook.ts'
import { replay } from './replay.ts'
import { search } from './search.ts'
import { soak } from './soak.ts'
import { busy, idle } from './tray-cost.ts'
import { alarm, launch, popover } from './tray-speed.ts'
import { World } from './world.ts'

const BENCHMARKS: Record<string, Benchmark> = {
  alarm,
  idle,
  busy,
  popover,
  launch,
  status,
  stall,
  resume,
  replay,
  hook,
  search,
  database,
  soak,
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
const chosen = names.flatMap((name) => BENCHMARKS[name] ?? [])
if (chosen.length < names.length) {
  console.error(`Choose from: ${Object.keys(BENCHMARKS).join(', ')}`)
  process.exit(2)
}

let shared: World | undefined
function world(): World {
  shared ??= new World(10_000, 10)
  return shared
}

console.log('| Figure | Beckon | Baseline | Target | Holds |\n|---|---|---|---|---|')
try {
  for (const benchmark of chosen) {
    for (const { name, beckon, baseline, target, holds } of await benchmark(world)) {
      console.log(`| ${[name, beckon, baseline, target, holds ? 'yes' : 'NO'].join(' | ')} |`)
    }
  }
} finally {
  await shared?.remove()
}
