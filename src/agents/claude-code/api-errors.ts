import type { Failure, FailureKind } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'
import { timeOf } from './row-types.ts'

/** Tried first, since one code covers several of these: a used-up plan is a `rate_limit` too. */
const KIND_OF_WORDS: readonly [RegExp, FailureKind][] = [
  [/prompt is too long|context (?:limit|window)|request too large|autocompact is thrashing/i, 'context'],
  [/output token maximum/i, 'output-limit'],
  [/(?:usage|hour|weekly|session|opus|sonnet) limit reached|^limit reached|hit your .{0,30}limit/i, 'quota'],
  [/credit balance|out of extra usage/i, 'quota'],
  [/\/login|invalid api key|oauth token/i, 'access'],
  [/connection error|unable to connect|request timed out|socket connection|ECONN|ENOTFOUND/i, 'network'],
]

const KIND_OF_CODE: ReadonlyMap<unknown, FailureKind> = new Map([
  ['account_on_hold', 'access'],
  ['authentication_failed', 'access'],
  ['billing_error', 'quota'],
  ['cloud_credential_error', 'access'],
  ['max_output_tokens', 'output-limit'],
  ['oauth_org_not_allowed', 'access'],
  ['overloaded', 'overloaded'],
  ['rate_limit', 'rate-limit'],
  ['server_error', 'overloaded'],
  ['verification_required', 'access'],
])

const STATUS_IN_TEXT = /^API Error:? \(?(?:Repeated )?(\d{3})\b/

const kindOfWords = (text: string) => KIND_OF_WORDS.find(([words]) => words.test(text))?.[1]

/** From the reply that Claude Code makes up when it gives up on a request. */
export function fatalFailure(row: Row, text: string): Failure {
  const status = asNumber(row.apiErrorStatus) ?? Number(STATUS_IN_TEXT.exec(text)?.[1])
  return describeFailure(
    kindOfWords(text) ?? KIND_OF_CODE.get(row.error) ?? failureKindOfStatus(status),
    text,
    timeOf(row),
  )
}

/** From a `system/api_error` row, which holds the client library's error with the response body inside it. */
export function retryFailure(row: Row): Failure {
  const error = asRow(row.error)
  const body = asRow(error.error)
  const status = asNumber(error.status)
  const words = [asRow(body.error).message, body.message, error.message, asRow(error.cause).code]
  const message = words.map(asText).find(Boolean) ?? String(status ?? '')
  const kind = kindOfWords(message) ?? (status || body.type ? failureKindOfStatus(status) : 'network')
  return describeFailure(kind, message, timeOf(row))
}
