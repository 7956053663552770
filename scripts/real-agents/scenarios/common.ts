// Scenarios that read the same for every agent.
import type { Scenario } from '../agent.ts'
import { times } from '../model/reply.ts'
import { mcp } from './mcp.ts'

/** The model's last reply of a scenario, and its look on the screen. */
export const DONE = { text: 'That is everything.' }
export const SEES_DONE = /That is everything/
export const BUILD = 'sh build.sh 120'
export const REBUILD = `rm -rf build && ${BUILD}`

/** The holds outlast the timers from which Beckon infers an approval, which must not tell of it again. */
export const approved =
  ({ pendingSeconds = 15, args = [] as string[] } = {}): Scenario =>
  async ({ agent, terminal, beckon }) => {
    await terminal.start(...args)
    await terminal.say('Rebuild from nothing', agent.shell(REBUILD))
    await beckon.expectAfter('destructive approval', agent.approval, 'dangerous/destructive')
    await beckon.expectToStay('dangerous', pendingSeconds)
    await beckon.expectAfter('approved', () => terminal.press('Enter'), 'running')
    await beckon.expectToStay('running', 35)
    beckon.expectNotified('dangerous/destructive')
  }

/** For an agent that ends its turn when a call is refused. */
export const rejected: Scenario = async ({ agent, terminal, beckon }) => {
  await terminal.start()
  await terminal.say('Drop the sources', agent.shell('rm -rf src'))
  await beckon.expectAfter('destructive approval', agent.approval, 'dangerous/destructive')
  await beckon.expectToStay('dangerous', 2)
  await beckon.expectAfter('rejected', () => terminal.press('Escape'), 'idle/interrupted')
  await beckon.expectToStay('idle', 8)
  beckon.expectNotified('dangerous/destructive')
}

/** Leaves the agent at its input box, after a hand-back. */
export const question =
  (...args: string[]): Scenario =>
  async ({ agent, terminal, beckon }) => {
    await terminal.start(...args)
    await terminal.say('Set up a formatter', agent.question('Tabs or spaces?', ['Tabs', 'Spaces']), DONE)
    await beckon.expectAfter('question', /Tabs or spaces/, 'waiting/question')
    await terminal.press('Enter')
    await beckon.expectAfter('turn ended', SEES_DONE, 'waiting/handed-back')
    beckon.expectNotified('waiting/question', 'waiting/handed-back')
  }

export const fatal: Scenario = async ({ agent, terminal, beckon }) => {
  const error = { status: 400, message: 'The provider says no' }
  await terminal.start(...agent.allowAll)
  await terminal.say('Check the routes', agent.shell('ls'), ...times(20, { error }))
  await beckon.expectAfter('fatal error', /provider says no/, 'erroring/turn-failed')
  await beckon.expectToStay('erroring', 6)
  beckon.expectNotified('erroring/turn-failed')
}

/** Leaves the agent in the middle of a long command. */
export const startBuild: Scenario = async ({ agent, terminal, beckon }) => {
  await terminal.start(...agent.allowAll)
  await terminal.say('Build it', agent.shell(BUILD))
  await terminal.seeProcess(/^sleep 120/)
  await beckon.expectToStay('running', 5)
}

export const killed: Scenario = async (run) => {
  await startBuild(run)
  await run.beckon.expectAfter('kill -9', () => run.terminal.kill(), 'erroring/died')
  run.beckon.expectNotified('erroring/died')
}

/** A goal gets one reply again and again, with no call. */
export const spinningGoal: Scenario = async ({ terminal, beckon }) => {
  await terminal.start()
  await terminal.say('/goal make the tests pass', ...times(50, { text: 'Carrying on.', delayMs: 3000 }))
  await beckon.expectAfter('spinning goal, from its first reply', /Carrying on/, 'stuck/loop')
  await beckon.expectToStay('stuck', 8)
  beckon.expectNotified('stuck/loop')
}

export const commonScenarios = { approved: approved(), question: question(), fatal, killed, mcp }
