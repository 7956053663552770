// `main` and `sub` are what the scripted model answers to the agent and to its sub-agent, one step a request.

const PERMISSION_PROMPT = /Do you want to/
const LAST_WORDS = 'That is everything.'
/** Long enough for the prompt to have been typed and sent, so that its delay is measured from its first frame. */
const THINKING_MS = 3000

/**
 * @param {string} name
 * @param {object} input
 * @param {number} gap How long the stream stays open after the call. Past a few ms, the call is kept off disk.
 */
const call = (name, input, gap = 0) => ({ tools: [{ name, input }], delay: THINKING_MS, gap })

/**
 * @param {string} command
 * @param {number} [gap]
 */
const bash = (command, gap) => call('Bash', { command, timeout: 600_000 }, gap)

/** @type {Record<string, import('./observer.mjs').Scenario>} */
export const scenarios = {
  approved: {
    main: [bash('rm -rf build && sh build.sh')],
    async run(terminal, beckon) {
      await terminal.say('Rebuild from nothing')
      await beckon.expectAfter('destructive approval', PERMISSION_PROMPT, 'dangerous/destructive')
      await beckon.expectFor('dangerous', 6)
      await beckon.expectAfter('approved', () => terminal.keys('Enter'), 'running')
      await beckon.expectFor('running', 45)
      beckon.expectNotified('dangerous/destructive')
    },
  },

  withheld: {
    main: [bash('git push --force origin main', 1000)],
    async run(terminal, beckon) {
      await terminal.say('Overwrite the remote')
      await beckon.expectAfter('approval with its call off disk', PERMISSION_PROMPT, 'waiting/approval')
      await beckon.expectAfter('approved', () => terminal.keys('Enter'), 'running')
      await beckon.expectFor('running', 15)
      beckon.expectNotified('waiting/approval')
    },
  },

  rejected: {
    main: [bash('git reset --hard')],
    async run(terminal, beckon) {
      await terminal.say('Drop my changes')
      await beckon.expectAfter('destructive approval', PERMISSION_PROMPT, 'dangerous/destructive')
      await beckon.expectFor('dangerous', 2)
      await beckon.expectAfter('rejected', () => terminal.keys('Escape'), 'idle/interrupted')
      await beckon.expectFor('idle', 10)
      beckon.expectNotified('dangerous/destructive')
    },
  },

  // The call reaches the log only as it is refused, which must not flash red.
  'withheld-rejected': {
    main: [bash('git reset --hard', 1000)],
    async run(terminal, beckon) {
      await terminal.say('Drop my changes')
      await beckon.expectAfter('approval with its call off disk', PERMISSION_PROMPT, 'waiting/approval')
      await beckon.expectAfter('rejected', () => terminal.keys('Escape'), 'idle/interrupted')
      beckon.expectNotified('waiting/approval')
    },
  },

  // A destructive call that needs no approval follows at once on one that did.
  'allowed-next': {
    args: ['--allowedTools', 'Bash(rm -rf build)'],
    main: [
      { ...bash('touch notes'), tools: ['touch notes', 'rm -rf build'].flatMap((line) => bash(line).tools) },
      { text: LAST_WORDS },
    ],
    async run(terminal, beckon) {
      await terminal.say('Take notes, then clean')
      await beckon.expectAfter('harmless approval', PERMISSION_PROMPT, 'waiting/approval')
      await terminal.keys('Enter')
      await beckon.expectFor('waiting/handed-back', 1)
      beckon.expectNotified('waiting/approval', 'waiting/handed-back')
    },
  },

  question: {
    main: [
      call('AskUserQuestion', {
        questions: [
          {
            question: 'Tabs or spaces?',
            header: 'Indent',
            multiSelect: false,
            options: ['Tabs', 'Spaces'].map((label) => ({ label, description: `Indent with ${label}` })),
          },
        ],
      }),
      { text: LAST_WORDS, delay: THINKING_MS },
    ],
    async run(terminal, beckon) {
      await terminal.say('Set up a formatter')
      await beckon.expectAfter('question', /Tabs or spaces/, 'waiting/question')
      await terminal.keys('Enter')
      await beckon.expectAfter('turn ended', new RegExp(LAST_WORDS), 'waiting/handed-back')
      await terminal.say('/model')
      await beckon.expectFor('waiting/handed-back', 8)
      await terminal.keys('Escape')
      await terminal.say('/exit')
      await beckon.expectFor('idle/closed', 2)
      beckon.expectNotified('waiting/question', 'waiting/handed-back')
    },
  },

  subagent: {
    args: ['--allowedTools', 'Bash(sleep 15)'],
    // The scripted model knows a sub-agent's requests by the mark in its task.
    main: [
      call('Agent', { description: 'Tidy up', prompt: 'SUBTASK: tidy up', subagent_type: 'general-purpose' }),
      { text: 'A sub-agent is on it.' },
      { text: LAST_WORDS },
    ],
    sub: [bash('sleep 15'), bash('rm -rf build'), { text: 'Tidied.' }],
    async run(terminal, beckon) {
      await terminal.say('Delegate the tidying')
      await beckon.expectFor('running', 15)
      await beckon.expectAfter('its destructive approval', PERMISSION_PROMPT, 'dangerous/destructive')
      await beckon.expectFor('dangerous', 2)
      await terminal.keys('Enter')
      await beckon.expectAfter('all ended', new RegExp(LAST_WORDS), 'waiting/handed-back')
      beckon.expectNotified('dangerous/destructive', 'waiting/handed-back')
    },
  },

  killed: {
    main: [bash('sh build.sh')],
    async run(terminal, beckon) {
      await terminal.say('Build it')
      await beckon.expectFor('running', 10)
      await beckon.expectAfter('kill -9', () => terminal.kill(terminal.pid()), 'erroring/died')
      beckon.expectNotified('erroring/died')
    },
  },
}
