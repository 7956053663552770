import type { Scenario } from '../agent.ts'
import { call, type Reply } from '../model/reply.ts'
import { DONE } from './common.ts'
import { expectOneHandBack, NOT_YET } from './loop.ts'

/** The tools for timers are loaded on demand. */
const deferred = (name: string, input: object): Reply => call('tool_call', { name, arguments: input })
const load = (tools: string): Reply => call('tool_search', { query: `select:${tools}` })

export const scenarios: Record<string, Scenario> = {
  async loop(run) {
    const stop = (request: string) =>
      deferred('cron_delete', { id: /recurring job (\w{8}) /.exec(request)?.[1] })
    await run.terminal.start(...run.agent.allowAll)
    await run.terminal.say(
      '/loop 1m Check the deploy',
      load('cron_create,cron_delete'),
      deferred('cron_create', { cron: '* * * * *', prompt: 'Check the deploy', recurring: true }),
      { text: 'Checking every minute.' },
      run.agent.shell('sh build.sh 1'),
      NOT_YET,
      stop,
      DONE,
    )
    await expectOneHandBack(run)
  },

  // The model sets each next tick, and ends the loop by setting none.
  async 'paced-loop'(run) {
    const wakeUp = deferred('loop_wakeup', { delaySeconds: 60, prompt: '/loop Check the deploy' })
    await run.terminal.start(...run.agent.allowAll)
    await run.terminal.say(
      '/loop Check the deploy',
      load('loop_wakeup'),
      wakeUp,
      { text: 'Back in a minute.' },
      wakeUp,
      NOT_YET,
      DONE,
    )
    await expectOneHandBack(run)
  },
}
