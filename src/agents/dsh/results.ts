import type { CallOutcome, ToolCall } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asRow, asRows, asText, contentText } from '../shared/fields.ts'

export interface ToolResult {
  callId: string
  text: string
  isError: boolean
  errorCode?: string
}

const NOT_THE_TOOLS_FAULT: ReadonlySet<string | undefined> = new Set([
  'ABORTED',
  'ABORTED_BEFORE_DISPATCH',
  'TOOL_NOT_STARTED',
  'TOOL_OUTCOME_UNKNOWN',
  'FS_SANDBOX_DENIED',
])

/** A shell reports how its command ended in bracketed lines after the output. */
const MARKER_SPAN = 600
const FAILURE_MARKER =
  /^\[(?:(?:exit code:|Command finished with exit code) -?[1-9]\d*|timed out after \d+ms|killed by signal: \w+)\]\r?$/m
const DENIAL_MARKER = /^\[(?:sandbox: file access denied|stopped:)/m
const JOB_STARTED =
  /^(?:started background job|\[still running after \d+ms; moved to background job) ([\w-]+)/m
const JOB_OVER = /\[status: (?:completed|failed|killed)\b.*\]\s*$/
const SUBAGENT_STARTED = /^started subagent (\S+)/

export function readResult(data: Row): ToolResult {
  const message = asRow(data.message)
  const [first] = asRows(message.content)
  // Up to format v3 the text and the error flag sit one block deeper.
  const body = first?.type === 'tool-result' ? first : message
  return {
    callId: asText(asRow(message.source).callId) ?? asText(body.toolCallId) ?? '',
    text: contentText(body.content),
    isError: body.isError === true,
    errorCode: asText(asRow(data.error).code),
  }
}

export const readNestedResult = (data: Row): ToolResult => ({
  callId: asText(data.subCallId) ?? '',
  text: contentText(data.content),
  isError: data.isError === true,
  errorCode: asText(asRow(data.error).code),
})

/** `ranCommand`: other tools, such as a file read, can return text that only looks like a marker. */
export function outcomeOf(result: ToolResult, ranCommand: boolean): CallOutcome {
  if (result.isError) return NOT_THE_TOOLS_FAULT.has(result.errorCode) ? 'denied' : 'failed'
  if (!ranCommand) return 'ok'
  const closing = result.text.slice(-MARKER_SPAN)
  if (DENIAL_MARKER.test(closing)) return 'denied'
  return FAILURE_MARKER.test(closing) ? 'failed' : 'ok'
}

export const startedJob = ({ text }: ToolResult): string | undefined =>
  JOB_STARTED.exec(text.slice(-MARKER_SPAN))?.[1]

/** A job that the agent has killed, or seen finished, no longer wakes it, and gets no notice. */
export function jobEndedBy({ tool, args }: ToolCall, { text, isError }: ToolResult): string | undefined {
  const hasEnded = tool === 'job_kill' || (tool === 'job_output' && JOB_OVER.test(text.slice(-MARKER_SPAN)))
  return hasEnded && !isError ? asText(asRow(args).job_id) : undefined
}

export const startedSubagent = ({ text }: ToolResult): string | undefined => SUBAGENT_STARTED.exec(text)?.[1]
