import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { answersIn, SERVER } from './answers.mjs'

/**
 * @typedef {object} Session The drivers' handle on one session of a running DSH.
 * @property {string} sessionId
 * @property {() => Promise<void>} start
 * @property {(signal: string) => Promise<void>} stop
 * @property {() => Promise<Session>} fork
 * @property {(text: string, replies: object[]) => Promise<void>} prompt
 * @property {(type: string) => Promise<unknown>} next Waits for its next event of this type.
 */

/**
 * @param {string} name
 * @param {object} args
 */
const call = (name, args = {}) => ({ calls: [[name, args]] })
const health = () => call('mcp__radar__runtime_health')

/** @param {Session} session */
async function restartWithServer(session) {
  const { DSH_HOME = '' } = process.env
  const config = { serverName: 'radar', transport: 'stdio', command: 'node', args: SERVER, env: { DSH_HOME } }
  await session.stop('SIGTERM')
  const patch = [{ insert: [{ id: 'mcp-radar', name: '@deepseek-ai/dsh-mcp-client', config }] }]
  writeFileSync(join(DSH_HOME, 'cordis.patch.yml'), JSON.stringify(patch))
  await session.start()
}

/**
 * Plays one turn of calls, and returns Beckon's replies.
 * @param {Session} session
 * @param {string} prompt
 * @param {object[]} calls
 */
async function turn(session, prompt, calls) {
  await session.prompt(prompt, [...calls, { text: 'Finished.' }])
  const answers = []
  for (const _call of calls) answers.push(...answersIn(await session.next('tool/result')))
  await session.next('turn/end')
  for (const answer of answers) console.log(`  ${JSON.stringify(answer)}`)
  return answers
}

/** @type {Record<string, (session: Session) => Promise<void>>} */
export const scenarios = {
  async mcp(first) {
    await restartWithServer(first)
    const failing = Array.from({ length: 4 }, () =>
      call('bash', { command: 'node test.js', description: 'Test' }),
    )
    const [looping] = await turn(first, 'Fix the cart total', [...failing, health()])
    assert.deepEqual([looping?.session, looping?.errors], [first.sessionId, 4])
    assert.notEqual(looping?.status, 'healthy')

    // The same server now has two sessions to tell apart.
    const second = await first.fork()
    const [fresh, list] = await turn(second, 'Look around', [health(), call('mcp__radar__list_sessions')])
    assert.deepEqual([fresh?.session, fresh?.status, list?.total], [second.sessionId, 'healthy', 1])
    assert.match(JSON.stringify(list), new RegExp(first.sessionId))
    const [again] = await turn(first, 'Check once more', [health()])
    assert.equal(again?.session, first.sessionId)
  },
}
