// Runs a real agent against a scripted model with `beckon watch --json` beside it, and checks the verdicts.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Command } from 'commander'

const HERE = fileURLToPath(new URL('.', import.meta.url))
const PROJECT = resolve(HERE, '../..')

/**
 * The drivers show only their own folder to a scenario, and load an agent from it by name. So Beckon
 * joins them in a copy of it, as one more agent: the real one, with our scenarios in place of theirs.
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
  writeFileSync(
    join(stage, `beckon-${agent}.mjs`),
    `import { scenarios as ours } from './beckon/scripts/${agent}.mjs'
import { observeAll } from './beckon/scripts/observer.mjs'
export * from './${agent}.mjs'
export const scenarios = observeAll(ours)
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
  .argument('<agent>', 'claude-code or codex')
  .argument('[scenarios...]', 'all of them by default')
  .requiredOption('--drivers <folder>', 'the folder with run.sh and the scripted model')
  .requiredOption('--install <folder>', 'a folder whose node_modules holds the agent')
  .option('--node <program>', 'Node 22 or later, outside /tmp', process.execPath)
  .option('--keep', 'keep the homes and screens of the runs')
  .parse()

const [agent, chosen] = program.processedArgs
const { drivers, install, node, keep } = program.opts()
const known = Object.keys((await import(`./${agent}.mjs`)).scenarios)
const names = chosen.length > 0 ? chosen : known
for (const name of names) {
  if (!known.includes(name)) program.error(`no scenario "${name}"; there are ${known.join(', ')}`)
}

const scratch = mkdtempSync(join(tmpdir(), 'beckon-real-agents-'))
try {
  const stage = join(scratch, 'drivers')
  prepare(stage, drivers, agent)
  const launcher = writeLauncher(join(scratch, 'node'), node)
  const env = { ...process.env, INSTALL: resolve(install), NODE: launcher, SCRATCH: scratch }
  for (const name of names) {
    const run = spawnSync('bash', [join(stage, 'run.sh'), `beckon-${agent}`, name], { env, stdio: 'inherit' })
    if (run.status !== 0) process.exitCode = 1
  }
} finally {
  if (keep) console.log(`kept ${scratch}`)
  else rmSync(scratch, { recursive: true, force: true })
}
