import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { IDLE_SCRIPT, startChild } from '../os/support.ts'
import { scratchFolder } from './scratch.ts'

/** For each line of input, it starts an idle child that has those words as arguments. */
const SCRIPT = `console.log('ready')
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { words, detached } = JSON.parse(line)
  const options = { detached, stdio: ['pipe', 'inherit', 'ignore'] }
  require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(IDLE_SCRIPT)}, '--', ...words], options)
}).on('close', process.exit)`

/** A real process that looks like an agent's script of this name, and can seem to run commands. */
export async function startStandIn(scriptName, options = {}) {
  const script = join(scratchFolder(), scriptName)
  writeFileSync(script, SCRIPT)
  const agent = await startChild(process.execPath, [script], options)
  return {
    agent,
    async startChild(words, detached = true) {
      agent.stdin.write(`${JSON.stringify({ words, detached })}\n`)
      await once(agent.stdout, 'data')
    },
  }
}
