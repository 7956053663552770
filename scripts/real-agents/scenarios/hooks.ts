import assert from 'node:assert/strict'
import type { Run, Scenario } from '../agent.ts'
import { writeFiles } from '../files.ts'
import { type Reply, times } from '../model/reply.ts'
import { HOME } from '../places.ts'
import { DONE, SEES_DONE } from './common.ts'
import { startWithBeckon } from './set-up.ts'

/** Checks every line of Beckon's hook that has reached the model. */
export function expectTold({ model }: Run, expected: RegExp[], conversation?: string): void {
  const lastRequest = model.requests(conversation).at(-1)
  const told = lastRequest?.match(/Beckon(?: \(\w+\))?: [^"\\]+/g) ?? []
  for (const line of told) console.log(`  told: ${line}`)
  assert.equal(told.length, expected.length, 'another number of lines reached the model')
  for (const [index, pattern] of expected.entries()) assert.match(told[index] ?? '', pattern)
}

/** Six runs of a passing command, four of a failing one, and a second prompt. */
export const hookLines =
  (shell: (command: string) => Reply, ...args: string[]): Scenario =>
  async (run) => {
    const { terminal, beckon } = run
    writeFiles(HOME, { '.config/beckon/settings.json': { hooks: { turnSummary: true } } })
    await startWithBeckon(run, ...args)
    await terminal.say('Fix the tests', ...times(6, shell('ls')), ...times(4, shell('sh test.sh')), DONE)
    await beckon.expectAfter('turn ended', SEES_DONE, 'waiting/handed-back')
    await terminal.say('Try again', DONE)
    expectTold(run, [
      /warning.*3 identical/,
      /critical.*5 identical/,
      /warning.*same error has occurred 2/,
      /critical.*same error has occurred 3.*3 identical/,
      /critical.*4 of your last 10/,
      /last turn completed, with 10 tool calls, 4 failed/,
    ])
  }
