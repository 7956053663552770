import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { format } from '../../../src/agents/codex/format.ts'

export const START = Date.parse('2026-12-01T10:00:00Z')

/** A thread or turn id that was made this many seconds after the start. */
export function idAt(seconds) {
  const hex = (START + seconds * 1000).toString(16).padStart(12, '0')
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`
}

export const THREAD = idAt(0)

export const row = (type, payload) => ({ timestamp: new Date(START).toISOString(), type, payload })
export const event = (type, fields = {}) => row('event_msg', { type, ...fields })
export const response = (type, fields = {}) => row('response_item', { type, ...fields })
export const item = (type, fields = {}, more = {}) =>
  event('item_completed', { item: { type, ...fields }, ...more })

/** The same rows, written this many seconds after the start. */
export const at = (seconds, ...rows) =>
  rows.flat().map((each) => ({ ...each, timestamp: new Date(START + seconds * 1000).toISOString() }))

export const header = (fields = {}) =>
  row('session_meta', { id: THREAD, cwd: '/srv/app', cli_version: '0.140.0', source: 'cli', ...fields })

export const childHeader = (id, fields = {}) =>
  header({ id, source: { subagent: { thread_spawn: { parent_thread_id: THREAD } } }, ...fields })

export const settings = (fields = {}) => row('turn_context', { approval_policy: 'on-request', ...fields })
export const ask = (message, turn_id = 'turn') => [
  event('task_started', { turn_id }),
  event('user_message', { message }),
]
export const answer = (message) => [
  event('agent_message', { message, phase: 'final_answer' }),
  event('task_complete'),
]

export const call = (name, args, call_id = 'c') =>
  response('function_call', { name, arguments: JSON.stringify(args), call_id })
export const script = (input, call_id = 'c') => response('custom_tool_call', { name: 'exec', input, call_id })
export const output = (text, call_id = 'c') => response('function_call_output', { output: text, call_id })

export const exited = (code, text = '') =>
  `Chunk ID: 1a2b3c\nWall time: 0.0123 seconds\nProcess exited with code ${code}\nOriginal token count: 3\nOutput:\n${text}`
export const stillRunning = (id) =>
  `Chunk ID: 4d5e6f\nWall time: 10.0 seconds\nProcess running with session ID ${id}\nOutput:\n`
export const printed = (status, ...texts) =>
  [`Script ${status}\nWall time 0.4 seconds\nOutput:\n`, ...texts].map((text) => ({
    type: 'input_text',
    text,
  }))

export const createDecoder = (shellTools = []) => format.createDecoder({ file: 'rollout.jsonl', shellTools })

export function decode(rows, decoder = createDecoder()) {
  const events = []
  for (const each of rows.flat()) decoder.decode(each, (time, body) => events.push({ ...body, at: time }))
  return events
}

export const only = (kind, events) => events.filter((each) => each.kind === kind)
export const factsOf = (events) => Object.assign({}, ...only('facts', events).map(({ facts }) => facts))

export const recordedHome = (name) => resolve('test/fixtures/codex', name)

/** The rows of each plain rollout in a recorded home, oldest first. */
export function recordedRollouts(name) {
  const folder = join(recordedHome(name), 'sessions')
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.jsonl'))
  const rowsOf = (file) => readFileSync(join(folder, file), 'utf8').trimEnd().split('\n')
  return files.sort().map((file) => rowsOf(file).map((line) => JSON.parse(line)))
}
