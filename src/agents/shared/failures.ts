import type { Failure, FailureKind } from '../../engine/events/events.ts'
import { asRow, asText, parseJson } from './fields.ts'
import { resetTimeIn } from './reset-time.ts'

/** Gateways pass these on under any status. */
const OUT_OF_QUOTA =
  /RESOURCE_EXHAUSTED|insufficient[_ ](?:quota|balance|credits)|quota (?:exceeded|exhausted)/i

export function failureKindOfStatus(status: number | undefined): FailureKind {
  if (status === 401 || status === 403) return 'access'
  if (status === 402) return 'quota'
  if (status === 413) return 'context'
  if (status === 429) return 'rate-limit'
  return status !== undefined && status >= 500 ? 'overloaded' : 'other'
}

/** Providers' messages often arrive as a status and a raw JSON body. This keeps the sentence inside. */
function sentenceIn(raw: string): string {
  const start = raw.indexOf('{')
  const body = start < 0 ? undefined : parseJson(raw.slice(start, raw.lastIndexOf('}') + 1))
  if (body === undefined) return raw
  const { error, message, detail, title } = asRow(body)
  return (
    [asRow(error).message, error, message, detail, title].map(asText).find(Boolean) ??
    raw.slice(0, start).trim()
  )
}

export const isLimit = ({ kind }: Failure): boolean => kind === 'quota' || kind === 'rate-limit'

/** With `at`, the time of the error, it also reads from the message when a limit resets. */
export function describeFailure(kind: FailureKind, raw: string, at?: number): Failure {
  const failure: Failure = {
    kind: kind === 'other' && OUT_OF_QUOTA.test(raw) ? 'quota' : kind,
    message: sentenceIn(raw),
  }
  const resetsAt = at !== undefined && isLimit(failure) && resetTimeIn(failure.message, at)
  return resetsAt ? { ...failure, resetsAt } : failure
}
