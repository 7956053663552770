import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Argument, Command } from 'commander'
import { AGENT_IDS, loadAgent } from './agent.ts'
import { install } from './install.ts'
import { playInSandbox } from './sandbox.ts'

interface Options {
  release?: string
  installs: string
  patience: string
  record?: string
  keep?: boolean
}

const program = new Command('real-agents')
  .description('Installs an agent from npm, and runs it offline against a scripted model, beside Beckon.')
  .addArgument(new Argument('<agent>').choices(AGENT_IDS))
  .argument('[scenarios...]', "all of the agent's by default")
  .option('--release <version>', 'another release than the one last tested, such as "latest"')
  .option(
    '--installs <folder>',
    'where the agents are installed',
    join(import.meta.dirname, '../../.real-agents'),
  )
  .option('--patience <seconds>', 'how long to wait for a verdict', '45')
  .option('--record <folder>', "copy the agent's session files there at each expected verdict")
  .option('--keep', "keep each run's home, and the requests that the model got")
  .parse()

const [id, chosen]: [string, string[]] = [program.processedArgs[0], program.processedArgs[1]]
const options = program.opts<Options>()
const agent = await loadAgent(id)
const known = Object.keys(agent.scenarios)
for (const name of chosen) {
  if (!known.includes(name)) program.error(`${id} has no scenario "${name}". It has: ${known.join(', ')}`)
}
const patienceMs = Number(options.patience) * 1000
if (!(patienceMs > 0)) program.error('--patience takes a number of seconds')

const tools = resolve(options.installs, id)
console.log(`${id} ${install(agent, options.release ?? agent.release, tools)}`)
const recordings = options.record && resolve(options.record)
if (recordings) mkdirSync(recordings, { recursive: true })

const failed: string[] = []
for (const scenario of chosen.length > 0 ? chosen : known) {
  console.log(`\n${scenario}`)
  const folder = mkdtempSync(join(tmpdir(), `beckon-${id}-${scenario}-`))
  const job = { id, scenario, patienceMs, isRecorded: Boolean(recordings) }
  if (!playInSandbox(job, { folder, tools, recordings })) failed.push(scenario)
  if (options.keep) console.log(`  kept ${folder}`)
  else rmSync(folder, { recursive: true, force: true })
}
console.log(failed.length > 0 ? `\nFAILED: ${failed.join(' ')}` : '\nEvery scenario passed.')
process.exitCode = failed.length > 0 ? 1 : 0
