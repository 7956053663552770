import type { Scenario } from '../agent.ts'
import { call } from '../model/reply.ts'
import { SIDE } from '../model/scripted-model.ts'
import { DONE } from './common.ts'
import { expectOneHandBack, NOT_YET } from './loop.ts'

const manage = (action: string, more = {}) => call('manage_schedule', { action, id: 1, ...more })

export const scenarios: Record<string, Scenario> = {
  async loop(run) {
    await run.terminal.start(...run.agent.allowAll, '--experimental')
    await run.terminal.say(
      '/every 25s Check the deploy',
      run.agent.shell('sh build.sh 1'),
      { text: 'It has begun.' },
      NOT_YET,
      manage('stop'),
      DONE,
    )
    await expectOneHandBack(run)
  },

  // The model sets each next tick, and ends the loop by setting none.
  async 'paced-loop'(run) {
    const wakeUp = manage('wakeup', { delaySeconds: 60, reason: 'The deploy is under way' })
    // A side request decides what kind of schedule the words ask for.
    run.model.script([{ text: '{"reasoning":"No time is given.","schedule":{"type":"self_paced"}}' }], SIDE)
    await run.terminal.start(...run.agent.allowAll, '--experimental')
    await run.terminal.say(
      '/every Check the deploy',
      wakeUp,
      { text: 'Back in a minute.' },
      wakeUp,
      NOT_YET,
      DONE,
    )
    await expectOneHandBack(run)
  },
}
