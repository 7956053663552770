import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** @typedef {import('../observer.mjs').Terminal} Terminal */

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url))

/**
 * Runs the real `beckon setup`, then starts the agent again so that it reads the change.
 * @param {Terminal} terminal
 * @param {string} agent
 * @param {string} quit The agent's command to exit.
 */
export async function setUp(terminal, agent, quit) {
  await terminal.say(quit)
  terminal.sh(
    `mkdir -p ~/.config/beckon && echo '{"hooks":{"turnSummary":true}}' > ~/.config/beckon/settings.json`,
  )
  assert.match(terminal.sh(`echo y | node '${CLI}' setup ${agent}`), /Restart/)
  await terminal.start()
}

/**
 * A request holds the whole conversation, so the last one has every line that reached the model.
 * @param {Terminal} terminal
 * @param {'main' | 'sub'} lane The agent's requests, or its sub-agent's.
 * @param {RegExp[]} expected
 */
export function expectTold(terminal, lane, expected) {
  const requests = readFileSync(join(terminal.HOME, '../result/requests.jsonl'), 'utf8').trimEnd().split('\n')
  const linesIn = requests
    .filter((request) => JSON.parse(request).lane === lane)
    .map((request) => request.match(/Beckon(?: \(\w+\))?: [^"\\]+/g) ?? [])
  const told = linesIn.at(-1) ?? []
  for (const [i, line] of told.entries()) {
    console.log(`  from ${lane} request ${linesIn.findIndex((lines) => lines.length > i) + 1}: ${line}`)
  }
  assert.equal(told.length, expected.length, 'another number of lines reached the model')
  for (const [i, pattern] of expected.entries()) assert.match(told[i] ?? '', pattern)
}

/** What six runs of one passing command, then four of one failing command, and a second prompt must bring. */
export const LOOP_THEN_ERRORS = [
  /warning.*3 identical/,
  /critical.*5 identical/,
  /warning.*same error has occurred 2/,
  /critical.*same error has occurred 3.*3 identical/,
  /critical.*4 of your last 10/,
  /last turn completed, with 10 tool calls, 4 failed/,
]
