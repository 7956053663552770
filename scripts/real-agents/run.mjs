// Runs a real agent against a scripted model with Beckon beside it, and checks what Beckon says.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { Command } from 'commander'

const HERE = fileURLToPath(new URL('.', import.meta.url))
const PROJECT = resolve(HERE, '../..')

/**
 * An agent's scenarios are in the file of its name, here and in each folder below.
 * @param {string} agent
 */
const scenarioFiles = (agent) =>
  ['.', ...readdirSync(HERE)]
    .map((folder) => `${folder}/${agent}.mjs`)
    .filter((file) => existsSync(join(HERE, file)))

/**
 * The drivers show only their own folder to a scenario, and load scenarios from it by name. So Beckon
 * joins them in a copy of it, with our scenarios in place of theirs.
 * @param {string} stage
 * @param {string} drivers
 * @param {string} agent
 */
function prepare(stage, drivers, agent) {
  cpSync(drivers, stage, { recursive: true })
  cpSync(HERE, join(stage, 'beckon/scripts'), { recursive: true })
  for (const name of ['dist', 'package.json']) {
    cpSync(join(PROJECT, name), join(stage, 'beckon', name), { recursive: true })
  }
  const imports = scenarioFiles(agent).map(
    (file) => `...(await import('./beckon/scripts/${file}')).scenarios`,
  )
  const ours = `{ ${imports.join(', ')} }`
  if (agent === 'dsh') {
    rmSync(join(stage, 'scenarios.mjs'))
    writeFileSync(join(stage, 'scenarios.mjs'), `export const scenarios = ${ours}\n`)
    return
  }
  writeFileSync(
    join(stage, `beckon-${agent}.mjs`),
    `import { observeAll } from './beckon/scripts/observer.mjs'
export * from './${agent}.mjs'
export const scenarios = observeAll(${ours})
`,
  )
}

/**
 * The drivers mount Node at another path, where a build with libraries of its own cannot find them.
 * @param {string} file
 * @param {string} node
 */
function writeLauncher(file, node) {
  writeFileSync(file, `#!/bin/sh\nexec '${resolve(node).replaceAll("'", "'\\''")}' "$@"\n`, { mode: 0o755 })
  return file
}

const program = new Command('real-agents')
  .description('Needs Linux, root, tmux, git and a built Beckon. Nothing leaves the machine.')
  .argument('<agent>', 'claude-code, codex or dsh')
  .argument('[scenarios...]', 'all of them by default')
  .requiredOption('--drivers <folder>', 'the folder with run.sh and the scripted model')
  .requiredOption('--install <folder>', 'a folder whose node_modules holds the agent')
  .option('--node <program>', 'Node 22 or later, outside /tmp', process.execPath)
  .option('--keep', 'keep the homes and screens of the runs')
  .parse()

const [agent, chosen] = program.processedArgs
const { drivers, install, node, keep } = program.opts()
const modules = await Promise.all(
  scenarioFiles(agent).map((file) => import(pathToFileURL(join(HERE, file)).href)),
)
const known = modules.flatMap(({ scenarios }) => Object.keys(scenarios))
if (known.length === 0) program.error(`no agent "${agent}"`)
const names = chosen.length > 0 ? chosen : known
for (const name of names) {
  if (!known.includes(name)) program.error(`no scenario "${name}"; there are ${known.join(', ')}`)
}

const scratch = mkdtempSync(join(tmpdir(), 'beckon-real-agents-'))
try {
  const stage = join(scratch, 'drivers')
  prepare(stage, drivers, agent)
  const launcher = writeLauncher(join(scratch, 'node'), node)
  const env = { ...process.env, INSTALL: resolve(install), NODE: launcher, SCRATCH: scratch, DEMO: scratch }
  const dsh = resolve(install, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
  const driven = agent === 'dsh' ? [launcher, dsh, join(scratch, 'recorded')] : [`beckon-${agent}`]
  for (const name of names) {
    const run = spawnSync('bash', [join(stage, 'run.sh'), ...driven, name], { env, stdio: 'inherit' })
    if (run.status !== 0) process.exitCode = 1
  }
} finally {
  if (keep) console.log(`kept ${scratch}`)
  else rmSync(scratch, { recursive: true, force: true })
}
