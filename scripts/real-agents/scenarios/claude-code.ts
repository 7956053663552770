import assert from 'node:assert/strict'
import type { Scenario } from '../agent.ts'
import { call, type Reply, times, together } from '../model/reply.ts'
import { SIDE, taskFor } from '../model/scripted-model.ts'
import { BECKON } from '../places.ts'
import { DONE, question, SEES_DONE, spinningGoal, startBuild } from './common.ts'
import { expectTold, hookLines } from './hooks.ts'
import { askFromSubagent } from './mcp.ts'
import { afterSetUp, startWithBeckon } from './set-up.ts'

export const bash = (command: string): Reply => call('Bash', { command, timeout: 600_000 })

/** While the stream is open, Claude Code keeps the call off the disk. */
const WITHHELD_PUSH = { ...bash('git push --force origin main'), lingerMs: 1000 }

const subagent = (name: string, more = {}): Reply =>
  call('Agent', { description: name, prompt: taskFor(name), subagent_type: 'general-purpose', ...more })

/** The sub-agent runs in the background, so its parent ends a turn at once, and is woken later. */
const delegate = (name: string): Reply[] => [subagent(name), { text: 'A sub-agent is on it.' }]

export const scenarios: Record<string, Scenario> = {
  // The call shows only once it has been approved, which must not flash red.
  async withheld({ agent, terminal, beckon }) {
    await terminal.startOutsideTmux()
    await terminal.say('Overwrite the remote', WITHHELD_PUSH)
    await beckon.expectAfter('approval with its call off disk', agent.approval, 'waiting/approval')
    await beckon.expectAfter('approved', () => terminal.press('Enter'), 'running')
    await beckon.expectToStay('running', 10)
    beckon.expectNotified('waiting/approval')
  },

  // Nor must a call that shows only as it is refused.
  async 'withheld-rejected'({ agent, terminal, beckon }) {
    await terminal.startOutsideTmux()
    await terminal.say('Overwrite the remote', WITHHELD_PUSH)
    await beckon.expectAfter('approval with its call off disk', agent.approval, 'waiting/approval')
    await beckon.expectAfter('rejected', () => terminal.press('Escape'), 'idle/interrupted')
    beckon.expectNotified('waiting/approval')
  },

  // Beckon reads the command from the pane.
  async 'withheld-in-tmux'({ agent, terminal, beckon }) {
    await terminal.start()
    await terminal.say('Overwrite the remote', WITHHELD_PUSH)
    await beckon.expectAfter('approval with its call off disk', agent.approval, 'dangerous/destructive')
    await beckon.expectToStay('dangerous', 6)
    assert.equal(terminal.sh('grep -rl "push --force" ~/.claude/projects'), '', 'the call was not withheld')
    await beckon.expectAfter('approved', () => terminal.press('Enter'), 'running')
    await beckon.expectToStay('running', 15)
    beckon.expectNotified('dangerous/destructive')
  },

  // A destructive call that needs no approval follows at once on a harmless one that did.
  async 'allowed-next'({ agent, terminal, beckon }) {
    await terminal.start('--allowedTools', 'Bash(rm -rf build)')
    await terminal.say('Take notes, then clean', together(bash('touch notes'), bash('rm -rf build')), DONE)
    await beckon.expectAfter('harmless approval', agent.approval, 'waiting/approval')
    await terminal.press('Enter')
    await beckon.expectAfter('turn ended', SEES_DONE, 'waiting/handed-back')
    beckon.expectNotified('waiting/approval', 'waiting/handed-back')
  },

  async question(run) {
    const { terminal, beckon } = run
    await question()(run)
    await terminal.say('/model')
    await beckon.expectToStay('waiting/handed-back', 8)
    await terminal.press('Escape')
    await terminal.say('/exit')
    await beckon.expectToStay('idle/closed', 2)
    beckon.expectNotified('waiting/question', 'waiting/handed-back')
  },

  async subagent({ agent, terminal, model, beckon }) {
    model.script([bash('sh build.sh 15'), bash('rm -rf build'), { text: 'Tidied.' }], 'tidy')
    await terminal.start()
    await terminal.say('Delegate the tidying', ...delegate('tidy'), DONE)
    await beckon.expectToStay('running', 15)
    await beckon.expectAfter("the sub-agent's destructive approval", agent.approval, 'dangerous/destructive')
    await beckon.expectToStay('dangerous', 2)
    await terminal.press('Enter')
    await beckon.expectAfter('all ended', SEES_DONE, 'waiting/handed-back')
    beckon.expectNotified('dangerous/destructive', 'waiting/handed-back')
  },

  async loop({ terminal, beckon }) {
    const stop = (request: string) => call('CronDelete', { id: /job ([0-9a-f]{8})/.exec(request)?.[1] })
    await terminal.start()
    await terminal.say(
      '/loop 1m Check the deploy',
      call('ToolSearch', { query: 'select:CronCreate,CronDelete', max_results: 5 }),
      call('CronCreate', { cron: '* * * * *', prompt: 'Check the deploy', recurring: true }),
      { text: 'Checking every minute.' },
      bash('sh build.sh 1'),
      { text: 'Still deploying.' },
      stop,
      DONE,
    )
    await beckon.expectToStay('running', /Still deploying/)
    await beckon.expectToStay('running', 20)
    await beckon.expectAfter('last tick ended', SEES_DONE, 'waiting/handed-back')
    beckon.expectNotified('waiting/handed-back')
  },

  async team({ terminal, model, beckon }) {
    const parts = { api: 10, docs: 25, tests: 40 }
    for (const [name, seconds] of Object.entries(parts)) {
      model.script([bash(`sh build.sh ${seconds}`), { text: `The ${name} part is done.` }], name)
    }
    const hearFromTeam = (request: string) =>
      /idle_notification[^}]*tests/.test(request) ? DONE : { text: 'Noted.' }
    terminal.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1'
    await terminal.start('--teammate-mode', 'in-process')
    const team = together(...Object.keys(parts).map((name) => subagent(name, { name })))
    await terminal.say('Have a team do the release', team, ...times(10, hearFromTeam))
    await beckon.expectToStay('running', 35)
    await beckon.expectAfter('the team has finished', SEES_DONE, 'waiting/handed-back')
    beckon.expectNotified('waiting/handed-back')
    assert.equal(beckon.sessions.length, 1, 'a teammate was listed as a session')
  },

  async 'spinning-goal'(run) {
    // The goal is judged in side requests. A title gets the same answer, and ignores it.
    run.model.script(times(50, { text: '{"ok":false,"reason":"Two tests still fail."}' }), SIDE)
    await spinningGoal(run)
  },

  async 'closed-terminal'(run) {
    await startBuild(run)
    await run.beckon.expectAfter('terminal closed', () => run.terminal.close(), 'idle/closed')
    await run.beckon.expectToStay('idle/closed', 10)
    run.beckon.expectNotified()
  },

  'hook-lines': hookLines((command) => ({ ...bash(command), lingerMs: 300 })),

  async 'hook-subagent'(run) {
    run.model.script([...times(4, bash('ls')), { text: 'Looked.' }], 'look')
    await startWithBeckon(run)
    await run.terminal.say('Delegate a look', ...delegate('look'), DONE)
    await run.beckon.expectAfter('all ended', SEES_DONE, 'waiting/handed-back')
    expectTold(run, [/warning.*3 identical/], 'look')
  },

  'hook-withheld': afterSetUp(async ({ agent, terminal, beckon }) => {
    await terminal.startOutsideTmux()
    await terminal.say('Overwrite the remote', WITHHELD_PUSH)
    await beckon.expectAfter('approval with its call off disk', agent.approval, 'dangerous/destructive')
    await beckon.expectToStay('dangerous', 6)
    await beckon.expectAfter('approved', () => terminal.press('Enter'), 'running')
    beckon.expectNotified('dangerous/destructive')
  }),

  // With the server alone: a hook makes Claude Code write its calls sooner.
  async 'mcp-subagent'(run) {
    run.terminal.sh(`${run.agent.command.join(' ')} mcp add --scope user beckon -- node ${BECKON} mcp`)
    await run.terminal.start(...run.agent.allowAll)
    await askFromSubagent(run, delegate('check'))
  },
}
