import assert from 'node:assert/strict'
import { answersSent, SERVER } from './answers.mjs'

const CLAUDE = '/tmp/demo/tools/node_modules/@anthropic-ai/claude-code-linux-x64/claude'

/**
 * @param {string} name
 * @param {object} input
 * @param {number} gap How long the stream stays open after the call. Past a few ms, the call is kept off disk.
 */
const call = (name, input = {}, gap = 0) => ({ tools: [{ name, input }], gap })
const failing = () => call('Bash', { command: 'sh test.sh' })

/** @param {import('../observer.mjs').Terminal} terminal */
const sessionId = (terminal) => JSON.parse(terminal.sh('cat ~/.claude/sessions/*.json')).sessionId

/** @param {import('../observer.mjs').Terminal} terminal */
const register = (terminal) => terminal.sh(`${CLAUDE} mcp add --scope user radar -- node ${SERVER.join(' ')}`)

const args = ['--allowedTools', 'mcp__radar']

/** @type {Record<string, import('../observer.mjs').Scenario>} */
export const scenarios = {
  mcp: {
    args,
    before: register,
    main: [
      ...Array.from({ length: 4 }, failing),
      call('mcp__radar__runtime_health'),
      { text: 'The port is the culprit.' },
      call('mcp__radar__runtime_health', {}, 1000),
      call('mcp__radar__search_sessions', { query: 'culprit' }),
      { text: 'Found it.' },
    ],
    async run(terminal) {
      await terminal.say('Fix the tests')
      await terminal.see(/is the culprit/)
      const first = sessionId(terminal)
      const [looping] = answersSent(terminal, 'main')
      assert.deepEqual([looping?.session, looping?.errors], [first, 4])
      assert.notEqual(looping?.status, 'healthy')

      await terminal.say('/clear')
      await terminal.say('What was wrong')
      await terminal.see(/Found it/)
      const [fresh, found] = answersSent(terminal, 'main')
      assert.deepEqual([fresh?.session, fresh?.status], [sessionId(terminal), 'healthy'])
      assert.notEqual(fresh?.session, first)
      assert.match(JSON.stringify(found), new RegExp(`${first}.*is the culprit`))
    },
  },

  'mcp-subagent': {
    args,
    before: register,
    main: [
      call('Agent', { description: 'Check', prompt: 'SUBTASK: check', subagent_type: 'general-purpose' }),
      { text: 'A sub-agent is on it.' },
      { text: 'All checked.' },
    ],
    sub: [
      failing(),
      call('mcp__radar__runtime_health', {}, 1000),
      call('mcp__radar__list_sessions'),
      { text: 'Done.' },
    ],
    async run(terminal) {
      await terminal.say('Delegate the check')
      await terminal.see(/All checked/)
      const [health, list] = answersSent(terminal, 'sub')
      assert.deepEqual([health?.session, health?.errors], [sessionId(terminal), 1])
      assert.ok(health?.subagent)
      assert.deepEqual(list?.sessions, [])
    },
  },
}
