import type { EventBody } from '../../engine/events/events.ts'
import { MINUTE, SECOND } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'
import { asNumber, asText } from '../shared/fields.ts'

/** Sub-agents, summaries and classifiers log their errors here too, under ids of other forms. */
const MAIN_REQUEST = /########\d+$/
const TOO_LONG = /context.{0,20}(?:length|window)|(?:prompt|input).{0,20}too long|range of input length/i

/** Time to refresh a login and ask again. */
const FATAL_AFTER = 10 * SECOND
/** A retry that hangs logs its own error after 4 minutes, and few replies take this long. */
const GIVEN_UP_AFTER = 10 * MINUTE

/** A retry and the final failure are logged alike, so only the status and what follows tell them apart. */
export function errorEvents(event: Row, at: number | undefined): EventBody[] {
  const isError = event['event.name'] === 'qwen-code.api_error'
  if (!isError || !MAIN_REQUEST.test(asText(event.prompt_id) ?? '')) return []
  if (/Abort/.test(asText(event.error_type) ?? '')) return [{ kind: 'turn-end', outcome: 'interrupted' }]
  const [status, message] = [asNumber(event.status_code), asText(event.error_message ?? event.error) ?? '']
  const kind = TOO_LONG.test(message) ? 'context' : status ? failureKindOfStatus(status) : 'network'
  const failure = describeFailure(kind, message, at)
  // A context that is too long is compressed, and the request is made again.
  const isFatal =
    kind !== 'context' && status !== undefined && status < 500 && status !== 408 && status !== 429
  if (isFatal) return [{ kind: 'request-failed', failure, endsTurnAfterMs: FATAL_AFTER }]
  return [
    { kind: 'retry', failure },
    { kind: 'request-failed', failure, endsTurnAfterMs: GIVEN_UP_AFTER },
  ]
}
