import assert from 'node:assert/strict'
import type { Run, Scenario } from '../agent.ts'
import { BECKON } from '../places.ts'

/** Runs the real `beckon setup`, which adds the MCP server and any hook. */
function setUp({ id, terminal }: Run): void {
  assert.match(terminal.sh(`node ${BECKON} setup ${id} --yes`), /Restart/)
}

/** Sets Beckon up, and starts the agent with approvals off. */
export async function startWithBeckon(run: Run, ...args: string[]): Promise<void> {
  const { agent, terminal } = run
  setUp(run)
  await terminal.start(...agent.allowAll, ...args)
  if (agent.trustHooks) await terminal.press(...agent.trustHooks)
}

/** The same scenario, after `beckon setup`. */
export const afterSetUp =
  (scenario: Scenario): Scenario =>
  (run) => {
    setUp(run)
    return scenario(run)
  }
