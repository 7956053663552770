import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { format } from '../../../src/agents/claude-code/format.ts'

export const SESSION = '11111111-2222-4333-8444-555555555555'
export const START = Date.parse('2026-03-02T09:00:00Z')
export const FIXTURES = resolve('test/fixtures/claude-code')

/** Rows take their time in seconds from `START`. */
export const iso = (seconds) => new Date(START + seconds * 1000).toISOString()

const message = (type, seconds, members) => ({
  type,
  uuid: randomUUID(),
  parentUuid: 'earlier',
  isSidechain: false,
  sessionId: SESSION,
  cwd: '/srv/shop',
  version: '2.1.200',
  timestamp: iso(seconds),
  ...members,
})

export const user = (seconds, content, members = {}) =>
  message('user', seconds, { message: { role: 'user', content }, ...members })

export const system = (seconds, subtype, members = {}) => message('system', seconds, { subtype, ...members })

export const attachment = (seconds, body) => message('attachment', seconds, { attachment: body })

export function reply(seconds, block, { stop = null, id = randomUUID(), output = 10, ...members } = {}) {
  const usage = {
    input_tokens: 1,
    output_tokens: output,
    cache_read_input_tokens: 300,
    cache_creation_input_tokens: 20,
  }
  const body = { id, role: 'assistant', model: 'claude-test', content: [block], stop_reason: stop, usage }
  return message('assistant', seconds, { message: body, ...members })
}

export const say = (seconds, text, options = {}) =>
  reply(seconds, { type: 'text', text }, { stop: 'end_turn', ...options })

export const call = (seconds, id, name, input, options = {}) =>
  reply(seconds, { type: 'tool_use', id, name, input }, { stop: 'tool_use', ...options })

export const bash = (seconds, id, command, input = {}) => call(seconds, id, 'Bash', { command, ...input })

export const result = (seconds, id, content, { isError = false, ...members } = {}) =>
  user(seconds, [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], members)

/** A reply that Claude Code makes up itself. */
export function synthetic(seconds, text, members = {}) {
  const row = say(seconds, text, { stop: 'stop_sequence', ...members })
  row.message.model = '<synthetic>'
  return row
}

export const request = (seconds, requestDigest, members = {}) => ({
  type: 'api-request',
  sessionId: SESSION,
  timestamp: iso(seconds),
  querySource: 'repl_main_thread',
  tail: ['a message'],
  requestDigest,
  ...members,
})

export const notification = (id, status = 'completed', summary = 'Background command ended') =>
  `<task-notification>\n<task-id>${id}</task-id>\n${status && `<status>${status}</status>`}\n<summary>${summary}</summary>\n</task-notification>`

/** The rows as those of a sub-agent, each chained to the one before. */
export const sidechain = (rows, members = {}) =>
  rows.map((row, i) => ({ ...row, isSidechain: true, parentUuid: rows[i - 1]?.uuid ?? null, ...members }))

export function decode(rows, { file = `${SESSION}.jsonl`, shellTools = [] } = {}) {
  const decoder = format.createDecoder({ file, shellTools })
  const events = []
  const emit = (at, event, subagentId) => events.push({ ...event, at, subagentId })
  const unknown = rows.filter((row) => (row === 'skip' ? decoder.skipAhead() : !decoder.decode(row, emit)))
  const of = (kind) => events.filter((event) => event.kind === kind)
  return {
    events,
    unknown,
    of,
    facts: Object.assign({}, ...of('facts').map(({ facts }) => facts)),
    /** What happened, in short. */
    story: events
      .filter(({ kind }) => kind !== 'facts' && kind !== 'usage')
      .map(({ kind, outcome }) => (outcome ? `${kind} ${outcome}` : kind)),
  }
}

export const readRows = (file) =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

export const logsIn = (home) =>
  readdirSync(home, { recursive: true })
    .filter((path) => path.includes('projects') && path.endsWith('.jsonl'))
    .map((path) => join(home, path))

/** Decodes the one log of a recorded home whose file's name starts so. */
export function decodeRecorded(home, start = '') {
  const file = logsIn(join(FIXTURES, home)).find((path) => path.split(/[\\/]/).at(-1).startsWith(start))
  return decode(readRows(file), { file })
}
