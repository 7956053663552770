import { rmSync, statSync } from 'node:fs'
import { sessionFilesUnder } from '../src/sessions/given-paths.ts'
import { alternate, type Benchmark, type Figure, megabytes, timed, times } from './figure.ts'
import { AGENT_IDS, type AgentId } from './logs.ts'
import { CLI, runNode } from './programs.ts'
import { World, withWorld } from './world.ts'

const BYTES = 200e6
const LONG_AGO = Date.UTC(2025, 0, 1)

const READ_AND_PARSE = `
  for (const file of process.argv.slice(1))
    for (const line of require('fs').readFileSync(file, 'utf8').split('\\n')) if (line) JSON.parse(line)`

const PRINT_PEAK_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`

function logOf(world: World, agent: AgentId, bytes: number): string {
  const log = world.newLog(agent, LONG_AGO)
  log.growTo(bytes, LONG_AGO)
  log.close()
  return log.file
}

/** `path` is one log or a folder of them. */
async function throughput(name: string, path: string, { env }: World): Promise<Figure> {
  const files = statSync(path).isDirectory()
    ? [...sessionFilesUnder(path)].filter((file) => file.endsWith('.jsonl'))
    : [path]
  const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0)
  const [beckon, baseline] = await alternate(
    5,
    () => timed(() => runNode([CLI, 'replay', '--json', path], env)),
    () => timed(() => runNode(['-e', READ_AND_PARSE, ...files], env)),
  )
  const rate = (took: number) => `${megabytes((bytes * 1000) / took)}/s`
  return {
    name: `\`replay\` of ${megabytes(bytes)}, ${name}`,
    beckon: `${rate(beckon)} (${times(baseline / beckon)})`,
    baseline: rate(baseline),
    target: '0.4×',
    holds: baseline / beckon >= 0.4,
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
    if (process.env.REPLAY_LOGS) return [await throughput('your logs', process.env.REPLAY_LOGS, world)]
    for (const agent of AGENT_IDS) {
      const file = logOf(world, agent, BYTES)
      figures.push(await throughput(agent, file, world))
      rmSync(file)
    }
    return [...figures, await scaling(world)]
  })
