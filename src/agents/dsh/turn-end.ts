import type { EventBody, Failure, FailureKind } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'

const KIND_OF_CODE = new Map<unknown, FailureKind>([
  ['AUTH', 'access'],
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

export function readFailure(failure: Row): Failure {
  const kind = KIND_OF_CODE.get(failure.code) ?? failureKindOfStatus(asNumber(failure.status))
  return describeFailure(kind, asText(failure.message) ?? '')
}

export function readTurnEnd(reason: Row): EventBody {
  switch (reason.kind) {
    case 'completed':
      return { kind: 'turn-end', outcome: 'completed' }
    case 'error':
      return { kind: 'turn-end', outcome: 'failed', failure: readFailure(asRow(reason.error)) }
    case 'max-tokens':
      return { kind: 'turn-end', outcome: 'failed', failure: { kind: 'output-limit', message: '' } }
    default:
      return { kind: 'turn-end', outcome: 'interrupted' }
  }
}
