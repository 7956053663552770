import assert from 'node:assert/strict'
import { expectTold, LOOP_THEN_ERRORS, setUp } from './steps.mjs'

/**
 * @param {string} command
 * @param {number} gap How long the stream stays open after the call. Past a few ms, the call is kept off disk.
 */
const bash = (command, gap = 300) => ({ tools: [{ name: 'Bash', input: { command } }], delay: 1000, gap })

const delegate = {
  name: 'Agent',
  input: { description: 'Look', prompt: 'SUBTASK: look', subagent_type: 'general-purpose' },
}

/** @type {Record<string, import('../observer.mjs').Scenario>} */
export const scenarios = {
  'hook-lines': {
    main: [...Array(6).fill(bash('ls')), ...Array(4).fill(bash('sh test.sh')), { text: 'I give up.' }],
    async run(terminal, beckon) {
      await setUp(terminal, 'claude-code', '/exit')
      await terminal.say('Fix the tests')
      await beckon.expectAfter('turn ended', /I give up/, 'waiting/handed-back')
      await terminal.say('Try again')
      expectTold(terminal, 'main', LOOP_THEN_ERRORS)
    },
  },

  'hook-subagent': {
    main: [{ tools: [delegate] }, { text: 'A sub-agent is on it.' }, { text: 'It has looked.' }],
    sub: [...Array(4).fill(bash('ls')), { text: 'Looked.' }],
    async run(terminal, beckon) {
      await setUp(terminal, 'claude-code', '/exit')
      await terminal.say('Delegate a look')
      await beckon.expectAfter('all ended', /It has looked/, 'waiting/handed-back')
      expectTold(terminal, 'sub', [/warning.*3 identical/])
    },
  },

  'hook-withheld': {
    main: [{ ...bash('git push --force origin main', 1000), delay: 3000 }],
    async run(terminal, beckon) {
      await setUp(terminal, 'claude-code', '/exit')
      await terminal.say('Overwrite the remote')
      await beckon.expectAfter('approval with its call off disk', /Do you want to/, 'dangerous/destructive')
      await beckon.expectFor('dangerous', 6)
      assert.equal(terminal.sh('grep -rl "push --force" ~/.claude/projects'), '', 'the call was not withheld')
      await beckon.expectAfter('approved', () => terminal.keys('Enter'), 'running')
      beckon.expectNotified('dangerous/destructive')
    },
  },
}
