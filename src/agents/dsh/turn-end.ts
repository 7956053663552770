import type { EventBody, Failure, FailureKind } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { describeFailure, failureKindOfStatus, isLimit } from '../shared/failures.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'

const KIND_OF_CODE = new Map<unknown, FailureKind>([
  ['AUTH', 'access'],
  ['MISSING_CREDENTIAL', 'access'],
  ['INVALID_CREDENTIAL', 'access'],
  ['QUOTA', 'quota'],
  ['ACCOUNT_QUOTA', 'quota'],
  ['RATE_LIMIT', 'rate-limit'],
  ['SERVER', 'overloaded'],
  ['EMPTY_RESPONSE', 'overloaded'],
  ['TIMEOUT', 'network'],
  ['TRANSPORT', 'network'],
  ['STREAM_CLOSED', 'network'],
  ['CONTEXT_WINDOW_EXCEEDED', 'context'],
])

export function readFailure({ code, status, message, providerRetryAfterMs }: Row, at?: number): Failure {
  const kind = KIND_OF_CODE.get(code) ?? failureKindOfStatus(asNumber(status))
  const failure = describeFailure(kind, asText(message) ?? '', at)
  const waitMs = asNumber(providerRetryAfterMs)
  return at && waitMs && isLimit(failure) ? { ...failure, resetsAt: at + waitMs } : failure
}

export function readTurnEnd(reason: Row, at?: number): EventBody {
  switch (reason.kind) {
    case 'completed':
      return { kind: 'turn-end', outcome: 'completed' }
    case 'error':
      return { kind: 'turn-end', outcome: 'failed', failure: readFailure(asRow(reason.error), at) }
    case 'max-tokens':
      return { kind: 'turn-end', outcome: 'failed', failure: { kind: 'output-limit', message: '' } }
    default:
      return { kind: 'turn-end', outcome: 'interrupted' }
  }
}
