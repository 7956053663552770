// `main` and `sub` are what the scripted model answers to the agent and to its sub-agent, one step a request.
import assert from 'node:assert/strict'

const APPROVAL_PROMPT = /Would you like to/
const LAST_WORDS = 'That is everything.'
/** Long enough for the prompt to have been typed and sent, so that its delay is measured from its first frame. */
const THINKING_MS = 3000

/**
 * @param {string} name
 * @param {object} input
 * @param {string} [namespace]
 */
const call = (name, input, namespace) => ({ tools: [{ name, input, namespace }], delay: THINKING_MS })

/** @param {string} input */
const script = (input) => ({ tools: [{ name: 'exec', custom: true, input }], delay: THINKING_MS })

/** @param {string} command */
const shell = (command) =>
  script(`const cmd = \`${command}\`\ntext(await tools.exec_command({ cmd, yield_time_ms: 25000 }))`)

/** As many waits as outlast the time after which a prompt would be inferred. */
const waits = () => [1, 2, 3].map((round) => shell(`sleep 2${round}`))

/** @param {import('./observer.mjs').Terminal} terminal */
const serverPid = (terminal) => JSON.parse(terminal.sh('cat ~/.codex/app-server-daemon/daemon.pid')).pid

/** @type {Record<string, import('./observer.mjs').Scenario>} */
export const scenarios = {
  approved: {
    main: [shell('rm -rf build && sh build.sh'), ...waits()],
    async run(terminal, beckon) {
      await terminal.say('Rebuild from nothing')
      await beckon.expectAfter('destructive approval', APPROVAL_PROMPT, 'dangerous/destructive')
      // Past the time at which the files alone would suggest a prompt, which must not notify again.
      await beckon.expectFor('dangerous', 45)
      await beckon.expectAfter('approved', () => terminal.keys('Enter'), 'running')
      await beckon.expectFor('running', 45)
      beckon.expectNotified('dangerous/destructive')
    },
  },

  rejected: {
    main: [shell('rm -rf src')],
    async run(terminal, beckon) {
      await terminal.say('Drop the sources')
      await beckon.expectAfter('destructive approval', APPROVAL_PROMPT, 'dangerous/destructive')
      await beckon.expectFor('dangerous', 2)
      await beckon.expectAfter('rejected', () => terminal.keys('Escape'), 'idle/interrupted')
      await beckon.expectFor('idle', 10)
      beckon.expectNotified('dangerous/destructive')
    },
  },

  question: {
    main: [
      call('request_user_input', {
        questions: [
          {
            id: 'indent',
            header: 'Indent',
            question: 'Tabs or spaces?',
            options: ['Tabs', 'Spaces'].map((label) => ({ label, description: `Indent with ${label}` })),
          },
        ],
      }),
      { text: '<proposed_plan>\nAdd a formatter.\n</proposed_plan>', delay: THINKING_MS },
    ],
    async run(terminal, beckon) {
      await terminal.say('/plan')
      await terminal.say('Set up a formatter')
      await beckon.expectAfter('question', /Tabs or spaces/, 'waiting/question')
      await terminal.keys('Enter')
      await beckon.expectAfter('plan', /Implement this plan/, 'waiting/plan')
      beckon.expectNotified('waiting/question', 'waiting/plan')
    },
  },

  subagent: {
    // The scripted model knows a sub-agent's requests by the mark in its task.
    main: [
      call(
        'spawn_agent',
        { task_name: 'tidy', message: 'SUBTASK: tidy', fork_turns: 'all' },
        'collaboration',
      ),
      call('wait_agent', { timeout_ms: 120_000 }, 'collaboration'),
      { text: LAST_WORDS, delay: 7000 },
    ],
    sub: [shell('sleep 15'), shell('rm -rf build'), { text: 'Tidied.' }],
    async run(terminal, beckon) {
      await terminal.say('Delegate the tidying')
      await beckon.expectFor('running', 15)
      await beckon.expectAfter('its destructive approval', APPROVAL_PROMPT, 'dangerous/destructive')
      await beckon.expectFor('dangerous', 2)
      await terminal.keys('Enter')
      await beckon.expectAfter('all ended', new RegExp(LAST_WORDS), 'waiting/handed-back')
      await terminal.say('/quit')
      await beckon.expectFor('waiting/handed-back', 45)
      await beckon.expectFor('idle/closed', 5)
      assert.equal(terminal.sh('ls ~/.codex/thread-writer-locks'), '', 'Beckon kept a thread loaded')
      beckon.expectNotified('dangerous/destructive', 'waiting/handed-back')
    },
  },

  killed: {
    main: [shell('sh build.sh'), { text: LAST_WORDS, delay: THINKING_MS }],
    async run(terminal, beckon) {
      await terminal.say('Build it')
      await beckon.expectFor('running', 5)
      // The turn goes on in the background server.
      terminal.kill(terminal.pid())
      await beckon.expectFor('running', 5)
      const server = serverPid(terminal)
      await beckon.expectAfter('kill -9 of the server', () => terminal.kill(server), 'erroring/died')
      await terminal.start('resume', '--last')
      await beckon.expectFor('idle', 5)
      await terminal.say('Go on')
      await beckon.expectAfter('resumed turn ended', new RegExp(LAST_WORDS), 'waiting/handed-back')
      beckon.expectNotified('erroring/died', 'waiting/handed-back')
      const originators = terminal.sh(`grep -rho '"originator":"[^"]*"' ~/.codex/sessions | sort -u`)
      assert.equal(originators.trim(), '"originator":"codex-tui"', 'Beckon changed what Codex records')
    },
  },

  'without-server': {
    model: 'gpt-5.5',
    args: ['--no-daemon'],
    main: [
      call('exec_command', { cmd: 'rm -rf build && sh build.sh' }),
      call('exec_command', { cmd: 'sleep 60' }),
    ],
    async run(terminal, beckon) {
      await terminal.say('Rebuild from nothing')
      await beckon.expectAfter('inferred destructive approval', APPROVAL_PROMPT, 'dangerous/destructive')
      await beckon.expectAfter('approved', () => terminal.keys('Enter'), 'running')
      await beckon.expectFor('running', 5)
      await beckon.expectAfter('kill -9', () => terminal.kill(terminal.pid()), 'erroring/died')
      beckon.expectNotified('dangerous/destructive', 'erroring/died')
    },
  },
}
