/** DSH rows in format v4, as `[type, data]` pairs with no time yet. */

const text = (content) => [{ type: 'text', text: content }]

export const prompt = (content = 'Fix the tests') => [
  ['turn/start', {}],
  ['step/start', {}],
  ['user/message', { role: 'user', content: text(content), source: { kind: 'user' } }],
]

export const reply = (content) => [['assistant/message', { message: { content: text(content) } }]]

export const call = (callId, name, args) => [['tool/call', { callId, name, arguments: JSON.stringify(args) }]]

export const bash = (callId, command) => call(callId, 'bash', { command })

export const result = (callId, output = 'ok', isError = false) => [
  ['tool/result', { message: { source: { kind: 'tool', callId }, content: text(output), isError } }],
]

export const ran = (callId, command, output) => [...bash(callId, command), ...result(callId, output)]

export const failed = (callId, command, output = 'boom') => ran(callId, command, `${output}\n[exit code: 1]`)

export const asked = (callId) => [['approval/asked', { id: `ask-${callId}`, toolName: 'bash', callId }]]

export const asksToRun = (callId, command) => [...bash(callId, command), ...asked(callId)]

export const decided = (callId, outcome = 'allowed-once') => [
  ['approval/decided', { id: `ask-${callId}`, outcome }],
]

export const retry = (delayMs = 0) => [
  ['llm/retry', { delayMs, failure: { message: 'Busy', code: 'SERVER', status: 503 } }],
]

export const turnEnd = (reason = { kind: 'completed' }) => [['turn/end', { reason }]]

export const done = (content = 'All green.') => [...reply(content), ...turnEnd()]

export const turnFailed = (error = { message: 'No balance', code: 'QUOTA', status: 402 }) =>
  turnEnd({ kind: 'error', error })

export const times = (count, rowsOf) => Array.from({ length: count }, (_, i) => rowsOf(i)).flat()
