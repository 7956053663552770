import type { Failure, FailureKind } from '../../engine/events/events.ts'
import { describeFailure, failureKindOfStatus } from '../shared/failures.ts'

const STATUS = /^(?:[\w ]+ \()?([45]\d\d)\b/

/** In order: a full context and a spent quota come under several statuses. */
const KIND_BY_WORDS: [RegExp, FailureKind][] = [
  [/context (length|window|size)|prompt is too long|too many tokens|token limit/i, 'context'],
  [/usage limit|quota|billing|credit balance/i, 'quota'],
  [/rate.?limit|too many requests/i, 'rate-limit'],
  [/overloaded|service.?unavailable|server.?error/i, 'overloaded'],
  [/api key|unauthori[sz]ed|authenticat/i, 'access'],
  [/time.?out|timed out|terminated|connection|fetch failed|socket|network/i, 'network'],
]

/** Pi logs only the provider's message, which often starts with the HTTP status. */
export function readFailure(message: string, at: number | undefined): Failure {
  const byWords = KIND_BY_WORDS.find(([words]) => words.test(message))?.[1]
  const status = STATUS.exec(message)?.[1]
  return describeFailure(byWords ?? failureKindOfStatus(status ? Number(status) : undefined), message, at)
}
