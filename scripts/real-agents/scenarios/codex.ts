import assert from 'node:assert/strict'
import type { Scenario } from '../agent.ts'
import { call, type Reply } from '../model/reply.ts'
import { taskFor } from '../model/scripted-model.ts'
import { approved, BUILD, DONE, REBUILD, SEES_DONE, spinningGoal, startBuild } from './common.ts'
import { hookLines } from './hooks.ts'
import { askFromSubagent } from './mcp.ts'
import { startWithBeckon } from './set-up.ts'

/** Most of Codex's models call a tool from a script. */
export const inScript = (tool: string, input: object = {}): Reply =>
  call('exec', `text(await tools.${tool}(${JSON.stringify(input)}))`)

export const shell = (cmd: string): Reply => inScript('exec_command', { cmd, yield_time_ms: 25_000 })

/** The model that calls tools directly. */
const PLAIN_MODEL = ['--model', 'gpt-5.5']
const plainShell = (cmd: string): Reply => call('exec_command', { cmd })

const delegate = (name: string): Reply[] => [
  call('spawn_agent', { task_name: name, message: taskFor(name), fork_turns: 'all' }, 'collaboration'),
  call('wait_agent', { timeout_ms: 120_000 }, 'collaboration'),
]

/** With no server to ask, only the missing process shows the approval before the call's own timer ends. */
const withoutServer =
  (rebuild: Reply, ...args: string[]): Scenario =>
  async ({ agent, terminal, beckon }) => {
    await terminal.start('--no-daemon', ...args)
    await terminal.say('Rebuild from nothing', rebuild)
    const delayMs = await beckon.expectAfter('destructive approval', agent.approval, 'dangerous/destructive')
    if (delayMs > 20_000) beckon.fail('the approval was not found by processes')
    await beckon.expectAfter('approved', () => terminal.press('Enter'), 'running')
    await beckon.expectToStay('running', 5)
    await beckon.expectAfter('kill -9', () => terminal.kill(), 'erroring/died')
    beckon.expectNotified('dangerous/destructive', 'erroring/died')
  }

export const scenarios: Record<string, Scenario> = {
  approved: approved({ pendingSeconds: 60 }),

  // Codex asks a question that blocks only in plan mode.
  async question({ agent, terminal, beckon }) {
    const plan = { text: '<proposed_plan>\nAdd a formatter.\n</proposed_plan>' }
    await terminal.start()
    await terminal.say('/plan')
    await terminal.say('Set up a formatter', agent.question('Tabs or spaces?', ['Tabs', 'Spaces']), plan)
    await beckon.expectAfter('question', /Tabs or spaces/, 'waiting/question')
    await terminal.press('Enter')
    await beckon.expectAfter('plan', /Implement this plan/, 'waiting/plan')
    beckon.expectNotified('waiting/question', 'waiting/plan')
  },

  async subagent({ agent, terminal, model, beckon }) {
    model.script([shell('sh build.sh 15'), shell('rm -rf build'), { text: 'Tidied.' }], 'tidy')
    await terminal.start()
    await terminal.say('Delegate the tidying', ...delegate('tidy'), { ...DONE, delayMs: 7000 })
    await beckon.expectToStay('running', 15)
    await beckon.expectAfter("the sub-agent's destructive approval", agent.approval, 'dangerous/destructive')
    await beckon.expectToStay('dangerous', 2)
    await terminal.press('Enter')
    await beckon.expectAfter('all ended', SEES_DONE, 'waiting/handed-back')
    // The server unloads a thread a minute after the last terminal has left it.
    await terminal.say('/quit')
    await beckon.expectToStay('waiting/handed-back', 45)
    await beckon.expectToStay('idle/closed', 5)
    assert.equal(terminal.sh('ls ~/.codex/thread-writer-locks'), '', 'Beckon kept a thread loaded')
    beckon.expectNotified('dangerous/destructive', 'waiting/handed-back')
  },

  async killed(run) {
    const { terminal, beckon } = run
    await startBuild(run)
    await beckon.expectAfter('kill -9 of the server', () => terminal.kill(), 'erroring/died')
    await terminal.start('resume', '--last')
    await beckon.expectToStay('idle', 5)
    await terminal.say('Go on', DONE)
    await beckon.expectAfter('resumed turn ended', SEES_DONE, 'waiting/handed-back')
    beckon.expectNotified('erroring/died', 'waiting/handed-back')
    const originators = terminal.sh(`grep -rho '"originator":"[^"]*"' ~/.codex/sessions | sort -u`)
    assert.equal(originators.trim(), '"originator":"codex-tui"', 'Beckon changed what Codex records')
  },

  // The turn goes on in the background server.
  async 'closed-terminal'({ terminal, beckon }) {
    await terminal.start()
    await terminal.say('Build it', shell(BUILD), DONE)
    await terminal.seeProcess(/^sleep 120/)
    terminal.close()
    await beckon.expectToStay('running', 15)
    await beckon.expectToStay('waiting/handed-back', 2)
    beckon.expectNotified('waiting/handed-back')
  },

  'spinning-goal': spinningGoal,
  'without-server': withoutServer(shell(REBUILD)),
  'without-server-plain': withoutServer(plainShell(REBUILD), ...PLAIN_MODEL),
  'hook-lines': hookLines(shell),
  'hook-lines-plain': hookLines(plainShell, ...PLAIN_MODEL),

  async 'mcp-subagent'(run) {
    await startWithBeckon(run)
    await askFromSubagent(run, delegate('check'))
  },
}
