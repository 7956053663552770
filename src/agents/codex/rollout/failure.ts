import type { Failure, FailureKind, UsageLimit } from '../../../engine/events/events.ts'
import { SECOND } from '../../../engine/time.ts'
import type { Row } from '../../agent.ts'
import { describeFailure, failureKindOfStatus } from '../../shared/failures.ts'
import { asNumber, asRow, asRows, asText } from '../../shared/fields.ts'

const KIND_OF_CODE: ReadonlyMap<string, FailureKind> = new Map([
  ['context_window_exceeded', 'context'],
  ['usage_limit_exceeded', 'quota'],
  ['session_budget_exceeded', 'quota'],
  ['rate_limit_exceeded', 'rate-limit'],
  ['server_overloaded', 'overloaded'],
  ['internal_server_error', 'overloaded'],
  ['flex_unavailable', 'overloaded'],
  ['policy_capacity_unavailable', 'overloaded'],
  ['unauthorized', 'access'],
  ['http_connection_failed', 'network'],
  ['response_stream_connection_failed', 'network'],
  ['response_stream_disconnected', 'network'],
  ['response_too_many_failed_attempts', 'network'],
])

/** For what Codex files under `other`. */
function kindOfMessage(message: string): FailureKind {
  if (message.includes('max_output_tokens')) return 'output-limit'
  if (message.startsWith('stream disconnected')) return 'network'
  if (message.startsWith('Missing environment variable')) return 'access'
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1]
  return failureKindOfStatus(status === undefined ? undefined : Number(status))
}

/** `codex_error_info` is a code, or an object whose one key is the code and holds an HTTP status. */
export function failureOf(error: Row, at?: number): Failure {
  const message = asText(error.message) ?? ''
  const info = error.codex_error_info
  const [code = '', detail] = typeof info === 'string' ? [info] : (Object.entries(asRow(info))[0] ?? [])
  const status = asNumber(asRow(detail).http_status_code)
  const kind = status === undefined ? KIND_OF_CODE.get(code) : failureKindOfStatus(status)
  return describeFailure(kind ?? kindOfMessage(message), message, at)
}

/** The fullest window in a `token_count`'s `rate_limits`. Of two that are used up, the one that resets last. */
export function fullestLimit({ primary, secondary }: Row, at: number): UsageLimit | undefined {
  return asRows([primary, secondary])
    .map(({ used_percent, resets_at, resets_in_seconds }) => ({
      usedPercent: Math.min(asNumber(used_percent) ?? 0, 100),
      resetsAt: (asNumber(resets_at) ?? at / SECOND + Number(resets_in_seconds)) * SECOND,
    }))
    .filter(({ resetsAt }) => resetsAt > 0)
    .sort((a, b) => b.usedPercent - a.usedPercent || b.resetsAt - a.resetsAt)[0]
}
