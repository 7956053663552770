// Each answer of the MCP server must be about the session, or the sub-agent, that called it.
import assert from 'node:assert/strict'
import type { Run, Scenario } from '../agent.ts'
import { type Reply, times } from '../model/reply.ts'
import { startWithBeckon } from './set-up.ts'

type Answer = Record<string, unknown>

/** Every answer of Beckon's within a value, however often the agent has wrapped it in JSON. */
function answersIn(value: unknown): Answer[] {
  if (typeof value !== 'string') return Object.values(value ?? {}).flatMap(answersIn)
  try {
    return answersIn(JSON.parse(value))
  } catch {
    const json = /<\/notice>\n(.*)/.exec(value)?.[1]
    return json ? [JSON.parse(json)] : []
  }
}

const answersSent = ({ model }: Run, conversation?: string): Answer[] =>
  answersIn(model.requests(conversation).at(-1))

function expectAnswer(label: string, answer: Answer | undefined, expected: Answer): void {
  const members = Object.fromEntries(Object.keys(expected).map((key) => [key, answer?.[key]]))
  assert.deepEqual(
    members,
    expected,
    `${label}: expected ${JSON.stringify(expected)} in ${JSON.stringify(answer)}`,
  )
  console.log(`  ${label}: ${JSON.stringify(members)}`)
}

/** Two sessions, one after the other in one process: the first keeps failing, and the second finds it. */
export const mcp: Scenario = async (run) => {
  const { agent, terminal, beckon } = run
  const health = agent.beckonTool('runtime_health')
  await startWithBeckon(run)
  await terminal.say('Fix the tests', ...times(4, agent.shell('sh test.sh')), health, {
    text: 'The port is the culprit.',
  })
  await terminal.see(/is the culprit/)
  const [first] = beckon.sessions
  expectAnswer('failing session', answersSent(run)[0], { session: first, errors: 4, status: 'critical' })

  await terminal.say(agent.newSession)
  const search = agent.beckonTool('search_sessions', { query: 'culprit' })
  // The open stream keeps the call off the disk, where an agent writes a reply only once it is whole.
  await terminal.say('What was wrong', { ...health, lingerMs: 1000 }, search, { text: 'Found it.' })
  await terminal.see(/Found it/)
  const [fresh, found] = answersSent(run)
  assert.equal(beckon.sessions.length, 2, 'Beckon did not list two sessions')
  expectAnswer('new session', fresh, { session: beckon.sessions[1], errors: 0, status: 'healthy' })
  assert.match(JSON.stringify(found), new RegExp(`${first}.*is the culprit`))
}

/** The agent must have been started with the server. `delegation` gives a task to the sub-agent "check". */
export async function askFromSubagent(run: Run, delegation: Reply[]): Promise<void> {
  const { agent, terminal, model, beckon } = run
  const health = { ...agent.beckonTool('runtime_health'), lingerMs: 3000 }
  model.script(
    [agent.shell('sh test.sh'), health, agent.beckonTool('list_sessions'), { text: 'Checked.' }],
    'check',
  )
  await terminal.say('Delegate a check', ...delegation, { text: 'All is checked.' })
  await terminal.see(/All is checked/)
  const [answer, list] = answersSent(run, 'check')
  expectAnswer('sub-agent', answer, { session: beckon.sessions[0], errors: 1 })
  assert.ok(answer?.subagent, 'the answer names no sub-agent')
  expectAnswer('its siblings', list, { sessions: [] })
}
