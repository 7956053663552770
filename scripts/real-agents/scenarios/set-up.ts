import assert from 'node:assert/strict'
import type { Run } from '../agent.ts'
import { BECKON } from '../places.ts'

/** Runs the real `beckon setup`, and then starts the agent with approvals off. */
export const startWithBeckon = async ({ id, agent, terminal }: Run, ...args: string[]) => {
  assert.match(terminal.sh(`node ${BECKON} setup ${id} --yes`), /Restart/)
  await terminal.start(...agent.allowAll, ...args)
  if (agent.trustHooks) await terminal.press(...agent.trustHooks)
}
