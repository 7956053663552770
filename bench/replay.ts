import { rmSync } from 'node:fs'
import { alternate, type Benchmark, type Figure, megabytes, timed, times } from './figure.ts'
import { AGENT_IDS, type AgentId } from './logs.ts'
import { CLI, runNode } from './programs.ts'
import { World, withWorld } from './world.ts'

const BYTES = 200e6
const LONG_AGO = Date.UTC(2025, 0, 1)

const READ_AND_PARSE = `
  for (const line of require('fs').readFileSync(process.argv[1], 'utf8').split('\\n')) if (line) JSON.parse(line)`

const PRINT_PEAK_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`

function logOf(world: World, agent: AgentId, bytes: number): string {
  const log = world.newLog(agent, LONG_AGO)
  log.growTo(bytes, LONG_AGO)
  log.close()
  return log.file
}

async function throughput(world: World, agent: AgentId): Promise<Figure> {
  const file = logOf(world, agent, BYTES)
  const run =
    (...args: string[]) =>
    () =>
      timed(() => runNode([...args, file], world.env))
  const [beckon, baseline] = await alternate(5, run(CLI, 'replay', '--json'), run('-e', READ_AND_PARSE))
  rmSync(file)
  const rate = (took: number) => `${megabytes((BYTES * 1000) / took)}/s`
  return {
    name: `\`replay\` of 200 MB, ${agent}`,
    beckon: `${rate(beckon)} (${times(baseline / beckon)})`,
    baseline: rate(baseline),
    target: '0.6×',
    holds: baseline / beckon >= 0.6,
  }
}

async function scaling(world: World): Promise<Figure> {
  async function cost(bytes: number) {
    const file = logOf(world, 'dsh', bytes)
    const start = performance.now()
    const peak =
      1024 * Number(await runNode(['--import', PRINT_PEAK_MEMORY, CLI, 'replay', '--json', file], world.env))
    const seconds = (performance.now() - start) / 1000
    rmSync(file)
    return { seconds, peak, text: `${seconds.toFixed(1)} s, ${megabytes(peak)}` }
  }
  const [small, large] = [await cost(BYTES), await cost(10 * BYTES)]
  return {
    name: '`replay` of 2 GB against 200 MB: time, peak memory',
    beckon: large.text,
    baseline: small.text,
    target: '10×, the same',
    holds: large.seconds <= 11 * small.seconds && large.peak <= 1.15 * small.peak,
  }
}

export const replay: Benchmark = () =>
  withWorld(new World(0, 0), async (world) => {
    const figures: Figure[] = []
    for (const agent of AGENT_IDS) figures.push(await throughput(world, agent))
    return [...figures, await scaling(world)]
  })
