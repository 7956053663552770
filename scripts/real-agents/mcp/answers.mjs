import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** The arguments with which Node runs the server. */
export const SERVER = [fileURLToPath(new URL('../../dist/cli.js', import.meta.url)), 'mcp']

/**
 * Every reply of Beckon's within a value, however deep the agent has wrapped it.
 * @param {unknown} value
 * @returns {Record<string, unknown>[]}
 */
export function answersIn(value) {
  if (typeof value !== 'string') return Object.values(value ?? {}).flatMap(answersIn)
  if (value.startsWith('{"content":')) return answersIn(JSON.parse(value))
  const json = /<\/notice>\n(.*)/.exec(value)?.[1]
  return json ? [JSON.parse(json)] : []
}

/**
 * The replies that the scripted model was sent in the last request of the agent, or of its sub-agent.
 * @param {import('../observer.mjs').Terminal} terminal
 * @param {'main' | 'sub'} lane
 */
export function answersSent(terminal, lane) {
  const lines = readFileSync(`${terminal.RESULT}/requests.jsonl`, 'utf8').trim().split('\n')
  const answers = answersIn(
    lines.map((line) => JSON.parse(line)).findLast((request) => request.lane === lane),
  )
  for (const answer of answers) console.log(`  ${lane}: ${JSON.stringify(answer)}`)
  return answers
}
