// Fuzzes one parser under a cap on memory and time: npm run fuzz -- TARGET [SECONDS [FIRST_SEED]]
import { copyFileSync, rmSync } from 'node:fs'
import { Worker } from 'node:worker_threads'
import { build } from 'esbuild'

const MAX_HEAP_MB = 512
/** Also counts WebAssembly's memory, which lies outside the heap. */
const MAX_PROCESS_MB = 1024
/** CPU time, so that a busy machine fails no input. */
const MAX_INPUT_MS = 3000

const [target, seconds = 600, seedGiven = Date.now() % 1e9] = process.argv.slice(2)
const firstSeed = Number(seedGiven)
const outdir = `.bench/fuzz-${process.pid}`
await build({
  entryPoints: ['test/fuzz/worker.ts'],
  outdir,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  logLevel: 'warning',
})
for (const name of ['web-tree-sitter', 'tree-sitter-powershell'])
  copyFileSync(`node_modules/${name}/${name}.wasm`, `${outdir}/${name}.wasm`)
process.on('exit', () => rmSync(outdir, { recursive: true }))

const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, micros) => sum + micros / 1000, 0)
/** @type {{ seed: number, startedAt: number } | undefined} */
let current

/** @param {unknown} [failure] */
function finish(failure) {
  const inputs = current ? current.seed - firstSeed : 0
  console.log(`${target}: ${inputs} inputs from seed ${firstSeed}, in ${Math.round(cpuMs() / 1000)} s of CPU`)
  if (failure) console.error(`Seed ${current?.seed} failed: ${String(failure).slice(0, 2000)}`)
  process.exit(failure ? 1 : 0)
}

new Worker(`./${outdir}/worker.js`, {
  workerData: { target, firstSeed },
  // The stack is no larger than the main thread's, where the parsers really run.
  resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, stackSizeMb: 1 },
})
  .on('message', (seed) => {
    current = { seed, startedAt: cpuMs() }
  })
  .on('error', finish)

setInterval(() => {
  if (current && cpuMs() - current.startedAt > MAX_INPUT_MS) finish(`over ${MAX_INPUT_MS} ms`)
  if (process.memoryUsage.rss() > MAX_PROCESS_MB * 2 ** 20) finish(`over ${MAX_PROCESS_MB} MB`)
}, 200)
setTimeout(finish, Number(seconds) * 1000)
