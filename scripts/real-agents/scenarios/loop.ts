import type { Scenario } from '../agent.ts'
import { SEES_DONE } from './common.ts'

/** The model's reply at the last tick but one. */
export const NOT_YET = { text: 'Still deploying.' }

/** Follows a loop that has been started, and whose last two ticks reply `NOT_YET` and `DONE`. */
export const expectOneHandBack: Scenario = async ({ beckon }) => {
  await beckon.expectToStay('running', /Still deploying/)
  await beckon.expectToStay('running/scheduled', 15)
  await beckon.expectAfter('last tick ended', SEES_DONE, 'waiting/handed-back')
  beckon.expectNotified('waiting/handed-back')
}
