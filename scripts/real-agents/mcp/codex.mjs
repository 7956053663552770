import assert from 'node:assert/strict'
import { answersSent, SERVER } from './answers.mjs'

const CODEX = 'node /tmp/demo/tools/node_modules/@openai/codex/bin/codex.js'

/** @param {string} call */
const script = (call) => ({ tools: [{ name: 'exec', custom: true, input: `text(await tools.${call})` }] })

/**
 * @param {string} name
 * @param {object} input
 */
const collaborate = (name, input) => ({ tools: [{ name, input, namespace: 'collaboration' }] })

/**
 * Oldest first.
 * @param {import('../observer.mjs').Terminal} terminal
 */
const threadIds = (terminal) => terminal.sh('ls ~/.codex/sessions/*/*/*').match(/[\w-]{36}(?=\.jsonl)/g) ?? []

/** @type {Record<string, import('../observer.mjs').Scenario>} */
export const scenarios = {
  mcp: {
    before: (terminal) => terminal.sh(`${CODEX} mcp add radar -- node ${SERVER.join(' ')}`),
    main: [
      ...Array.from({ length: 4 }, () => script('exec_command({ cmd: "sh test.sh" })')),
      script('mcp__radar__runtime_health({})'),
      { text: 'The port is the culprit.' },
      script('mcp__radar__runtime_health({})'),
      collaborate('spawn_agent', { task_name: 'check', message: 'SUBTASK: check', fork_turns: 'none' }),
      collaborate('wait_agent', { timeout_ms: 60_000 }),
      { text: 'All checked.' },
    ],
    sub: [
      script('mcp__radar__runtime_health({})'),
      script('mcp__radar__list_sessions({})'),
      { text: 'Done.' },
    ],
    async run(terminal) {
      await terminal.say('Fix the tests')
      await terminal.see(/is the culprit/)
      const [looping] = answersSent(terminal, 'main')
      await terminal.say('/quit')
      await terminal.start()
      await terminal.say('Delegate a check')
      await terminal.see(/All checked/)
      const [first, second, subagent] = threadIds(terminal)
      assert.deepEqual([looping?.session, looping?.errors], [first, 4])
      assert.notEqual(looping?.status, 'healthy')

      const [fresh] = answersSent(terminal, 'main')
      assert.deepEqual([fresh?.session, fresh?.status], [second, 'healthy'])
      const [health, list] = answersSent(terminal, 'sub')
      assert.deepEqual([health?.session, health?.subagent, list?.total], [second, subagent, 1])
      assert.match(JSON.stringify(list), new RegExp(`${first}`))
    },
  },
}
